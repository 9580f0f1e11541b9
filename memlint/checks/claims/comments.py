"""Code without its comments, which go on naming things long after they are gone."""

from __future__ import annotations

import re
from functools import cache
from typing import NamedTuple

from memlint.checks.claims.sources import extension
from memlint.patterns import regex


class _Comment(NamedTuple):
    opener: bytes
    closer: bytes
    pattern: bytes


_STRING = rb""""(?>(?:[^"\\\n]++|\\.)*)"|'(?>(?:[^'\\\n]++|\\.)*)'"""
_TEMPLATE = rb"`(?>(?:[^`\\]++|\\.)*)`"
_TRIPLE_QUOTED = rb'"""(?>(?:[^"]++|"(?!""))*)"""'
_SLASHES = _Comment(b"//", b"\n", rb"//(?<![:\\]//)[^\n]*+")
_STARS = _Comment(b"/*", b"*/", rb"/\*(?<![\w/*.]/\*)(?>(?:[^*]++|\*(?!/))*)\*/")
_HASH = _Comment(b"#", b"\n", rb"#(?<!\S#)[^\n]*+")
# A file of variables lists its optional ones as `# NAME=`.
_HASH_BUT_NO_VARIABLE = _Comment(b"#", b"\n", rb"#(?<!\S#)(?! ?[A-Z][A-Z0-9_]*+=)[^\n]*+")
_HASHES = _Comment(b"<#", b"#>", rb"<#(?>(?:[^#]++|#(?!>))*)#>")
_DASHES = _Comment(b"--", b"\n", rb"--[^\n]*+")
_MARKUP = _Comment(b"<!--", b"-->", rb"<!--(?>(?:[^-]++|-(?!->))*)-->")
# A string that stands alone after a colon, or opens the file, is documentation.
_DOCSTRING = _Comment(b":", b'"""', rb":\r?\n[ \t]*+r?" + _TRIPLE_QUOTED)
_LIKE_C = "java kt kts scala swift c h cc cpp hpp cs dart rs php proto gradle groovy jsonc css scss zig"
_LANGUAGES = {
    "js jsx mjs cjs ts tsx mts cts go": (_STRING + b"|" + _TEMPLATE, (_SLASHES, _STARS)),
    _LIKE_C: (_STRING, (_SLASHES, _STARS)),
    "vue svelte astro html htm xml csproj": (_STRING, (_SLASHES, _STARS, _MARKUP)),
    "py pyi": (_TRIPLE_QUOTED + b"|" + _STRING, (_HASH, _DOCSTRING)),
    "sh bash zsh rb pl r ex exs gd nix yml yaml toml ini cfg conf properties mk tf": (_STRING, (_HASH,)),
    "env": (_STRING, (_HASH_BUT_NO_VARIABLE,)),
    "ps1 psm1": (_STRING, (_HASHES, _HASH)),
    "sql lua hs": (_STRING, (_DASHES,)),
}
_SYNTAXES = {ending: syntax for endings, syntax in _LANGUAGES.items() for ending in endings.split()}
_SYNTAXES[""] = _SYNTAXES["sh"]
_LONGEST_MESSAGE = 1000
_MODULE_DOCSTRING = regex(rb"\A\s*+r?" + _TRIPLE_QUOTED)
_MESSAGE = regex(rb"""(["'`])[\w.,:!?-]++(?>(?: [\w.,:!?-]++)+) ?\1""")


def without_comments(path: str, data: bytes) -> bytes:
    """Lines keep their numbers. A language that is not known here is left as it is."""
    ending = extension(path)
    if ending not in _SYNTAXES:
        return data
    code = b"".join([code + _blank(comment) for code, comment in _code_then_comment(ending).findall(data)])
    return _MODULE_DOCSTRING.sub(lambda found: _blank(found[0]), code) if ending == "py" else code


@cache
def _code_then_comment(ending: str) -> re.Pattern[bytes]:
    string, comments = _SYNTAXES[ending]
    comment = b"|".join(kind.pattern for kind in comments)
    plain = rb"""[^"'`%b]++""" % re.escape(bytes({kind.opener[0] for kind in comments}))
    return re.compile(rb"((?>(?:%b|(?!%b)(?:%b|[\s\S]))*))(%b)?" % (plain, comment, string, comment))


def may_be_in_a_comment(path: str, data: bytes, start: int) -> bool:
    """A quick look at what stands before a place, which spares reading most files from their beginning."""
    _, comments = _SYNTAXES.get(extension(path), (b"", ()))
    return any(_may_be_in_a_docstring(data, start) if c is _DOCSTRING else _is_open(c, data, start) for c in comments)


def _is_open(comment: _Comment, data: bytes, start: int) -> bool:
    opened = data.rfind(comment.opener, 0, start + len(comment.opener))
    return opened >= 0 and data.find(comment.closer, opened + len(comment.opener), start) < 0


def _may_be_in_a_docstring(data: bytes, start: int) -> bool:
    """False if the last three quotes before it open none."""
    quotes = data.rfind(b'"""', 0, start)
    before = data[max(0, quotes - 200) : max(0, quotes)].removesuffix(b"r").rstrip()
    return quotes >= 0 and (not before or before.endswith((b":", b'"')) or data.find(b'"""') == quotes)


def is_in_a_message(code: bytes, start: int) -> bool:
    """Only what is near is read, since a bundle may be all one line."""
    nearest = max(0, start - _LONGEST_MESSAGE)
    line_start, line_end = code.rfind(b"\n", nearest, start) + 1, code.find(b"\n", start, start + _LONGEST_MESSAGE)
    messages = _MESSAGE.finditer(code, line_start or nearest, line_end if line_end >= 0 else start + _LONGEST_MESSAGE)
    return any(message.start() < start < message.end() for message in messages)


def without_messages(code: bytes) -> bytes:
    """Less the strings that are plain sentences, such as errors and the titles of tests."""
    return _MESSAGE.sub(b'""', code)


def _blank(comment: bytes) -> bytes:
    return b":" * comment.startswith(b":") + b"\n" * comment.count(b"\n")
