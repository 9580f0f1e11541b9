"""Code without its comments, which go on naming things long after they are gone."""

from __future__ import annotations

import re

from memlint.checks.claims.sources import extension
from memlint.patterns import regex

_STRING = rb""""(?>(?:[^"\\\n]++|\\.)*)"|'(?>(?:[^'\\\n]++|\\.)*)'"""
_SLASHES = rb"//(?<![:\\]//)[^\n]*+|/\*(?<![\w/*.]/\*)(?>(?:[^*]++|\*(?!/))*)\*/"
_HASH = rb"#(?<!\S#)[^\n]*+"
_MARKUP = rb"<!--(?>(?:[^-]++|-(?!->))*)-->"
_TRIPLE_QUOTED = rb'"""(?>(?:[^"]++|"(?!""))*)"""'
_SYNTAXES = {
    "js jsx mjs cjs ts tsx mts cts go": (_STRING + rb"|`(?>(?:[^`\\]++|\\.)*)`", _SLASHES),
    "java kt kts scala swift c h cc cpp hpp cs dart rs php proto gradle groovy jsonc css scss zig": (_STRING, _SLASHES),
    "vue svelte astro html htm xml csproj": (_STRING, _SLASHES + b"|" + _MARKUP),
    # A string that stands alone after a colon, or opens the file, is documentation.
    "py pyi": (_TRIPLE_QUOTED + b"|" + _STRING, _HASH + rb"|:\r?\n[ \t]*+r?" + _TRIPLE_QUOTED),
    "sh bash zsh rb pl r ex exs gd nix yml yaml toml ini cfg conf properties env mk tf": (_STRING, _HASH),
    "ps1 psm1": (_STRING, rb"<#(?>(?:[^#]++|#(?!>))*)#>|" + _HASH),
    "sql lua hs": (_STRING, rb"--[^\n]*+"),
}
# Each comment is followed by an empty group, so that the pattern still starts with plain characters, which is quicker.
_PATTERNS = {
    ending: b"(?:" + comment + b")()|" + string
    for endings, (string, comment) in _SYNTAXES.items()
    for ending in endings.split()
}
_PATTERNS[""] = _PATTERNS["sh"]
_MODULE_DOCSTRING = regex(rb"\A\s*+r?" + _TRIPLE_QUOTED)
_MESSAGE = regex(rb"""(["'`])[\w.,:!?-]++(?>(?: [\w.,:!?-]++)+) ?\1""")


def without_comments(path: str, data: bytes) -> bytes:
    """Lines keep their numbers. A language that is not known here is left as it is."""
    ending = extension(path)
    if ending not in _PATTERNS:
        return data
    code = re.sub(_PATTERNS[ending], lambda found: _blank(found) if found.lastindex else found[0], data)
    return _MODULE_DOCSTRING.sub(_blank, code) if ending == "py" else code


def without_messages(code: bytes) -> bytes:
    """Less the strings that are plain sentences, such as errors and the titles of tests."""
    return _MESSAGE.sub(b'""', code)


def _blank(comment: re.Match[bytes]) -> bytes:
    return b":" * comment[0].startswith(b":") + b"\n" * comment[0].count(b"\n")
