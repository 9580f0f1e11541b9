"""When a citation was written, set against the code's history."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from memlint.evidence.drift.mentions import Mention
from memlint.git.history import Commit
from memlint.model import Memory

WRITTEN_AFTER = "the line was written after that"
WRITTEN_WITH = "the same change wrote the line"


class Version(NamedTuple):
    commit: Commit | None
    """The code's commit when the memory had this text. None if that is earlier than anything known."""
    text: str


class Authorship:
    def __init__(self, versions_of: Callable[[Memory], Sequence[Version]]) -> None:
        """Versions come oldest first, and end with the checked text."""
        self._versions_of = versions_of
        self._last: tuple[Memory | None, Sequence[Version]] = None, ()

    def _versions(self, memory: Memory) -> Sequence[Version]:
        if self._last[0] is not memory:
            self._last = memory, self._versions_of(memory)
        return self._last[1]

    def first_cited(self, memory: Memory, mention: Mention) -> Commit | None:
        return next(version.commit for version in self._versions(memory) if mention.text in version.text)

    def line_written(self, memory: Memory, mention: Mention) -> Commit | None:
        line = memory.lines[mention.line - 1].strip()
        return next(version.commit for version in self._versions(memory) if line in version.text)

    def hindsight(self, memory: Memory, mention: Mention, removal: Commit) -> str | None:
        """Why the author must have known that the target was gone."""
        written = self.line_written(memory, mention)
        if written is None or written.order > removal.order:
            return None
        earlier = [v.text for v in self._versions(memory) if v.commit is None or v.commit.order > removal.order]
        is_reworded = bool(earlier) and earlier[-1].count(mention.text) >= memory.text.count(mention.text)
        if written is removal:
            return None if is_reworded and not removal.id else WRITTEN_WITH
        return None if is_reworded else WRITTEN_AFTER
