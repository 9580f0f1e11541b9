"""A stated version of a library or a runtime, set against the manifests."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from memlint.checks.claims import cues
from memlint.checks.claims.claim import Broken, Reading, Unbroken
from memlint.checks.claims.codebase import when
from memlint.checks.claims.manifests.declaration import VERSIONED, Declaration
from memlint.checks.claims.manifests.declared import Manifests, Name
from memlint.checks.claims.manifests.names import SYNONYMS, folded, short_names
from memlint.checks.claims.mentions import Mention
from memlint.checks.claims.stated_values import Release, releases_in
from memlint.checks.claims.successors import letters_of
from memlint.memory.memory import Memory
from memlint.patterns import regex

Numbers = tuple[int, ...]

_LOWEST = regex(r"(?:^|\|\|)\s*+([\^~>=v\[ ]*+)(\d{1,9}(?>(?:\.\d{1,9})*))((?:-[A-Za-z][\w.]*+)?)")
_LONG_ACCOUNT = 600


class Versions:
    def __init__(self, manifests: Manifests) -> None:
        self._manifests = manifests

    def stated_in(self, memory: Memory) -> Iterator[tuple[Mention, Release]]:
        for release in releases_in(memory, self._may_end_in_a_name) if self._declared else ():
            if name := next((name for name in release.names if folded(name.text) in self._declared), None):
                text = memory.lines[name.line - 1][name.column : release.end]
                yield name._replace(text=text), release._replace(names=[name])

    def _may_end_in_a_name(self, text: str) -> bool:
        return "[" in text or letters_of(text).endswith(self._endings)

    @cached_property
    def _endings(self) -> tuple[str, ...]:
        return *self._declared, *SYNONYMS, "js", "v", "version"

    def test(self, reading: Reading, mention: Mention, release: Release) -> Unbroken | Broken:
        manifests, names = self._manifests, self._declared[folded(release.names[0].text)]
        present = [(path, v) for name in names for path, values in manifests.present[name].items() for v in values]
        if path := next((path for path, value in present if _agrees(release, value)), None):
            return Unbroken(f"agrees with {path}")
        former = {path: None for name in names for path in manifests.ever[name]}
        if blind_spot := manifests.unreadable(former):
            return Unbroken("may be declared", blind_spot)

        def matches(declaration: Declaration) -> bool:
            return (declaration.category, declaration.name) in names and _agrees(release, declaration.value)

        ending = manifests.ending(former, matches, release.value.removesuffix(".0").removesuffix(".0"))
        if ending is None:
            return Unbroken("is not a version that a manifest ever gave", manifests.blind_spot)
        numbered = [(path, found) for path, value in present if (found := _LOWEST.search(value))]
        path, lowest = min(numbered, key=lambda pair: pair[0] != ending.path)
        now, shown = lowest[2], lowest[2] + lowest[3]
        if self._is_corrected(reading.memory, mention, release, now):
            return Unbroken(f"is now {now}, and the memory says so")
        written = reading.authorship.line_written(mention)
        doubt, (before, after) = None, reading.wording.sentence(mention)
        if written and written.order > ending.commit.order and not manifests.held_at(written, former, matches):
            doubt = "it was not yet so when the line was written"
        elif reading.wording.is_in_code_block(mention):
            doubt = "it is in a code block, which may be a copy from the time"
        elif cues.FOR_A_CASE.search(before[-40:]):
            doubt = "the line speaks of that version as one case"
        elif cues.MOVES_TO.search(before[-40:]) or cues.A_MOVE.match(after):
            doubt = "the line speaks of a move to that version"
        elif len(reading.memory.lines[mention.line - 1]) > _LONG_ACCOUNT:
            doubt = "it is deep in a long account, which may be of its time"
        elif _numbers(release.value)[:2] == _numbers(now)[:2] and _numbers(now)[:2] != (0, 0):
            doubt = "only the last number differs"
        elif release.value == f"{_numbers(now)[0]}.0" and _numbers(now)[0] and names[0][0] != "runtime":
            doubt = "the line names the major version, which still holds"
        elif release.is_minimum and names[0][0] != "runtime" and _numbers(now) > _numbers(release.value):
            doubt = "the line gives a minimum, which that meets"
        elif _admits(reading.memory.lines[mention.line - 1], release, _numbers(now)):
            doubt = "the line gives a range, which that is in"
        # Nobody writes of an old version without saying so. A line that came after the change was copied or slow.
        fate = f"is now {shown} in {path}, changed {when(ending.commit)}"
        return Broken(mention.text, fate, ending.commit, doubt=doubt, now=shown, held=True)

    def _is_corrected(self, memory: Memory, mention: Mention, release: Release, now: str) -> bool:
        """As in "Ruff 0.4 → 0.9", or elsewhere on the line, or by a later one."""
        short = ".".join(now.split(".")[: release.value.count(".") + 1])
        if re.search(rf"(?<![\w.])v?{re.escape(short)}(?!\d)", memory.lines[mention.line - 1][release.end :][:16]):
            return True
        name = folded(release.names[0].text)
        later = (other for found, other in self.stated_in(memory) if found.line >= mention.line and found != mention)
        return any(folded(other.names[0].text) == name and other.value.startswith(short) for other in later)

    @cached_property
    def _declared(self) -> Mapping[str, Sequence[Name]]:
        """The libraries and runtimes that have a version now, by what people call them. Its own name comes first."""
        own: dict[str, list[Name]] = {}
        short: dict[str, list[Name]] = {}
        for name, by_path in self._manifests.present.items():
            values = (value for values in by_path.values() for value in values)
            if name[0] in VERSIONED and any(map(_LOWEST.search, values)):
                own.setdefault(folded(name[1]), []).append(name)
                for spoken in short_names(name[1]):
                    short.setdefault(spoken, []).append(name)
        return {spoken: sorted(names, reverse=True) for spoken, names in (short | own).items() if len(spoken) > 1}


def _agrees(release: Release, declared: str) -> bool:
    stated = _numbers(release.value.removesuffix(".0.0") if release.is_minimum else release.value)
    for operator, version, _ in _LOWEST.findall(declared):
        lowest = _numbers(version)
        if stated == (*lowest, 0, 0, 0)[: len(stated)]:
            return True
        # A range lets a later version be installed, and that may be the one which the memory gives.
        is_within = ">" in operator or stated[: len(lowest)] == lowest or _series(stated) == _series(lowest)
        if stated > lowest and is_within and not release.is_minimum and (operator.strip("v= ") or len(lowest) < 3):
            return True
    return False


def _admits(line: str, release: Release, now: Numbers) -> bool:
    """`^2.1` takes in every later 2.x."""
    stated = _numbers(release.value)
    return line.endswith("^", 0, release.column) and now > stated and _series(now) == _series(stated)


def _numbers(version: str) -> Numbers:
    return tuple(map(int, version.split(".")))


def _series(numbers: Numbers) -> Numbers:
    """The part that changes when a release breaks its users."""
    return numbers[:1] if numbers[0] else numbers[:2]
