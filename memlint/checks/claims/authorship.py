"""When a citation was written, set against the code's history."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, takewhile
from operator import itemgetter
from typing import NamedTuple

from memlint.checks.claims.codebase import Codebase
from memlint.checks.claims.mentions import Mention
from memlint.dates import parse_time
from memlint.engine.session import Session, per_session
from memlint.git.log import Commit
from memlint.memory.memory import Memory


class Version(NamedTuple):
    commit: Commit | None
    """The code's commit when the memory had this text. None if that is earlier than anything known."""
    lines: Mapping[str, int]
    """How many more times it has each line than the version before. Lines that did not change are left out."""


class Authorship:
    """The past of one memory's lines."""

    def __init__(self, memory: Memory, versions: Sequence[Version]) -> None:
        """Versions come oldest first, and end with the checked text."""
        self._memory, self._versions = memory, versions
        self._counts: dict[str, list[tuple[Version, int]]] = {}

    def first_cited(self, mention: Mention) -> Commit | None:
        return next(version.commit for version, count in self._occurrences(mention) if count)

    def cited_since(self, mention: Mention) -> Commit | None:
        """When these very words last came into the memory. `a.py:4` is not in `a.py:49`."""
        whole = re.compile(rf"{re.escape(mention.text)}(?!\w)")
        *earlier, checked = self._totals(mention, lambda line: bool(whole.search(line)))
        return [checked, *takewhile(itemgetter(1), earlier[::-1])][-1][0].commit

    def line_written(self, mention: Mention) -> Commit | None:
        return self._line_commits[self._memory.lines[mention.line - 1].strip()]

    def written_since(self, mention: Mention, removal: Commit) -> str | None:
        """Why the author may have known that the target was gone. Rewording an older line later does not show that."""
        written = self.line_written(mention)
        if written is None or written.order > removal.order or self._is_dated_before(removal, written):
            return None
        counts = self._occurrences(mention)
        earlier = [count for version, count in counts if version.commit is None or version.commit.order > removal.order]
        is_reworded = bool(earlier) and earlier[-1] >= counts[-1][1]
        if written is removal:
            return "the same change wrote the line"
        return None if is_reworded else "the line was written after that"

    def _is_dated_before(self, removal: Commit, written: Commit) -> bool:
        """A memory may be committed days after it was written. Its header's time counts for its first text alone."""
        stated = self._memory.meta.get("updated_at") or self._memory.meta.get("updated")
        if not (removal.id and written is self._versions[0].commit and isinstance(stated, str) and ":" in stated):
            return False
        try:
            return parse_time(stated) < removal.time
        except ValueError:
            return False

    def _occurrences(self, mention: Mention) -> list[tuple[Version, int]]:
        if mention.text not in self._counts:
            self._counts[mention.text] = self._totals(mention, lambda line: line.count(mention.text))
        return self._counts[mention.text]

    def _totals(self, mention: Mention, count: Callable[[str], int]) -> list[tuple[Version, int]]:
        """For each version, the sum of `count` over its lines that hold the mention."""
        steps = (
            sum(count(line) * more for line, more in version.lines.items() if mention.text in line)
            for version in self._versions
        )
        return list(zip(self._versions, accumulate(steps), strict=True))

    @cached_property
    def _line_commits(self) -> dict[str, Commit | None]:
        return {line.strip(): version.commit for version in self._versions[::-1] for line in version.lines}


def authorship_of(memory: Memory, session: Session, code: Codebase) -> Authorship:
    known = _known(session)
    if memory not in known:
        known[memory] = Authorship(memory, list(_versions(_texts(memory, session, code))))
    return known[memory]


@per_session
def _known(session: Session) -> dict[Memory, Authorship]:
    return {}


def _versions(texts: Iterable[tuple[Commit | None, str]]) -> Iterator[Version]:
    before = Counter[str]()
    for commit, text in texts:
        after = Counter(text.split("\n"))
        yield Version(commit, {line: after[line] - before[line] for line, _ in after.items() ^ before.items()})
        before = after


def _texts(memory: Memory, session: Session, code: Codebase) -> Iterator[tuple[Commit | None, str]]:
    if session.target.repository is None:
        yield None, memory.text
        return
    is_apart = session.target.code is not None
    changes = [(change.commit, change.new) for change in session.history.changes(memory.path) if change.new]
    changes = [(commit, blob) for commit, blob in reversed(changes) if is_apart or code.holds(blob)]
    for (commit, _), document in zip(changes, session.documents.stream([blob for _, blob in changes]), strict=True):
        yield _in_the_code(commit, code, is_apart), document.text
    yield code.uncommitted, memory.text


def moments_of(memory: Memory, session: Session, code: Codebase) -> list[Commit | None]:
    """The code's commits when the memory was begun, and when it was last changed."""
    changes = session.history.changes(memory.path) if session.target.repository else ()
    is_apart = session.target.code is not None
    return [_in_the_code(change.commit, code, is_apart) for change in (*changes[-1:], *changes[:-1][:1])] or [None]


def _in_the_code(commit: Commit, code: Codebase, is_apart: bool) -> Commit | None:
    """The code's commit at the time of a memory's. A first commit may hold memories of any age."""
    if commit.is_edge or (is_apart and not commit.parents):
        return None
    if not is_apart:
        return commit
    line = code.log.first_parents
    index = bisect_left(line, True, key=lambda made: made.timestamp < commit.timestamp)
    return line[index] if index < len(line) else None
