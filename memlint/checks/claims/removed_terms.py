"""From an old version that held a name or a literal to the change that took it out."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from memlint.checks.claims.codebase import Codebase
from memlint.checks.claims.comments import without_comments
from memlint.checks.claims.definitions import definition, successor
from memlint.checks.claims.old_versions import FOCUSED_COMMIT, OldVersions
from memlint.checks.claims.sources import is_own_code, stem
from memlint.checks.claims.terms import holds
from memlint.git.log import FileChange

_Test = Callable[[str, str | None], bool]
"""Of a path and one of its blobs."""


class TermRemoval(NamedTuple):
    change: FileChange
    renamed_to: str | None = None


class TermRemovals:
    def __init__(self, code: Codebase, versions: OldVersions) -> None:
        self._code, self._versions = code, versions
        self._content = lru_cache(256)(code.content)
        self._bare = lru_cache(64)(lambda path, blob: without_comments(path, self._content(blob)))

    def of_definition(self, name: bytes, since: FileChange) -> TermRemoval | None:
        last = self._follow(since, lambda path, blob: definition(self._content(blob), name) is not None)
        if last is None:
            return None
        new = self._content(self._code.blob_after(last))
        return TermRemoval(last, successor(self._content(last.old), new, name) if new else None)

    def of_literal(self, term: bytes, since: FileChange) -> TermRemoval | None:
        last = self._follow(
            since, lambda path, blob: term in self._content(blob) and holds(self._bare(path, blob), term)
        )
        return TermRemoval(last) if last else None

    def _follow(self, change: FileChange, has_it: _Test) -> FileChange | None:
        """From a change that replaced a version which had it to the one that left none, through any moves."""
        while last := self._last_holder(change, has_it):
            moved = self._moved(last, has_it)
            if moved is None:
                return last
            change = moved
        return None

    def _last_holder(self, since: FileChange, has_it: _Test) -> FileChange | None:
        """The change to that file, this one or a later, after which it no longer had it."""
        later = [c for c in self._code.changes(since.path) if c.commit.order <= since.commit.order and c.old][::-1]
        own = [change for change in later if not change.commit.is_merge]
        if since.commit.is_merge:
            # A merge repeats the removal that a branch made.
            own = [c for c in self._code.changes(since.path) if c.old == since.old and not c.commit.is_merge][:1] + own
        for changes in (own, later):
            index = bisect_left(changes, True, key=lambda c: not has_it(c.path, self._code.blob_after(c)))
            if index < len(changes) and has_it(since.path, changes[index].old):
                after = changes[index].new
                return changes[index] if not after or self._code.holds(after) else None
        return None

    def _moved(self, removal: FileChange, has_it: _Test) -> FileChange | None:
        """If the commit put it in another file, that file's next change."""
        others = [c for c in removal.commit.changes if c.new and c.path != removal.path]
        if len(others) > FOCUSED_COMMIT:
            others = [c for c in others if c.new == removal.old or stem(c.path) == stem(removal.path)]
        sources = (change for change in others[:FOCUSED_COMMIT] if is_own_code(change.path))
        later = ((c, self._versions.next_change(c.path, removal.commit)) for c in sources)
        return next((change for holder, change in later if change and has_it(holder.path, holder.new)), None)
