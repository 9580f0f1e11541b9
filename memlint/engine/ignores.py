"""Ignores: comments in a memory, and the config's `per_file_ignores`."""

from __future__ import annotations

import re
from collections.abc import Collection

from memlint.config import Config, glob_matcher
from memlint.memory.memory import Memory
from memlint.patterns import regex

_COMMENT = regex(r"<!--[ \t]{0,9}memlint:[ \t]{0,9}ignore(-file)?[ \t]([^<>\n]{1,500}?)-->", re.IGNORECASE)


def without_ignores(text: str) -> str:
    return _COMMENT.sub("", text)


class Ignores:
    def __init__(self, config: Config) -> None:
        self._globs = [(glob_matcher((glob,)), rules) for glob, rules in config.per_file_ignores.items()]
        self._comments: dict[str, Collection[tuple[str, int | None]]] = {}

    def cover(self, rule: str, path: str, line: int | None, memory: Memory | None) -> bool:
        if any((rule in rules or "*" in rules) and matches(path) for matches, rules in self._globs):
            return True
        if memory is None:
            return False
        if path not in self._comments:
            self._comments[path] = _comments(memory) if "<!--" in memory.text else ()
        return (rule, None) in self._comments[path] or (rule, line) in self._comments[path]


def _comments(memory: Memory) -> set[tuple[str, int | None]]:
    """Each rule with a line that is covered; None is the whole file."""
    covered: set[tuple[str, int | None]] = set()
    for number, line in enumerate(memory.lines, 1):
        for match in _COMMENT.finditer(line):
            if _is_quoted(memory, number, match.start()):
                continue
            lines = [None] if match[1] else [number, number + 1]
            covered.update((rule, n) for rule in re.findall(r"[\w-]+", match[2].lower()) for n in lines)
    return covered


def _is_quoted(memory: Memory, line: int, column: int) -> bool:
    """A comment in a code block or a code span is an example of one."""
    markdown = memory.markdown
    spans = (span for span in markdown.code_spans if span.line == line)
    return line in markdown.code_lines or any(span.column <= column < span.column + len(span.text) for span in spans)
