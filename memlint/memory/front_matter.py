"""Lenient front matter. Every scalar stays text, and a broken header still yields the keys it can."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from operator import attrgetter
from sys import intern
from typing import Any, NamedTuple

from memlint.memory.bounded_yaml import require_limits
from memlint.patterns import regex

MAX_HEADER_CHARACTERS = 64_000

_OPENING = regex(r"[ \t\n]{0,40}?(?<![^\n])---[ \t]*\n")
_USUAL_OPENING = regex(r"---\n[a-z_]{1,99}+:(?!//)")
_CLOSING = regex(r"\n(?:---+|\.\.\.)[ \t]*$", re.MULTILINE)
_ENTRY = regex(r"([ \t]*+)[\"']?([^\W\d][\w.-]*+)[\"']?[ \t]*+:(?:[ \t]++(.*))?$")
_USUAL_KEY = regex(r"(?:- )?[ \t]*+[a-z_][\w.-]*+[ \t]*+:(?!//)")
_PLAIN_START = regex(r"[^\-?:,\[\]{}#&*!|>'\"%@`]")
# Most headers have only lines such as these, and a YAML parser takes four times as long over them.
_SIMPLE_ENTRY = regex(
    r"""^(  )?([a-z_][a-z0-9_-]{0,99}+):(?: ++(?:"([^"\\\n]*+)"|(\w(?>(?:[^:#\n]++|:(?=\S)|(?<=\S)#)*))))?$""", re.M
)
_NULLS = frozenset({"", "~", "null", "Null", "NULL"})


class KeyLine(NamedTuple):
    """A `key: value` line, as written."""

    line: int
    indent: int
    key: str
    value: str


class SyntaxProblem(NamedTuple):
    line: int
    cause: str

    @property
    def is_past_a_limit(self) -> bool:
        return " the limit of " in self.cause


class FrontMatter(NamedTuple):
    meta: dict[str, Any]
    key_lines: Mapping[str, int]
    end: int = 0
    """Where the body starts in the text."""
    error: SyntaxProblem | None = None


_NONE = FrontMatter({}, {})


class _Header(NamedTuple):
    """What may be a header, before it is parsed."""

    text: str
    lines: list[str]
    first_line: int
    end: int
    """Where the body starts in the text; 0 if the header is never closed."""
    is_sure: bool
    """It is one even if it does not parse."""


def _header_of(text: str) -> _Header | None:
    opening = _OPENING.match(text)
    if not opening:
        return None
    closing = _CLOSING.search(text, opening.end() - 1)
    header = text[opening.end() : closing.start() + 1] if closing else text[opening.end() :].split("\n\n")[0]
    lines = header[:MAX_HEADER_CHARACTERS].split("\n")
    # A horizontal rule is followed by prose, a heading or a blank line; a header by a key.
    first = next((line for line in lines if not (closing and line.startswith("#"))), "")
    first_line, is_sure = opening[0].count("\n") + 1, bool(_USUAL_KEY.match(first))
    if not is_sure:
        lead = next((line for line in lines if line.strip() and not line.startswith("#")), "")
        if not (closing and _ENTRY.match(lead)):
            return None
        # Labels in paragraphs are a log's entry between two rules.
        is_one_block = "\n\n" not in header.rstrip()
        is_sure = is_one_block and bool(_ENTRY.match(first)) and len(list(key_lines_of(lines, first_line))) > 1
    return _Header(header, lines, first_line, closing.end() + 1 if closing else 0, is_sure)


def body_start(text: str) -> int:
    """The `end` of its header, which seldom needs parsing."""
    if (opening := _USUAL_OPENING.match(text)) and (closing := _CLOSING.search(text, opening.end())):
        return closing.end() + 1
    header = _header_of(text)
    return 0 if header is None else header.end if header.is_sure else parse(text).end


def parse(text: str) -> FrontMatter:
    header = _header_of(text)
    if header is None:
        return _NONE
    if simple := _parse_simple(header):
        return simple
    found = list(key_lines_of(header.lines, header.first_line))
    key_lines = {
        intern(entry.key.lower()): entry.line for entry in sorted(found, key=attrgetter("indent"), reverse=True)
    }
    if not header.end:
        error = SyntaxProblem(header.first_line - 1, "the opening --- is never closed")
    elif len(header.text) > MAX_HEADER_CHARACTERS:
        error = SyntaxProblem(header.first_line, f"it is over the limit of {MAX_HEADER_CHARACTERS:,} characters")
    else:
        loaded = _load(header.text, header.first_line)
        if not isinstance(loaded, SyntaxProblem):
            return FrontMatter(_fold(loaded), key_lines, header.end)
        error = loaded
    return FrontMatter(_fold(_by_lines(found)), key_lines, header.end, error) if header.is_sure else _NONE


