"""When a citation was written, set against the code's history."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

from memlint.evidence.drift.mentions import Mention
from memlint.git.history import Commit
from memlint.model import Memory


class Version(NamedTuple):
    commit: Commit | None
    """The code's commit when the memory had this text. None if that is earlier than anything known."""
    text: str


class Authorship:
    """The past of one memory's lines."""

    def __init__(self, memory: Memory, versions: Sequence[Version]) -> None:
        """Versions come oldest first, and end with the checked text."""
        self._memory, self._versions = memory, versions
        self._counts: dict[str, list[int]] = {}

    def first_cited(self, mention: Mention) -> Commit | None:
        return next(version.commit for version, count in self._occurrences(mention) if count)

    def line_written(self, mention: Mention) -> Commit | None:
        return self._line_commits[self._memory.lines[mention.line - 1].strip()]

    def hindsight(self, mention: Mention, removal: Commit) -> str | None:
        """Why the author may have known that the target was gone. Rewording an older line does not show that."""
        written = self.line_written(mention)
        if written is None or written.order > removal.order:
            return None
        counts = self._occurrences(mention)
        earlier = [count for version, count in counts if version.commit is None or version.commit.order > removal.order]
        is_reworded = bool(earlier) and earlier[-1] >= counts[-1][1]
        if written is removal:
            return None if is_reworded and not removal.id else "the same change wrote the line"
        return None if is_reworded else "the line was written after that"

    def _occurrences(self, mention: Mention) -> list[tuple[Version, int]]:
        if mention.text not in self._counts:
            self._counts[mention.text] = [version.text.count(mention.text) for version in self._versions]
        return list(zip(self._versions, self._counts[mention.text], strict=True))

    @cached_property
    def _line_commits(self) -> dict[str, Commit | None]:
        return {line.strip(): version.commit for version in self._versions[::-1] for line in version.text.split("\n")}


AuthorshipOf = Callable[[Memory], Authorship]
