"""Snapshots as samples: a folder's whole history, or what happened between a repository's commits."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property

from memlint.checks.loss.samples import Step, is_watched, redo, steps_of, watched_files
from memlint.checks.loss.unguarded import filtered_files
from memlint.engine.session import Session, per_session
from memlint.engine.snapshots import may_use_snapshots, prefix_in, repository_for
from memlint.git.log import Commit, CommitLog
from memlint.git.other_tips import log_of_other_refs
from memlint.git.repository import Repository
from memlint.git.trees import Edits, edits_between, files_on_disk
from memlint.model import Store
from memlint.records.snapshot_repository import SnapshotRepository, head_of

_Versions = Mapping[str, str | None]
"""By path. None for a file that went."""


class Snapshot(Commit):
    def __str__(self) -> str:
        return f"snapshot {super().__str__()}"


class SnapshotSteps:
    def __init__(self, session: Session, repository: SnapshotRepository, log: CommitLog) -> None:
        self._session, self._git = session, session.target.repository
        self._committed = {c.new for changes in session.log.changes.values() for c in changes}
        self.paths = set(filter(is_watched, log.changes))
        """All that any snapshot has held."""
        self.newest = log.first_parents[0].timestamp
        self._ignored = self._ignored_files()
        self.files = watched_files(session.tree) | self._ignored
        """What the last step ends in."""
        # Each version joins the session's own, under the id that its repository would give it.
        unknown = {c.new for p in self.paths for c in log.changes[p] if c.new} - self._committed
        at_hand = unknown.intersection(self.files.values())
        loaded = repository.vault.blobs.stream(unknown - at_hand)
        ids = {blob: session.documents.blobs.add(data) for blob, data in loaded}
        self.own_blobs = {*ids.values(), *at_hand} - self._committed
        """The versions that no commit holds."""
        self._snapshots = [
            (commit, {c.path: c.new and ids.get(c.new, c.new) for c in commit.changes if c.path in self.paths})
            for commit in reversed(log.first_parents)
        ]

    def _ignored_files(self) -> dict[str, str]:
        """One that git once tracked is lost to every other clone, so it does not count."""
        tree, root = self._session.tree, self._session.target.root
        absent = (p for p in self.paths if p not in tree and p not in self._session.log.changes)
        on_disk = [path for path in absent if os.path.isfile(root / path)] if self._git else []
        return watched_files(files_on_disk(tree.blobs, root, on_disk))

    @cached_property
    def ignored_stores(self) -> list[Store]:
        """Those with files that git ignores, which a check of the repository does not see."""
        if not self._ignored:
            return []
        tree = self._session.tree
        with_ignored = tree.with_files({path: tree.blobs.read(blob) for path, blob in self._ignored.items()})
        stores = self._session.discovery.stores(with_ignored)
        return [store for store in stores if not self._ignored.keys().isdisjoint(store.files)]

    @cached_property
    def last_versions(self) -> dict[str, str]:
        """On any branch."""
        return {path: blob for _, versions in self._snapshots for path, blob in versions.items() if blob}

    @cached_property
    def steps(self) -> list[Step]:
        """Oldest first, ending in the files on disk."""
        state: dict[str, str] = {}
        steps = []
        for step, versions in self._between_commits(self._git) if self._git else self._alone():
            edits = {path: (state.get(path), blob) for path, blob in versions.items() if state.get(path) != blob}
            # What git has seen in full is told of its commit.
            if self._git and isinstance(step.commit, Snapshot) and not self._has_news(edits):
                continue
            steps.append(Step(step.commit, edits, step.is_arrival))
            redo(state, edits)
        return [step for step in (*steps, Step(None, edits_between(state, self.files))) if step.edits]

    def _has_news(self, edits: Edits) -> bool:
        return any(blob in self.own_blobs for edit in edits.values() for blob in edit)

    def _alone(self) -> Iterator[tuple[Step, _Versions]]:
        return ((_step_for(commit, commit.order), versions) for commit, versions in self._snapshots)

    def _between_commits(self, git: Repository) -> Iterator[tuple[Step, _Versions]]:
        """Each snapshot follows the commit that was checked out when it was taken."""
        line = self._session.log.first_parents[::-1]
        commits: defaultdict[Commit | None, list[Step]] = defaultdict(list)
        for step in steps_of(self._session.log):
            commits[step.commit].append(step)
        snapshots = self._by_position(git, line)
        for position, commit in enumerate((None, *line)):
            yield from ((step, {path: new for path, (_, new) in step.edits.items()}) for step in commits[commit])
            for snapshot, versions in snapshots.get(position, ()):
                yield _step_for(snapshot, commit.order if commit else len(self._session.log.commits)), versions

    def _by_position(self, git: Repository, line: Sequence[Commit]) -> dict[int, list[tuple[Commit, _Versions]]]:
        """One that was taken on another branch speaks only for the files that git has never tracked."""
        positions = {name: position for position, name in enumerate((None, *(commit.id for commit in line)))}
        elsewhere, filtered = log_of_other_refs(git), filtered_files(self._session, self.paths)
        found: dict[int, list[tuple[Commit, _Versions]]] = {}
        pending: dict[str, str | None] = {}
        position = 0
        for snapshot, versions in self._snapshots:
            pending |= versions
            is_here = positions.get(head_of(snapshot.subject), -1) >= position
            position = positions[head_of(snapshot.subject)] if is_here else position
            due = [p for p in pending if is_here or (p not in self._session.log.changes and p not in elsewhere.changes)]
            taken = {path: pending.pop(path) for path in due}
            found.setdefault(position, []).append((snapshot, _kept_nowhere(taken, snapshot, elsewhere, filtered)))
        return found


def _kept_nowhere(versions: _Versions, snapshot: Commit, elsewhere: CommitLog, filtered: Collection[str]) -> _Versions:
    """Work that went on to another branch or a stash is not lost. What git encrypts cannot be compared."""
    return {
        path: blob
        for path, blob in versions.items()
        if path not in filtered
        and not any(c.new == blob or c.commit.timestamp > snapshot.timestamp for c in elsewhere.changes.get(path, ()))
    }


def _step_for(commit: Commit, order: int) -> Step:
    return Step(Snapshot(commit.id, [], commit.timestamp, "(snapshot)", order, False), {})


@per_session
def snapshot_steps(session: Session) -> SnapshotSteps | None:
    """None where there are no snapshots of these memories, or where a check must not depend on them."""
    repository = repository_for(session)
    is_left_out = session.checked.at_base or session.request.without_history or not may_use_snapshots(session)
    if is_left_out or not repository.snapshots.exists:
        return None
    with repository.explaining():
        log = repository.vault.log(prefix_in(repository, session.target.root))
    return SnapshotSteps(session, repository, log) if log.changes else None