def _parse_simple(header: _Header) -> FrontMatter | None:
    """None unless each line is a key with plain text, at the top level or one below it."""
    if not (header.end and len(header.text) <= MAX_HEADER_CHARACTERS and "".join(header.lines).isprintable()):
        return None
    entries = _SIMPLE_ENTRY.findall(header.text)
    if not entries or len(entries) != len(header.lines) - 1:
        return None
    table: dict[str, Any] = {}
    key_lines: dict[str, int] = {}
    nested_lines: dict[str, int] = {}
    parent = None
    for index, (indent, key, quoted, plain) in enumerate(entries):
        key, value = intern(key), quoted or plain.rstrip()
        if not indent:
            table[key], key_lines[key] = value, header.first_line + index
            parent = key if header.lines[index].endswith(":") else None
        elif parent is None:
            return None
        else:
            table[parent] = table[parent] or {}
            table[parent][key], nested_lines[key] = value, header.first_line + index
    return FrontMatter(_fold(table), _shared(*nested_lines.items(), *key_lines.items()), header.end)


@lru_cache(256)
def _shared(*key_lines: tuple[str, int]) -> Mapping[str, int]:
    """A store's headers have few layouts among them."""
    return dict(key_lines)


def key_lines_of(lines: list[str], first_line: int) -> Iterator[KeyLine]:
    """The keys at the top level and one level below it. Lines that continue a value are passed over."""
    top: int | None = None
    nested: int | None = None
    opens_table = False
    for number, line in enumerate(lines, first_line):
        match = _ENTRY.match(line)
        if not match:
            opens_table = opens_table and (nested is not None or not line.lstrip().startswith("-"))
            continue
        entry = KeyLine(number, len(match[1]), match[2], (match[3] or "").rstrip(" \t"))
        if top is None or entry.indent <= top:
            top, nested, opens_table = entry.indent, None, not entry.value or entry.value.startswith("#")
            yield entry._replace(indent=0) if top else entry
        elif opens_table and nested in (None, entry.indent):
            nested = entry.indent
            yield entry


def is_plain_value(value: str) -> bool:
    """Whether YAML reads it, unquoted, as exactly this text."""
    return bool(_PLAIN_START.match(value)) and not re.search(r":\s|:$|\s#", value)


def _by_lines(found: list[KeyLine]) -> dict[str, Any]:
    """What can be made out of a header that does not parse."""
    table: dict[str, Any] = {}
    parent = ""
    for entry in found:
        value = entry.value.partition(" # ")[0].rstrip()
        if len(value) > 1 and value[0] == value[-1] and value[0] in "\"'":
            value = value[1:-1]
        if not entry.indent:
            parent, table[entry.key] = entry.key, value
        elif isinstance(table[parent], dict):
            table[parent][entry.key] = value
        else:
            table[parent] = {entry.key: value}
    return table


def _fold(table: dict[str, Any]) -> dict[str, Any]:
    top = _normalised(table)
    nested = top.get("metadata")
    return _normalised(nested) | top if isinstance(nested, dict) else top


def _normalised(table: dict[str, Any]) -> dict[str, Any]:
    return {
        intern(key.strip().lower()): None if isinstance(value, str) and value in _NULLS else value
        for key, value in table.items()
    }


def _load(header: str, first_line: int) -> dict[str, Any] | SyntaxProblem:
    import yaml
    from frontmatter.default_handlers import YAMLHandler

    # The base loader guesses no types: `030` stays 030, `on` stays a key, and 2026-02-30 does not raise.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        require_limits(header, loader)
        loaded = YAMLHandler().load(header, Loader=loader)
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark if "stream" in (error.problem or "") else error.problem_mark
        line = min(mark.line if mark else 0, header.count("\n") - 1)
        return SyntaxProblem(first_line + line, str(error.problem))
    except (yaml.YAMLError, ValueError) as error:
        return SyntaxProblem(first_line, str(error).split("\n")[0])
    return loaded if isinstance(loaded, dict) else SyntaxProblem(first_line, "it is not `key: value` lines")
