"""What a literal looks like in a memory, and in the code that owns it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from memlint.checks.claims.mentions import Mention, is_distinctive
from memlint.checks.claims.sources import has_file_extension
from memlint.checks.claims.terms import places_in
from memlint.patterns import regex

_SPAN = regex(r"`(?:([^`\n]{5,120}+)|[^`\n]*+)`")
# As lines of a code block start: a variable that is set, or a chain that is called.
_STATEMENT = regex(r"\n[ \t]*+(?:export |await )?([A-Z]\w++=|[a-z]\w*+(?>(?:\.\w++){2,})(?=\())")
_FORMS = regex(
    r"""["']?(?:
        (?P<flag>--[a-z]\w*+(?>(?:-\w++)*))(?:[= ]\S++)?
      | (?:[A-Z]{3,6}\ )?(?P<route>(?>(?:/[a-z][\w-]*+){2,})|/[a-z]++-[\w-]++)/?
      | (?:\$\{?|process\.env\.)?(?P<word>[A-Za-z_]\w*+)\}?(?:\ ?[=:]\ .*|=.*)?
      | (?P<chain>[A-Za-z_]\w*+(?>(?:\.[A-Za-z_]\w*+){2,}))(?:\(.*\))?
      | (?P<settings>[\w-]++\.(?:json|ya?ml|toml|ini))
      | (?P<key>(?![0-9a-f]{8}-[0-9a-f]{4}-)[A-Za-z]\w*+(?>(?:[-:.][A-Za-z0-9]\w*+)+))
      | ~/(?>(?:[\w.-]++/)*)(?P<file>\w[\w-]*+\.[a-z]++)
      | (?P<sentence>[A-Z][A-Za-z]*+(?>(?:\ [A-Za-z]++){2,}))
    )["']?""",
    re.VERBOSE | re.ASCII,
)
_DECLARES_A_FLAG = regex(rb"option|add_argument|flag|case |== ", re.IGNORECASE)
_IS_A_KEY = regex(rb"\?? ?[:=](?![:=])")
_READS_A_VARIABLE = (b"$", b"${", b"env.", b"env:", b"secrets.", b"vars.")
_SYSTEM_FOLDERS = ("/etc/", "/usr/", "/var/", "/tmp/", "/sys/", "/proc/", "/dev/", "/opt/", "/home/", "/run/", "/bin/")
_QUOTES = (b'"', b"'", b"`")
_MOST_PLACES = 40


class Literal(NamedTuple):
    text: str
    spellings: tuple[str, ...] = ()
    """Other ways for code to hold the same thing."""


def literal_mentions(text: str) -> Iterator[tuple[Mention, Literal]]:
    line, counted = 1, 0
    for span in sorted([*_SPAN.finditer(text), *_STATEMENT.finditer(text)], key=re.Match.start):
        if span.lastindex and (literal := _literal(span[span.lastindex])):
            start = text.index(literal.text, span.start())
            line, counted = line + text.count("\n", counted, start), start
            yield Mention(literal.text, line, start - text.rfind("\n", 0, start) - 1), literal


def literals_in(text: str) -> set[Literal]:
    return set(filter(None, map(_literal, _SPAN.findall(text) + _STATEMENT.findall(text))))


def literal_terms(text: str, *, spellings: bool) -> set[bytes]:
    return {term.encode() for literal in literals_in(text) for term in (literal.text, *literal.spellings * spellings)}


@lru_cache(4096)
def _literal(span: str) -> Literal | None:
    """Whole commands and expressions are left out: they are seldom in the code letter for letter."""
    if not (found := _FORMS.fullmatch(span)) or not found.lastgroup:
        return None
    text = found[found.lastgroup]
    match found.lastgroup:
        case "flag" | "key" if not has_file_extension(text):
            first, *rest = re.split("[-:.]", text.lstrip("-"))
            joined = "_".join([first, *rest]), first + "".join(map(str.title, rest))
            return Literal(text, (text.lstrip("-"), *joined, *rest[-1:] * ("." in text)))
        case "route" if not text.startswith(_SYSTEM_FOLDERS):
            # A router may add the prefix.
            return Literal(text, (text[text.rindex("/") :],))
        case "word" if is_distinctive(text):
            # A library of settings may work out `APP_DATA_DIR` from the field `data_dir`.
            short = text.partition("_")[2].lower()
            return Literal(text, (text.lower(), *[short] * ("_" in short)) if text.isupper() else ())
        case "chain" if not has_file_extension(text):
            return Literal(text, (".".join(text.split(".")[-2:]),))
        case "file" | "settings" | "sentence":
            return Literal(text)
    return None


def owns(code: bytes, term: bytes) -> bool:
    """Whether the code has it as a string, a key or a variable of its own, rather than as another tool's word."""
    for start in islice(places_in(code, term), _MOST_PLACES):
        before = code[max(0, start - 200) : start].rpartition(b"\n")[2]
        after = code[start + len(term) : start + len(term) + 8]
        is_quoted = before.endswith(_QUOTES) and after.startswith(before[-1:])
        if term.startswith(b"--"):
            is_own = bool(_DECLARES_A_FLAG.search(before)) or (not before.strip() and after.startswith((b")", b"|")))
        else:
            is_read = term.isupper() and before.endswith(_READS_A_VARIABLE)
            is_called = term.count(b".") > 1 and after.startswith(b"(")
            is_own = is_quoted or is_read or is_called or _is_a_setting(before, after)
        if is_own:
            return True
    return False


def _is_a_setting(before: bytes, after: bytes) -> bool:
    """The key or the value of a line that has one of each."""
    is_a_key = before.strip() in (b"", b"-", b"export") and _IS_A_KEY.match(after)
    return bool(is_a_key) or (before.endswith(b": ") and after.startswith((b"\n", b"\r")))
