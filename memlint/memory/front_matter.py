"""Lenient front matter. Every scalar stays text, and a broken header still yields the keys it can."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

MAX_HEADER_CHARACTERS = 64_000
MAX_DEPTH = 100
MAX_VALUES = 100_000

_OPENING = re.compile(r"[ \t\n]{0,40}?(?<![^\n])---[ \t]*\n")
_CLOSING = re.compile(r"^(?:---+|\.\.\.)[ \t]*$", re.MULTILINE)
_ENTRY = re.compile(r"([ \t]*+)[\"']?([^\W\d][\w.-]*+)[\"']?[ \t]*+:(?:[ \t]++(.*))?$")
_PLAIN_START = re.compile(r"[^\-?:,\[\]{}#&*!|>'\"%@`]")
_PAIR = r"[a-z_][a-z0-9_]*+: ++[^\s\-?:,\[\]{}#&*!|>'\"%@`][^\n]*+\n"
_USUAL = re.compile(rf"---\n((?:{_PAIR})++(?:metadata: *+\n(?:  {_PAIR})++)?)---\n")
_NULLS = frozenset({"", "~", "null", "Null", "NULL"})


class Entry(NamedTuple):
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
    key_lines: dict[str, int]
    end: int = 0
    """Where the body starts in the text."""
    error: SyntaxProblem | None = None
    is_plain: bool = True
    """Nothing but distinct `key: value` lines, which every parser reads alike."""


_NONE = FrontMatter({}, {})


def parse(text: str) -> FrontMatter:
    return (_usual(text) or _any_other(text)) if "---" in text[:50] else _NONE


def _usual(text: str) -> FrontMatter | None:
    """Nearly every header is plain lower-case `key: value` lines, perhaps with some under `metadata:`."""
    match = _USUAL.match(text)
    if (
        not match
        or match.end() > MAX_HEADER_CHARACTERS
        or " #" in match[0]
        or not match[0].replace("\n", "").isprintable()
    ):
        return None
    meta: dict[str, Any] = {}
    key_lines: dict[str, int] = {}
    for number, line in enumerate(match[1].split("\n")[:-1], 2):
        key, _, value = line.partition(":")
        name, value = key.lstrip(), value.strip()
        if name in meta or ": " in value or value.endswith(":"):
            return None
        meta[name], key_lines[name] = None if value in _NULLS else value, number
        if name is not key:
            meta["metadata"] = {**(meta["metadata"] or {}), name: value}
    return FrontMatter(meta, key_lines, match.end())


def _any_other(text: str) -> FrontMatter:
    opening = _OPENING.match(text)
    if not opening:
        return _NONE
    first_line = opening[0].count("\n") + 1
    closing = _CLOSING.search(text, opening.end())
    header = text[opening.end() : closing.start()] if closing else text[opening.end() :].split("\n\n")[0]
    lines = header[:MAX_HEADER_CHARACTERS].split("\n")
    lead = next((line for line in lines if line.strip() and not line.startswith("#")), "")
    # A horizontal rule is followed by prose, a heading or a blank line; a header by a key.
    first = next((line for line in lines if not (closing and line.startswith("#"))), "")
    surely_header = bool(re.match(r"(?:- )?[ \t]*+[a-z_][\w.-]*+[ \t]*+:(?!//)", first))
    if not (surely_header or (closing and _ENTRY.match(lead))):
        return _NONE
    found = list(entries(lines, first_line))
    key_lines = {entry.key.lower(): entry.line for entry in sorted(found, key=lambda e: -e.indent)}
    end = closing.end() + 1 if closing else 0
    if not closing:
        error = SyntaxProblem(first_line - 1, "the opening --- is never closed")
    elif len(header) > MAX_HEADER_CHARACTERS:
        error = SyntaxProblem(first_line, f"it is over the limit of {MAX_HEADER_CHARACTERS:,} characters")
    elif _is_plain(found, lines):
        return FrontMatter(_fold(_by_lines(found)), key_lines, end)
    else:
        loaded = _load(header, first_line)
        if not isinstance(loaded, SyntaxProblem):
            return FrontMatter(_fold(loaded), key_lines, end, is_plain=False)
        error = loaded
    if not (surely_header or (_ENTRY.match(first) and len(found) > 1)):
        return _NONE
    return FrontMatter(_fold(_by_lines(found)), key_lines, end, error, is_plain=False)


def entries(lines: list[str], first_line: int) -> Iterator[Entry]:
    """The keys at the top level and one level below it. Lines that continue a value are passed over."""
    top: int | None = None
    nested: int | None = None
    opens_table = False
    for number, line in enumerate(lines, first_line):
        match = _ENTRY.match(line)
        if not match:
            opens_table = opens_table and (nested is not None or not line.lstrip().startswith("-"))
            continue
        entry = Entry(number, len(match[1]), match[2], (match[3] or "").rstrip(" \t"))
        if top is None or entry.indent <= top:
            top, nested, opens_table = entry.indent, None, not entry.value or entry.value.startswith("#")
            yield entry._replace(indent=0) if top else entry
        elif opens_table and nested in (None, entry.indent):
            nested = entry.indent
            yield entry


def is_plain_value(value: str) -> bool:
    """Whether YAML reads it, unquoted, as exactly this text."""
    return bool(_PLAIN_START.match(value)) and not re.search(r":\s|:$|\s#", value)


def _is_plain(found: list[Entry], lines: list[str]) -> bool:
    written = [line for line in lines if line.strip()]
    return (
        len(written) == len({entry.key for entry in found})
        and all(line.isprintable() and line[0] not in "\"'" for line in written)
        and not written[0].startswith(" ")
        and all(not entry.value or is_plain_value(entry.value) for entry in found)
    )


def _by_lines(found: list[Entry]) -> dict[str, Any]:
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
        key.strip().lower(): None if isinstance(value, str) and value in _NULLS else value
        for key, value in table.items()
    }


def _load(header: str, first_line: int) -> dict[str, Any] | SyntaxProblem:
    import yaml
    from frontmatter.default_handlers import YAMLHandler

    # The base loader guesses no types: `030` stays 030, `on` stays a key, and 2026-02-30 does not raise.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        if ("*" in header and "&" in header) or sum(map(header.count, "[{-:?")) > MAX_DEPTH:
            _refuse_bombs(yaml.parse(header, loader))
        loaded = YAMLHandler().load(header, Loader=loader)
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark if "stream" in (error.problem or "") else error.problem_mark
        line = min(mark.line if mark else 0, header.count("\n") - 1)
        return SyntaxProblem(first_line + line, str(error.problem))
    except (yaml.YAMLError, ValueError) as error:
        return SyntaxProblem(first_line, str(error).split("\n")[0])
    return loaded if isinstance(loaded, dict) else SyntaxProblem(first_line, "it is not `key: value` lines")


def _refuse_bombs(events: Iterator[Any]) -> None:
    values = 0
    sizes: dict[str | None, int] = {}
    open_collections: list[tuple[str | None, int]] = []
    for event in events:
        kind = type(event).__name__
        values += sizes.get(event.anchor, 1) if kind == "AliasEvent" else 1
        if kind in ("MappingStartEvent", "SequenceStartEvent"):
            open_collections.append((event.anchor, values))
        elif kind in ("MappingEndEvent", "SequenceEndEvent"):
            anchor, before = open_collections.pop()
            sizes[anchor] = values - before
        if len(open_collections) > MAX_DEPTH:
            raise ValueError(f"it nests deeper than the limit of {MAX_DEPTH} levels")
        if values > MAX_VALUES:
            raise ValueError(f"its aliases expand past the limit of {MAX_VALUES:,} values")
