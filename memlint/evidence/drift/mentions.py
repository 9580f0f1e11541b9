"""What looks like a path or a symbol in a memory's text. Only git can tell which of them are."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from memlint.evidence.drift.sources import has_file_extension
from memlint.model import Memory

_LONGEST = 300
_HINT_OF_A_PATH = re.compile(r"[./\\][^\s.*]|/|`")
# Web frameworks name folders `(group)` and `[slug]`.
_PATH = (
    r"(?:[A-Za-z]:(?=[/\\]))?"
    r"(?:[\w./\\@+~$%-]++|(?<=/)\([\w.-]{1,40}+\)(?=/)|(?<=/)\[{1,2}[\w.]{1,40}+\]{1,2}+(?=[/.]))++"
)
_ANY_PATH, _ASCII_PATH = re.compile(_PATH), re.compile(_PATH, re.ASCII)
_SPAN = re.compile(r"`([^`\n]++)`")
_NAME = r"[A-Za-z_]\w*+"
_SYMBOL = re.compile(
    rf"(?:(?:async |await |new |def |class |function |fn |func |const )|[@.#$&])?"
    rf"(?P<cited>(?P<names>{_NAME}(?:(?:\.|::|#|->){_NAME})*+|[A-Z][a-z]++-[A-Z]\w++)(?:\(\))?)"
    r"(?:$|[(<\[{!?]| = |: | \{| ->)",
    re.ASCII,
)
_BARE_CALL = re.compile(rf"(?<![\w.`]){_NAME}(?:\.{_NAME})*+\(\)", re.ASCII)
_SEPARATOR = re.compile(r"\.|::|#|->")
SHORTEST_SYMBOL = 4


class Mention(NamedTuple):
    text: str
    line: int
    column: int

    @property
    def end(self) -> int:
        return self.column + len(self.text)


def path_mentions(memory: Memory, is_known: Callable[[str], bool]) -> Iterator[Mention]:
    """`is_known` settles where a path ends in a language that puts no spaces around it."""
    for number, line in enumerate(memory.lines, 1):
        if not _HINT_OF_A_PATH.search(line):
            continue
        for match in _ANY_PATH.finditer(line):
            word = match[0]
            if "/" in word or "." in word or "\\" in word:
                is_whole = word.isascii() or is_known(word.rstrip("."))
                for part in (match,) if is_whole else _ASCII_PATH.finditer(line, *match.span()):
                    text = part[0].rstrip(".\\")
                    if _is_path_like(text) and not _ends_a_pattern(line, part.start()):
                        yield Mention(text, number, part.start())
            elif word.endswith("file") and word[0].isupper():
                yield Mention(word, number, match.start())


def _is_path_like(text: str) -> bool:
    return 2 < len(text) < _LONGEST and ("/" in text or "." in text or "\\" in text)


def _ends_a_pattern(line: str, start: int) -> bool:
    """As in `*.env`, `{a,b}/setup.py` and `https://host/a.py`."""
    return start > 0 and line[start] in "/._-" and line[start - 1] in "*}>)]:" and line[start - 2 : start] != "**"


def widened(mention: Mention, line: str, name: str) -> Mention | None:
    """The mention, begun further left, if its first part is the last word of `name`, which has spaces in it."""
    start = mention.column - name.rindex(" ") - 1
    if start < 0 or not line.startswith(name, start):
        return None
    before = _ANY_PATH.match(line[max(0, start - _LONGEST) : start][::-1])
    start -= before.end() if before else 0
    return Mention(line[start : mention.end], mention.line, start)


def symbol_mentions(memory: Memory) -> Iterator[tuple[Mention, list[str]]]:
    """Each with the names in it that could be nothing but code, the last one first."""
    for number, line in enumerate(memory.lines, 1):
        if "`" in line:
            for span in _SPAN.finditer(line):
                if (match := _SYMBOL.match(span[1])) and (names := _names(match["names"], "(" in match[0])):
                    yield Mention(match["cited"], number, span.start(1) + match.start("cited")), names
        if "()" in line:
            prose = _SPAN.sub(lambda span: " " * len(span[0]), line)
            for call in _BARE_CALL.finditer(prose):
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
