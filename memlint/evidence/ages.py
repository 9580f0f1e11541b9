"""When each memory was created, last changed and last verified."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from memlint.dates import from_epoch
from memlint.evidence.lineage import Lineage
from memlint.evidence.marks import time_key
from memlint.git.history import Change, Commit, History
from memlint.git.trees import DiskTree, ObjectTree
from memlint.memory.documents import Documents
from memlint.memory.layouts import text_of
from memlint.model import Memory

CREATED_KEYS = ("created", "created_at")
UNKNOWN_AGE = "ages are unknown at the edge of this shallow clone; run `git fetch --unshallow` (fetch-depth: 0)"
_FILE_TIME = "the file's time"
MODIFIED_KEYS = ("modified", "updated", "modified_at", "updated_at")


@dataclass(frozen=True)
class Age:
    """A memory's dates in UTC, none later than now. A shallow clone leaves some unknown."""

    created: datetime | None
    modified: datetime | None
    verified: datetime | None
    commit: str | None
    """The commit that gave `modified`, if one did."""
    source: str
    """Where `modified` came from, or why it is unknown, in words."""

    @property
    def witness(self) -> str:
        return "file times" if self.source == _FILE_TIME else "git"


class Ages:
    def __init__(
        self, history: History, lineage: Lineage, tree: ObjectTree, documents: Documents, now: datetime
    ) -> None:
        self._history, self._lineage, self._tree, self._documents = history, lineage, tree, documents
        self._now = now
        revisions = re.findall(r"^[ \t]*([0-9a-f]{7,64})\b", text_of(tree, ".git-blame-ignore-revs"), re.M)
        self._ignored = tuple(revisions)

    def preload(self, paths: Iterable[str]) -> None:
        """Most memories need one earlier version at most; fetch those in one batch."""
        newest = (changes[0] for path in paths if (changes := self._history.changes.get(path)))
        self._documents.preload(change.old for change in newest if change.old)

    def of(self, memory: Memory, verified: datetime | None) -> Age:
        path = self._target(memory.path)
        changes = self._lineage.changes(path)
        first = changes[-1].commit if changes else None
        commit = self._last_rewording(path, changes)
        created = self._now if first is None else None if first.is_edge else first.time
        if commit is None:
            modified, source = self._now, "uncommitted"
        elif commit.is_edge:
            return _age(memory, None, None, verified, None, UNKNOWN_AGE, self._now)
        else:
            modified, source = commit.time, f"commit {commit.id[:7]}"
        stated = time_key(memory, *MODIFIED_KEYS) if commit is first else None
        if stated and stated < modified:
            return _age(memory, created, stated, verified, None, "its front matter", self._now)
        return _age(memory, created, modified, verified, commit.id if commit else None, source, self._now)

    def _target(self, path: str) -> str:
        try:
            return self._tree.follow(path)
        except OSError:
            return path

    def _last_rewording(self, path: str, changes: Sequence[Change]) -> Commit | None:
        """The commit that gave the body its present words; None if they are uncommitted."""
        blob = self._tree.blob(path)
        if not changes or not self._same_words(self._lineage.committed_blob(path), blob):
            return None
        found = changes[0].commit
        if len(changes) == 1 and changes[0].old is None:
            return found
        for change in changes:
            if not self._same_words(change.new, blob):
                continue  # another branch's version
            if change.old and change.commit.id.startswith(self._ignored):
                blob = change.old
            elif not self._same_words(change.old, blob):
                found = change.commit
                # A merge or a restore repeats older work, so the real commit may be further back.
                if change.old and not found.is_merge:
                    break
        return found

    def _same_words(self, one: str | None, other: str) -> bool:
        if one is None or one == other:
            return one == other
        return self._documents.of(one).has_same_words(self._documents.of(other))


def uncommitted_age(memory: Memory, verified: datetime | None, now: datetime) -> Age:
    """For words that no commit holds yet, without reading history to learn when the file began."""
    return _age(memory, None, now, verified, None, "uncommitted", now)


def file_age(memory: Memory, tree: DiskTree, verified: datetime | None, now: datetime) -> Age:
    """Outside git, the file's own time is all there is."""
    file = tree.root / memory.path
    modified = from_epoch(file.stat().st_mtime if file.exists() else file.lstat().st_mtime)
    return _age(memory, modified, modified, verified, None, _FILE_TIME, now)


def _age(
    memory: Memory,
    created: datetime | None,
    modified: datetime | None,
    verified: datetime | None,
    commit: str | None,
    source: str,
    now: datetime,
) -> Age:
    stated = time_key(memory, *CREATED_KEYS)
    if stated or created:
        created = min(filter(None, (created, stated, modified, now)))
    return Age(created, modified and min(modified, now), verified and min(verified, now), commit, source)
