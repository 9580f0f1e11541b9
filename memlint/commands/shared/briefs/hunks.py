"""A cited file's diff, in pieces that are scored by how much they bear on a memory."""

from __future__ import annotations

import difflib
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from memlint.checks.claims.codebase import Codebase
from memlint.checks.claims.definitions import definition
from memlint.checks.claims.file_past import present
from memlint.checks.claims.mentions import unmarked_names
from memlint.checks.claims.sources import extension, is_binary, is_test, may_use_symbols, words_in
from memlint.commands.shared.briefs.cited_code import CitedChange
from memlint.memory.memory import Memory
from memlint.memory.secrets import redact
from memlint.reporters.phrases import cut
from memlint.text import unix_lines

_CONTEXT_LINES, _HUNK_LINES, _LINE_WIDTH = 2, 24, 200
_LARGEST_FILE = 400_000  # difflib is slow beyond it
_SHORTEST_WORD = 3
_MOST_FOR_DEFINITIONS = 12


class DiffLine(NamedTuple):
    sign: str
    number: int
    """In today's file. A removed line has that of the line which follows it."""
    text: str


@dataclass(frozen=True)
class Hunk:
    lines: Sequence[DiffLine]
    score: float
    """0 if it has none of the memory's words of code."""


def code_words(memory: Memory) -> set[bytes]:
    marked = " ".join(span.text for span in memory.markdown.code_spans)
    return {word for word in words_in(marked.encode()) if len(word) >= _SHORTEST_WORD} | unmarked_names(memory.body)


def hunks_of(code: Codebase, cited: CitedChange, words: set[bytes]) -> list[Hunk]:
    """In the file's order, with secrets blanked. There are none for a file that cannot or must not be shown."""
    old_blob = cited.changes[-1].old
    # The values in an env file are secrets of no known shape.
    if cited.is_folder or extension(cited.path) == "env" or cited.path in code.tree.links:
        return []
    old = next((data for _, data in code.read([old_blob])), None) if old_blob else b""
    new = present(code, cited.path)
    if old is None or new is None or any(is_binary(data) or len(data) > _LARGEST_FILE for data in (old, new)):
        return []
    weight = 1.0 if may_use_symbols(cited.path) and not is_test(cited.path) else 0.3
    today = _lines(new)
    inside = set(_in_definitions(today, words))
    return [Hunk(lines, weight * _score(lines, words, inside)) for lines in _pieces(_lines(old), today)]


def _in_definitions(lines: Sequence[str], words: set[bytes]) -> Iterator[int]:
    """The lines at the start of each definition of one of these words, such as the members of an enum."""
    start, depth = None, 0
    for number, line in enumerate(lines, 1):
        data, indent = line.encode(), len(line) - len(line.lstrip())
        if any(
            not name.isalpha() or not name.islower()
            for name in words.intersection(words_in(data))
            if definition(data, name)
        ):
            start, depth = number, indent
        elif line.strip() and indent <= depth and not line.lstrip().startswith((")", "{")):
            start = None
        if start and number - start < _HUNK_LINES:
            yield number


def _lines(data: bytes) -> list[str]:
    text = redact(unix_lines(data.decode(errors="replace")))
    return text.removesuffix("\n").split("\n") if text else []


def _pieces(old: Sequence[str], new: Sequence[str]) -> Iterator[list[DiffLine]]:
    matcher = difflib.SequenceMatcher(None, [line.strip() for line in old], [line.strip() for line in new])
    for group in matcher.get_grouped_opcodes(_CONTEXT_LINES):
        lines = []
        for kind, old_start, old_end, start, end in group:
            if kind != "equal":
                lines += [DiffLine("-", start + 1, cut(text, _LINE_WIDTH)) for text in old[old_start:old_end]]
            lines += [
                DiffLine(" " if kind == "equal" else "+", n + 1, cut(new[n], _LINE_WIDTH)) for n in range(start, end)
            ]
        lines = [line for line in lines if line.text.strip()]
        length = math.ceil(len(lines) / math.ceil(len(lines) / _HUNK_LINES)) if lines else 1
        pieces = (lines[start : start + length] for start in range(0, len(lines), length))
        yield from (piece for piece in pieces if any(line.sign != " " for line in piece))


def _score(lines: Sequence[DiffLine], words: set[bytes], inside: set[int]) -> float:
    """A word that went counts most, since the memory was written of the old text. So does a word of several parts."""

    def held(sign: str) -> set[bytes]:
        return {word for line in lines if line.sign == sign for word in words_in(line.text.encode()) if word in words}

    def worth(found: set[bytes]) -> float:
        return sum(0.25 if word.isalpha() and word.islower() else 1 for word in found)

    removed, added = held("-"), held("+")
    total = 2 * worth(removed - added) + worth(removed | added) + worth(held(" ")) / 2
    total += min(_MOST_FOR_DEFINITIONS, 2 * sum(line.sign != " " and line.number in inside for line in lines))
    return total / math.sqrt(4 + len(lines))
