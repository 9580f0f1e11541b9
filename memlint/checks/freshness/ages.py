"""When each memory was created, last changed and last verified."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from memlint.checks.freshness.marks import marks_of, time_key, with_other_marks
from memlint.checks.freshness.upkeep import Upkeep
from memlint.dates import from_epoch
from memlint.engine.fixtures import fixture
from memlint.engine.session import Session, per_session
from memlint.engine.snapshots import file_times
from memlint.git.log import Commit, FileChange
from memlint.git.trees import DiskTree
from memlint.memory.memory import Memory

CREATED_KEYS = ("created", "created_at")
UNKNOWN_AGE = "ages are unknown at the edge of this shallow clone; run `git fetch --unshallow` (fetch-depth: 0)"
_IGNORED_REVISIONS = ".git-blame-ignore-revs"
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
    def basis(self) -> str:
        return "file times" if self.source == _FILE_TIME else "git"


class _Ages:
    def __init__(self, session: Session) -> None:
        self._history, self._tree, self._documents = session.history, session.tree, session.documents
        self._now, self._upkeep = session.now, Upkeep(session)
        self._ignored = tuple(re.findall(r"^[ \t]*([0-9a-f]{7,64})\b", session.tree.text(_IGNORED_REVISIONS), re.M))

    def of(self, memory: Memory, verified: datetime | None) -> Age:
        path = self._target(memory.path)
        changes = self._history.changes(path)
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

    def _last_rewording(self, path: str, changes: Sequence[FileChange]) -> Commit | None:
        """The commit that gave the body its present words, upkeep aside; None if they are uncommitted."""
        blob = self._tree.blob(path)
        committed = self._history.committed_blob(path)
        if not changes or committed is None:
            return None
        if not self._same_words(committed, blob):
            if not self._upkeep.explains(self._history.uncommitted, committed, blob):
                return None
            blob = committed
        found = changes[0].commit
        if len(changes) == 1 and changes[0].old is None:
            return found
        for change in changes:
            if not self._same_words(change.new, blob):
                continue  # another branch's version
            if change.old and change.new and self._is_upkeep(change.commit, change.old, change.new):
                blob = change.old
            else:
                found = change.commit
                # A merge or a restore repeats older work, so the real commit may be further back.
                if change.old and not found.is_merge:
                    break
        return found

    def _is_upkeep(self, commit: Commit, old: str, new: str) -> bool:
        return commit.id.startswith(self._ignored) or self._upkeep.explains(commit, old, new)

    def _same_words(self, one: str | None, other: str) -> bool:
        if one is None or one == other:
            return one == other
        return self._documents.of(one).has_same_words(self._documents.of(other))


def _file_age(memory: Memory, tree: DiskTree, verified: datetime | None, now: datetime) -> Age:
    """Outside git, the file's own time is all there is."""
    file = tree.root / memory.path
    if memory.path in tree.not_on_disk:
        return _age(memory, now, now, verified, None, "proposed text", now)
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


def _with_kept_time(memory: Memory, found: Age, session: Session) -> Age:
    """A restore or a first commit makes old text look new, but a snapshot knows the time that its file had."""
    times = file_times(session.checked)
    kept = times.get(session.tree.blob(memory.path)) if times else None
    if kept is None or found.modified is None or (found.modified - from_epoch(kept)).days < 1:
        return found
    if any(change.old for change in session.history.changes(memory.path)):
        return found
    return _age(memory, from_epoch(kept), from_epoch(kept), found.verified, None, _FILE_TIME, session.now)


@per_session
def _ages(session: Session) -> _Ages:
    return _Ages(session)


def _with_other_ages(session: Session) -> Iterable[str]:
    is_all = session.change is not None and _IGNORED_REVISIONS in session.change.edits
    return session.store_of if is_all else with_other_marks(session)


@fixture(replaceable=True, reach=_with_other_ages, slow=True)
def age(memory: Memory, _session: Session) -> Age:
    verified, tree = marks_of(memory, _session).verified, _session.tree
    if _session.target.repository is None and isinstance(tree, DiskTree):
        return _with_kept_time(memory, _file_age(memory, tree, verified, _session.now), _session)
    return _with_kept_time(memory, _ages(_session).of(memory, verified), _session)
