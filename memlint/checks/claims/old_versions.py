"""Which old versions of files to search, when a long history has too many to read.

The choice never depends on which memories are checked, so neither does a verdict.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from heapq import nsmallest
from itertools import chain, islice
from operator import itemgetter

from memlint.checks.claims.codebase import Codebase
from memlint.checks.claims.sources import is_own_code, is_source, is_test, long_stem, stem
from memlint.git.log import Commit, FileChange

_MOST_VERSIONS, _MOST_BYTES, _LARGEST_VERSION = 2000, 12_000_000, 300_000
_MOST_LEADS = 16
_BATCH = 60
FOCUSED_COMMIT = 40

Version = tuple[FileChange, bytes]
"""A change, and the content that it replaced."""


class OldVersions:
    def __init__(self, code: Codebase, recent: Collection[Commit], memories: Collection[str]) -> None:
        self._code, self._recent, self._memories = code, recent, memories
        self.is_exhaustive, self.is_lacking = True, False

    def of_the_change(self) -> Iterator[Version]:
        """All that the change under check replaced, however much it is."""
        return self.read(c for commit in (self._code.uncommitted, *self._recent) for c in commit.changes)

    @cached_property
    def sample(self) -> Sequence[Version]:
        """What is searched for every memory: the whole of a short history. The latest first, and tests last."""
        versions: list[Version] = []
        size = 0
        for change, data in self.read(self._most_seen_first):
            if len(data) <= _LARGEST_VERSION:
                versions.append((change, data))
            size += len(data)
            if size > _MOST_BYTES:
                break
        self.is_exhaustive = size <= _MOST_BYTES and len(self._most_seen_first) < _MOST_VERSIONS
        return sorted(versions, key=lambda version: (is_test(version[0].path), version[0].commit.order))

    def leads(self, moments: Sequence[Commit | None], files: Sequence[str]) -> list[FileChange]:
        """For one memory: the files that it cites and those committed with it, as they were at those moments."""
        beside = (c.path for at in moments if at and len(at.changes) <= FOCUSED_COMMIT for c in at.changes)
        paths = (path for path in dict.fromkeys(chain(files, beside)) if is_own_code(path) and not is_test(path))
        changes = (change for path in paths for at in moments if (change := self.next_change(path, at)))
        return list(islice(dict.fromkeys(changes), _MOST_LEADS))

    def named_after(self, name: str) -> list[FileChange]:
        """The deletions of files such as `user_store.py` and `user.store.ts`, for `UserStore`. The latest first."""
        deletions = filter(None, map(self._code.deletion, self._by_stem.get(_plain(name), ())))
        return sorted(deletions, key=lambda deletion: (stem(deletion.path) != name, deletion.commit.order))[:4]

    def next_change(self, path: str, after: Commit | None) -> FileChange | None:
        """The change that replaced the version which that commit saw."""
        changes = reversed(self._code.changes(path))
        return next((c for c in changes if c.old and (after is None or c.commit.order < after.order)), None)

    def read(self, changes: Iterable[FileChange]) -> Iterator[Version]:
        wanted = (change for change in changes if change.old and is_own_code(change.path))
        while batch := {change.old: change for change in islice(wanted, _BATCH)}:
            yield from [(batch[blob], data) for blob, data in self._code.read(batch)]
            self.is_lacking |= any(is_source(c.path) and not self._code.holds(c.old or "") for c in batch.values())

    @cached_property
    def _most_seen_first(self) -> list[FileChange]:
        """First the versions that were current while most memories were written, and the last of deleted files."""
        log = self._code.log
        orders = sorted({change.commit.order for path in self._memories for change in log.changes.get(path, ())})
        newer = {commit: bisect_right(orders, commit.order) for commit in log.commits.values()}
        scored: dict[str | None, tuple[int, int, FileChange]] = {}
        for path, changes in log.changes.items():
            if changes[0].old and is_own_code(path):
                weight = (1 if is_test(path) else 8) * (1 if path in self._code.tree.ids else 4)
                weight *= 2 if is_source(path) else 1
                until = len(orders)
                for change in reversed(changes):
                    commit, _, old, new = change
                    since = newer[commit]
                    if old and not (old in scored and commit.is_merge):
                        scored[old] = -weight * (until - since + 8 * (new is None)), commit.order, change
                    until = since
        return [change for *_, change in nsmallest(_MOST_VERSIONS, scored.values(), key=itemgetter(0, 1))]

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        by_stem: dict[str, list[str]] = {}
        for path in filter(is_source, self._code.gone):
            by_stem.setdefault(_plain(long_stem(path)), []).append(path)
        return by_stem


def _plain(name: str) -> str:
    return name.lower().replace("_", "").replace("-", "").replace(".", "")
