"""What looks like a path or a symbol in a memory's text. Only git can tell which of them are."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import lru_cache
from string import ascii_uppercase
from typing import NamedTuple

from memlint.checks.claims.sources import has_file_extension, spaced_words
from memlint.memory.markdown import CodeSpan
from memlint.memory.memory import Memory
from memlint.patterns import regex

_LONGEST = 300
LONGEST_LINE = 20_000  # a longer one is pasted data
PROSE_WIDTH = 2000  # how far into a line the slower patterns read
_HINT_OF_A_PATH = regex(r"(?:[./\\][^\s.*]|/|file`)[^ ]*+")
_PATH = (
    # The start of a word that has a slash or an inner dot,
    r"(?<![\w@+~$%-])(?=[\w@+~$%-]*+(?::?[/\\]|\.\S))(?:[A-Za-z]:(?=[/\\]))?"
    # with folders named `(group)` and `[slug]`, as in web frameworks,
    r"(?>(?:[\w./\\@+~$%-]++|(?<=/)\([\w.-]{1,40}+\)(?=/)|(?<=/)\[{1,2}[\w.]{1,40}+\]{1,2}+(?=[/.]))+)"
    # or `Makefile` and its kin.
    r"|(?<=`)[A-Z][a-z]++(?<=file)(?=`)"
)
_ANY_PATH, _ASCII_PATH = regex(_PATH), regex(_PATH, re.ASCII)
_PATH_CHARACTERS = regex(r"[\w./\\-]*+")
_NAME = r"[A-Za-z_]\w*+"
_SYMBOL = regex(
    rf"(?:(?:async |await |new |def |class |function |fn |func |const )|[@.#$&])?"
    rf"(?P<cited>(?P<names>{_NAME}(?>(?:(?:\.|::|#|->){_NAME})*)|[A-Z][a-z]++-[A-Z]\w++)(?:\(\))?)"
    r"(?:$|[(<\[{!?]| = |: | \{| ->)",
    re.ASCII,
)
_AFTER_A_BACKTICK, _EMPTY_CALL = regex(r"`([\w@.#$&][^`\n]*+)"), regex(r"\(\)")
_BARE_CALL = regex(rf"(?<![\w.`]){_NAME}(?>(?:\.{_NAME})*)\(\)", re.ASCII)
_SEPARATOR = regex(r"\.|::|#|->")
_HUMPED = regex(r"[a-z0-9][A-Z]|[A-Za-z0-9]_[A-Za-z]")
_FREE_WORD = regex(r"(?<![\w/\\-])[A-Za-z_]\w*+(?![/\\-]|\.[a-z]{1,4}\b(?!\())", re.ASCII)
MEMBER_OF_A_FILE = regex(r"(?<=\.(?:py|js|ts|rb|go|rs))\.\w++$")
# With `_` for each capital too, one quick search finds the words that have either inside them.
_SHAPES = spaced_words(bytes(range(256))).translate(bytes.maketrans(ascii_uppercase.encode(), b"_" * 26))
_FROM_A_JOINT = regex(rb"_(?<=[^ ]_)[^ ]*+")
_HEADER_KEY = regex(r"^ *+\w++:", re.MULTILINE)
SHORTEST_SYMBOL = 4
_SHORTEST_UNMARKED = 8


class Mention(NamedTuple):
    text: str
    line: int
    column: int

    @property
    def end(self) -> int:
        return self.column + len(self.text)

    @property
    def place(self) -> tuple[int, int]:
        return self.line, self.column


def lines_with(text: str, *signs: re.Pattern[str]) -> list[tuple[int, str]]:
    """The lines in which one of these starts, each with its number. Searching the whole text is quicker than each."""
    lines = {}
    for sign in signs:
        number, end = 1, 0
        while found := sign.search(text, end):
            number += text.count("\n", end, found.start())
            start, end = text.rfind("\n", 0, found.start()) + 1, text.find("\n", found.start())
            end = len(text) if end < 0 else end
            lines[number] = text[start:end]
    return sorted(lines.items())


def path_mentions(lines: Sequence[str], is_known: Callable[[str], bool]) -> Iterator[Mention]:
    """`is_known` settles where a path ends in a language that puts no spaces around it."""
    for number, line in enumerate(lines, 1):
        if not ("/" in line or "." in line[:-1] or "\\" in line or "file`" in line):
            continue
        for match in _path_like(line) if len(line) <= LONGEST_LINE else ():
            is_whole = match[0].isascii() or is_known(match[0].rstrip("."))
            for part in (match,) if is_whole else _ASCII_PATH.finditer(line, *match.span()):
                text, start = part[0].rstrip(".\\"), part.start()
                if line.startswith("(", part.end()):
                    text = MEMBER_OF_A_FILE.sub("", text)
                if 2 < len(text) < _LONGEST and not _ends_a_pattern(line, start):
                    yield Mention(text, number, start)


def _path_like(line: str) -> Iterator[re.Match[str]]:
    """The pattern is slow, so it is tried only between the spaces around each hint."""
    for hint in _HINT_OF_A_PATH.finditer(line):
        yield from _ANY_PATH.finditer(line, line.rfind(" ", 0, hint.start()) + 1, hint.end())


def _ends_a_pattern(line: str, start: int) -> bool:
    """As in `*.env`, `{a,b}/setup.py` and `https://host/a.py`."""
    return start > 0 and line[start] in "/._-" and line[start - 1] in "*}>)]:" and line[start - 2 : start] != "**"


def widened(mention: Mention, line: str, name: str) -> Mention | None:
    """The mention, begun further left, if its first part is the last word of `name`, which has spaces in it."""
    start = mention.column - name.rindex(" ") - 1
    if start < 0 or not line.startswith(name, start):
        return None
    before = _PATH_CHARACTERS.match(line[max(0, start - _LONGEST) : start][::-1])
    start -= before.end() if before else 0
    return Mention(line[start : mention.end], mention.line, start)


def symbol_mentions(memory: Memory) -> Iterator[tuple[Mention, list[str]]]:
    """Each with the names in it that could be nothing but code, the last one first."""
    spans: dict[int, list[CodeSpan]] = {}
    for span in memory.markdown.code_spans:
        spans.setdefault(span.line, []).append(span)
    for number, line in enumerate(memory.lines, 1):
        if (number not in spans and "()" not in line) or len(line) > LONGEST_LINE:
            continue
        for text, _, column in spans.get(number, ()):
            if (match := _SYMBOL.match(text)) and (names := _names(match["names"], "(" in match[0])):
                yield Mention(match["cited"], number, column + match.start("cited")), names
            line = line[:column] + " " * len(text) + line[column + len(text) :]
        for call in _BARE_CALL.finditer(line) if "()" in line else ():
            if names := _names(call[0][:-2], True):
                yield Mention(call[0], number, call.start()), names


def _names(chain: str, is_called: bool) -> list[str]:
    if len(chain) > _LONGEST or (not is_called and has_file_extension(chain)):
        return []
    names = _SEPARATOR.split(chain)[::-1]
    return [
        name
        for name in names
        if len(name) >= SHORTEST_SYMBOL and ("_" in name or not name.islower() or (is_called and name is names[0]))
    ]


def marked_names(memory: Memory) -> set[bytes]:
    return {name.encode() for _, names in symbol_mentions(memory) for name in names}


def maybe_marked_names(text: str) -> set[bytes]:
    """All of a memory's `marked_names` and a few more, found without parsing it."""
    names = {name for span in _AFTER_A_BACKTICK.findall(text) for name in _names_of_a_span(span)}
    for _, line in lines_with(text, _EMPTY_CALL):
        calls = _BARE_CALL.findall(line) if len(line) <= LONGEST_LINE else ()
        names.update(name.encode() for call in calls for name in _names(call[:-2], True))
    return names


