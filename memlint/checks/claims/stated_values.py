"""The values that a memory states: `MAX_ROWS = 8`, `retries: 3`, "Ruff 0.4"."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from memlint.checks.claims.mentions import PROSE_WIDTH, Mention, lines_with
from memlint.memory.memory import Memory
from memlint.patterns import regex

NUMBER = r"-?\d(?>(?:\d|_(?=\d)|,(?=\d{3}\b))*)(?:\.\d++)?"
_VALUE = rf"""{NUMBER}(?![\w%/:-]|\.\w| ?[*+/x~\u2013-] ?\d)|"[^"\n`]{{1,80}}"|'[^'\n`]{{1,80}}'|(?i:true|false)\b"""
_SETTING = regex(
    r"(?<![\w$-])(?P<name>[A-Za-z_][\w-]*+)(?:"
    r"""["'`*]{0,3}(?:: [\w\[\]]{1,12}(?= =))? ?(?:=|:|\|) ?|`(?: is| of|,? default:?|(?= \())? ?\(?(?:default:? |=)?"""
    rf""")[`*]{{0,3}}(?P<value>{_VALUE})""",
    re.ASCII,
)
_BEFORE_A_VALUE = r"""(?: is| of)? ?\(?(?:default:? )?[`*]{0,3}(?:-?\d|["']|[Tt]rue|[Ff]alse)"""
# Apart, each starts with plain text, which is many times quicker to search for.
_MAY_HOLD_A_SETTING = [regex(re.escape(sign) + _BEFORE_A_VALUE) for sign in "=:|`"]
_VERSION = regex(
    r"[ @=>^~v(`](?P<version>\d{1,4}(?:\.\d{1,4}){0,3})(?>(?P<open>\.[x*])*)(?P<plus>\+)?(?![\w%/]|[.,:-]\d)", re.ASCII
)
_MAY_HOLD_A_VERSION = regex(r"[0-9](?<=[ @=>^~v(`].)")
_NAME_BEFORE = regex(
    r"(?<![\w@./:-])(?P<name>(?:[\w.]{1,20} ){0,2}[@.]?[A-Za-z][\w./:-]{0,80}?)(?:\[[\w,]+\])?"
    r"""[`*"]{0,3}(?::[`*]{0,2}| \|| -)?(?: ?\(| )?[`*"]{0,3}"""
    r"""(?:[Vv]ersion:? )?(?P<operator>@?[v^~]|@|[>=~]= ?|\u2265 ?)?$""",
    re.ASCII,
)


class StatedValue(NamedTuple):
    name: str
    value: str
    column: int
    """That of the value."""


class Release(NamedTuple):
    """A version, with the words before it that may name what has it: the longest first."""

    names: list[Mention]
    value: str
    column: int
    is_minimum: bool
    end: int


@lru_cache(4096)
def settings_in(memory: Memory) -> Sequence[tuple[Mention, StatedValue]]:
    return tuple(_settings(memory))


def _settings(memory: Memory) -> Iterator[tuple[Mention, StatedValue]]:
    for number, line in lines_with(memory.text, *_MAY_HOLD_A_SETTING):
        for match in _SETTING.finditer(line[:PROSE_WIDTH]) if number >= memory.body_line else ():
            name = match["name"]
            is_compound = "_" in name.strip("_") or not (name.islower() or name.istitle() or name.isupper())
            is_code = name.isupper() or line.count("`", 0, match.start()) % 2 == 1
            if len(name) > 3 and ((is_compound and "-" not in name) or is_code):
                yield Mention(match[0], number, match.start()), StatedValue(name, match["value"], match.start("value"))


def releases_in(memory: Memory, may_end_in_a_name: Callable[[str], bool] = bool) -> Iterator[Release]:
    """Names are slow to pick out, so `may_end_in_a_name` is first asked of what stands before each version."""
    for number, line in lines_with(memory.text, _MAY_HOLD_A_VERSION):
        for match in _VERSION.finditer(line, 0, PROSE_WIDTH) if number >= memory.body_line else ():
            start = match.start("version")
            if _is_a_count(match) or not may_end_in_a_name(line[max(0, start - 80) : start]):
                continue
            if before := _NAME_BEFORE.search(line, max(0, start - 80), start):
                words = re.finditer(r"\S+", before["name"])
                names = [Mention(before["name"][w.start() :], number, before.start() + w.start()) for w in words]
                is_minimum = bool(match["plus"]) or (before["operator"] or "").startswith((">", "\u2265"))
                yield Release(names, match["version"], start, is_minimum, match.end())


def _is_a_count(match: re.Match[str]) -> bool:
    """A whole number after a plain word, or the number of a list item."""
    word = match.string[max(0, match.start() - 30) : match.start()].rpartition(" ")[2]
    is_bare = match[0][0] == " " and match[0][1:].isdigit()
    return is_bare and (not word or (word.isalpha() and word.islower()))


def without_values(line: str) -> str:
    """The line, less what a fix may swap: the value of a name in code, and a version that follows a name."""

    def setting(match: re.Match[str]) -> str:
        is_code = "_" in match["name"] or line.count("`", 0, match.start()) % 2 == 1
        return match[0].removesuffix(match["value"]) if is_code else match[0]

    def release(match: re.Match[str]) -> str:
        start = match.start("version")
        is_named = "." in match["version"] and _NAME_BEFORE.search(match.string, max(0, start - 80), start)
        return "" if is_named else match[0]

    return _VERSION.sub(release, _SETTING.sub(setting, line)) if len(line) <= PROSE_WIDTH else line
