"""The code that citations refer to: its files now, and every change that led to them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain

from memlint.git.history import Change, Commit, History
from memlint.git.repository import SHALLOW_REMEDY, Repository
from memlint.git.trees import DiskTree, ObjectTree

_SHALLOW = f"this clone is shallow, so earlier removals of code are unknown; {SHALLOW_REMEDY}"


class Codebase:
    def __init__(self, repository: Repository, tree: ObjectTree, head: ObjectTree, history: History) -> None:
        """With an empty `history`, all that is known is how `tree` differs from `head`."""
        self.repository, self.tree, self.history = repository, tree, history
        self._head = head

    @cached_property
    def uncommitted(self) -> Commit:
        """How the tree differs from the last commit, as one more commit. A file on disk has "" as its blob."""
        commit = Commit("", [], 0, "", -1, False)
        before, after = self._head.ids, self.tree.ids
        differing = {path for path, _ in before.items() ^ after.items()} if before is not after else ()
        commit.changes = [Change(commit, path, before.get(path), after.get(path)) for path in sorted(differing)]
        return commit

    @cached_property
    def _uncommitted_changes(self) -> Mapping[str, Change]:
        return {change.path: change for change in self.uncommitted.changes}

    def changes(self, path: str) -> Sequence[Change]:
        """Newest first."""
        committed, last = self.history.changes.get(path, ()), self._uncommitted_changes.get(path)
        return [last, *committed] if last else committed

    @cached_property
    def gone(self) -> Sequence[str]:
        """The files that git has held and the tree has not."""
        held = dict.fromkeys(chain(self._uncommitted_changes, self.history.changes))
        return [path for path in held if path not in self.tree.ids]

    def has_seen(self, commit: Commit) -> bool:
        return commit is self.uncommitted or commit.id in self.history.commits

    def deletion(self, path: str) -> Change | None:
        """The last one. A merge only repeats a deletion, if the branch's own is there."""
        merged = None
        for change in self.changes(path):
            if change.new is None and not change.commit.is_merge:
                return change
            if change.new is None:
                merged = change
            elif merged and not change.commit.is_merge and change.old is None:
                break
        return merged

    def blob_at(self, path: str, commit: Commit) -> str | None:
        """The file's content as of that commit, taking history as one line."""
        changes = self.changes(path)
        before = next((change for change in changes if change.commit.order >= commit.order), None)
        if before:
            return self.blob_after(before)
        return changes[-1].old if changes else None

    def blob_after(self, change: Change) -> str | None:
        return self.tree.blob(change.path) if change.new == "" else change.new

    def read(self, blobs: Iterable[str | None]) -> Iterator[tuple[str, bytes]]:
        """Those that are in this clone, and not too large."""
        return self.tree.blobs.stream(filter(self.holds, filter(None, blobs)))

    def holds(self, blob: str) -> bool:
        return self.tree.blobs.holds(blob)

    @property
    def lacks_contents(self) -> bool:
        return self.tree.blobs.is_partial or bool(self.tree.blobs.missing)

    def content(self, blob: str | None) -> bytes:
        return next((data for _, data in self.read([blob])), b"")

    def read_present(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes | None]]:
        """None for a file that cannot be read."""
        tree = self.tree
        if isinstance(tree, DiskTree):
            for path in paths:
                try:
                    yield path, tree.read(path)
                except OSError:
                    yield path, None
        else:
            unread = {tree.ids[path]: path for path in paths}
            yield from ((unread.pop(blob), data) for blob, data in self.read(list(unread)))
            yield from ((path, None) for path in unread.values())

    def ignored(self, paths: Iterable[str]) -> set[str]:
        # git gives up on the whole list at a path in a submodule or behind a link.
        return self.repository.ignored(path for path in sorted(paths) if not self.beyond_sight(path))

    def beyond_sight(self, path: str) -> str | None:
        """Why the tree cannot tell whether `path` is there."""
        while path:
            if path in self.tree.submodules:
                return f"is in the submodule {path}, which is not searched"
            if path in self.tree.links:
                return f"is behind the link {path}, which is not followed"
            path = path.rpartition("/")[0]
        return None

    @property
    def blind_spot(self) -> str | None:
        return _SHALLOW if self.history.is_shallow else None


def when(commit: Commit) -> str:
    return f"in {commit}" if commit.id else "by this uncommitted change"