@lru_cache(4096)
def _names_of_a_span(span: str) -> Sequence[bytes]:
    match = _SYMBOL.match(span)
    return [name.encode() for name in _names(match["names"], "(" in match[0])] if match else ()


def is_distinctive(word: str) -> bool:
    """Several words joined, as only code joins them."""
    return len(word) >= _SHORTEST_UNMARKED and word.isidentifier() and bool(_HUMPED.search(word))


def unmarked_names(text: str) -> set[bytes]:
    """The words that look like code wherever they stand, in prose or in a code block."""
    data = text.encode()
    shapes = data.translate(_SHAPES)
    words = {data[shapes.rfind(b" ", 0, joint.start()) + 1 : joint.end()] for joint in _FROM_A_JOINT.finditer(shapes)}
    return set(filter(_is_distinctive, words))


def without_keys(memory: Memory) -> str:
    """Its text, less the keys of its header. Those are an agent's own words, such as `originSessionId`."""
    body = memory.body
    return _HEADER_KEY.sub("", memory.text[: len(memory.text) - len(body)]) + body


@lru_cache(1 << 16)
def _is_distinctive(word: bytes) -> bool:
    return is_distinctive(word.decode())


def unmarked_mentions(lines: Sequence[str], names: Collection[str]) -> Iterator[Mention]:
    wanted = set(filter(is_distinctive, names))
    for number, line in enumerate(lines, 1):
        if any(name in line for name in wanted) and len(line) <= LONGEST_LINE:
            yield from (
                Mention(word[0], number, word.start()) for word in _FREE_WORD.finditer(line) if word[0] in wanted
            )
