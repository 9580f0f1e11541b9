"""`-k`: words joined by and, or, not and brackets, matched against `path::rule`."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection

from memlint.errors import MemlintError

Matcher = Callable[[str, str], bool]
"""Takes a path and a rule's name."""


def matcher(expression: str, rule_names: Collection[str]) -> Matcher:
    parser = _Parser(expression, rule_names)
    try:
        matches = parser.either()
        if parser.tokens:
            raise ValueError(f"`{parser.tokens[-1]}` needs `and` or `or` before it")
    except (ValueError, RecursionError) as error:
        raise MemlintError(f"-k {expression!r}: {error}") from None
    return matches


class _Parser:
    def __init__(self, expression: str, rule_names: Collection[str]) -> None:
        self.tokens: list[str] = re.findall(r"[()]|[^\s()]+", expression.lower())[::-1]
        self._rule_names = rule_names

    def either(self) -> Matcher:
        parts = self._joined("or", self._both)
        return parts[0] if len(parts) == 1 else lambda path, rule: any(part(path, rule) for part in parts)

    def _both(self) -> Matcher:
        parts = self._joined("and", self._term)
        return parts[0] if len(parts) == 1 else lambda path, rule: all(part(path, rule) for part in parts)

    def _joined(self, joiner: str, parse: Callable[[], Matcher]) -> list[Matcher]:
        parts = [parse()]
        while self._take(joiner):
            parts.append(parse())
        return parts

    def _term(self) -> Matcher:
        if self._take("not"):
            negated = self._term()
            return lambda path, rule: not negated(path, rule)
        if self._take("("):
            inner = self.either()
            if not self._take(")"):
                raise ValueError("a bracket is never closed")
            return inner
        if not self.tokens or self.tokens[-1] in ("and", "or", ")"):
            raise ValueError("a word is missing")
        word = self.tokens.pop()
        # Otherwise `-k stale` would run every rule on stale-cache.md.
        if word in self._rule_names:
            return lambda path, rule: rule == word
        return lambda path, rule: word in f"{path}::{rule}".lower()

    def _take(self, token: str) -> bool:
        return self.tokens[-1:] == [token] and bool(self.tokens.pop())
