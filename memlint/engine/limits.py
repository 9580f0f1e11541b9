"""An agent's limit on a file, and what falls past it."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from memlint.memory import front_matter
from memlint.text import plural

_Unit = Literal["UTF-16 units", "code points", "bytes"]


class Load(NamedTuple):
    share: float
    """Of the limit; over 1 when the file is past it."""
    size: str
    """In words, such as `201 lines of 200`."""
    excess: list[int]
    """The lines that do not fit."""
    characters: int
    """How many the agent is given."""


class LoadLimit(NamedTuple):
    """How much of a file an agent takes. Each limit is a number, or the name of the option that holds it."""

    agent: str
    characters: float | str = math.inf
    lines: float | str = math.inf
    unit: _Unit = "UTF-16 units"
    counts: Literal["all", "trimmed", "visible"] = "trimmed"
    """`trimmed` leaves out white space at the ends; `visible`, front matter and HTML comments too."""
    effect: Literal["cut", "skipped", "rejected", "full", "unknown"] = "cut"
    """Past the limit, text is cut, the file is skipped, commits are rejected, or no more can be saved."""
    head: float = 1
    tail: float = 0
    marker: int = 0
    """A cut keeps these shares of the limit from the start and the end, less the length of what marks the gap."""
    shared: float | str = math.inf
    spent: int = 0
    """A limit on several files together, and how much of it the others take."""

    def measure(self, text: str, options: Mapping[str, float]) -> Load:
        own, most_lines, shared = (
            options[limit] if isinstance(limit, str) else limit for limit in (self.characters, self.lines, self.shared)
        )
        room = min(own, max(0, shared - self.spent))
        lines = list(_counted_lines(text, self.counts))
        sizes = [size_in(self.unit, line) + 1 for _, line in lines]
        total = sum(sizes) - 1
        usable = room - self.marker
        head_ends, tail_starts = (self.head * usable, total - self.tail * usable) if total > room else (total, total)
        excess, kept, end = [], -1, -1
        for position, ((number, line), size) in enumerate(zip(lines, sizes, strict=True), 1):
            start, end = end + 1, end + size
            is_past = position > most_lines or (end > head_ends and start < tail_starts)
            excess += [number] if is_past and line.strip() else []
            if not (is_past and self.effect == "cut"):
                kept += len(line) + 1
            elif position <= most_lines and self.counts != "visible":
                kept += round(len(line) * (max(0, head_ends - start) + max(0, end - tail_starts)) / size)
        kept = 0 if excess and self.effect == "skipped" else max(0, kept)
        by_lines, by_size = len(lines) / max(most_lines, 1), total / max(room, 1)
        if by_lines >= by_size:
            return Load(by_lines, f"{plural(len(lines), 'line')} of {most_lines:,}", excess, kept)
        whole = f"{room:,}" if room == own or not self.spent else f"the {room:,} that other files leave of {shared:,}"
        return Load(by_size, f"{total:,} {'bytes' if self.unit == 'bytes' else 'characters'} of {whole}", excess, kept)


def size_in(unit: _Unit, text: str) -> int:
    if unit == "code points" or text.isascii():
        return len(text)
    return len(text.encode()) if unit == "bytes" else len(text.encode("utf-16-le")) // 2


def _counted_lines(text: str, counts: str) -> Iterator[tuple[int, str]]:
    body = text[front_matter.parse(text).end :] if counts == "visible" else text
    body = body if counts == "all" else body.lstrip()
    first = 1 + text.count("\n", 0, len(text) - len(body))
    in_comment = False
    for number, line in enumerate((body if counts == "all" else body.rstrip()).split("\n"), first):
        if counts == "visible" and (in_comment or re.match(r" {0,3}<!--", line)):
            _, closing, line = line.partition("-->")
            in_comment = not closing
            if not line.strip():
                continue
        yield number, line
