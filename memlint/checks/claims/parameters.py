"""The parameters that a memory gives a function, and the items between any pair of brackets."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from memlint.checks.claims.definitions import definition
from memlint.checks.claims.mentions import Mention, is_distinctive, lines_with
from memlint.engine.execution import BLOCK
from memlint.memory.memory import Memory
from memlint.patterns import regex

OPENS_PARAMETERS = r"(?: = (?:async )?|<[^<>()\n]{1,40}>)?\("
_FUNCTION = regex(rf"\b([A-Za-z_]\w{{7,}}+){OPENS_PARAMETERS}(?!\))", re.ASCII)
_MAY_HOLD_A_FUNCTION = regex(r"\((?:(?<=[\w>]\()|(?<== \()|(?<=async \())(?!\))")
_HAS_A_PARAMETER = regex(r"\((?:[\w&*]|$)")
_TOKEN = regex(r""""(?>(?:[^"\\\n]|\\.)*)"|'(?>(?:[^'\\\n,]|\\.)*)'|[-=]>|(?<=\w)<|[()\[\]{},>]""")
_NO_PARAMETER = regex(r"(?:&(?:mut )?)?self|cls|[*/]")
_LONGEST_LIST = 20_000
_MOST_LINES = 15


def items(text: str, start: int) -> list[str] | None:
    """What commas part, from just after an opening bracket to the closing one. None if there is no such end."""
    found, depth, angles = [], 0, 0
    for token in _TOKEN.finditer(text, start, start + _LONGEST_LIST):
        mark = token[0]
        depth += (mark in "([{") - (mark in ")]}")
        angles = max(0, angles + (mark == "<") - (mark == ">"))
        if depth < 0 or (mark == "," and not depth and not angles):
            found.append(" ".join(text[start : token.start()].split()))
            start = token.end()
        if depth < 0:
            return list(filter(None, found))
    return None


def parameters(text: str, start: int) -> list[str] | None:
    found = items(text, start)
    return found and [item for item in found if not _NO_PARAMETER.fullmatch(item)]


@lru_cache(BLOCK)
def signatures_in(memory: Memory) -> list[tuple[Mention, list[str]]]:
    """A definition in a code block, or a code span that opens with `name(a, b)`."""
    return list(_signatures(memory))


def _signatures(memory: Memory) -> Iterator[tuple[Mention, list[str]]]:
    for number, line in lines_with(memory.text, _MAY_HOLD_A_FUNCTION):
        for match in _FUNCTION.finditer(line, 0, 1000) if _HAS_A_PARAMETER.search(line) else ():
            if not is_distinctive(match[1]):
                continue
            text = "\n".join(memory.lines[number - 1 : number + _MOST_LINES])
            is_a_span = line.endswith("`", 0, match.start()) and line.count("`", 0, match.start()) % 2 == 1
            if not is_a_span and definition(text.encode(), match[1].encode()) != line.rstrip():
                continue
            stated = parameters(text, match.end())
            if stated and not any("..." in item or "…" in item for item in stated):
                yield Mention(match[1], number, match.start()), stated
