"""The commits that lead to a tree, and each file's past, followed through renames."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from operator import attrgetter

from memlint.engine.renames import Renames
from memlint.git.log import Commit, CommitLog, FileChange
from memlint.git.trees import ObjectTree, edits_between
from memlint.memory.documents import Documents


class History:
    """The `history` fixture."""

    def __init__(
        self, log: CommitLog, tree: ObjectTree, head: ObjectTree, documents: Documents, later: History | None = None
    ) -> None:
        """`later` is that of another tree in the repository, with which it shares what each commit renamed."""
        self.log, self._tree, self._head, self._documents = log, tree, head, documents
        self._renames: dict[Commit, Renames] = later._renames if later else {}
        self._no_renames = Renames({}, documents)
        self._changes: dict[str, list[FileChange]] = {}

    @property
    def commits(self) -> Sequence[Commit]:
        """Newest first."""
        return list(self.log.commits.values())

    @property
    def is_shallow(self) -> bool:
        return self.log.is_shallow

    def read(self, version: str) -> bytes:
        """The content that a change's `old` or `new` names. An OSError says why it is not to be had."""
        return self._documents.blobs.read(version)

    @cached_property
    def uncommitted(self) -> Commit:
        """How the tree differs from the last commit, as one more commit. A file on disk has "" as its blob."""
        commit = Commit("", [], 0, "", -1, False)
        edits = edits_between(self._head.ids, self._tree.ids) if self._head is not self._tree else {}
        commit.changes = [FileChange(commit, path, *edits[path]) for path in sorted(edits)]
        return commit

    def committed_name(self, path: str) -> str | None:
        """The path in the last commit of a file in the checked tree; None if it is new."""
        return path if path in self._head else self.renames(self.uncommitted).old_name(path)

    def committed_blob(self, path: str) -> str | None:
        return self._head.ids.get(self.committed_name(path) or "")

    def changes(self, path: str) -> Sequence[FileChange]:
        """The commits that touched it, newest first. A rename is a change from the old name's content."""
        if path not in self._tree:
            return self.log.changes.get(path, ())
        if path not in self._changes:
            found = self._changes[path] = []
            name, after = self.committed_name(path), -1
            while name is not None:
                name, after = self._under_one_name(name, after, found)
        return self._changes[path]

    def names(self, path: str) -> set[str]:
        """Every name that it has had."""
        return {path, *(change.path for change in self.changes(path))}

    def _under_one_name(self, name: str, after: int, found: list[FileChange]) -> tuple[str | None, int]:
        """Adds the changes under this name to `found`. Returns the earlier name, and the commit order to resume at."""
        merged_in: tuple[str | None, int] = (None, 0)
        for change in self.log.changes.get(name, ()):
            commit = change.commit
            if commit.order <= after or change.new is None:
                continue
            source = None if change.old else self.renames(commit).old_name(name)
            if source is None:
                found.append(change)
            else:
                found.append(
                    change._replace(old=next(c.old for c in reversed(self.log.changes[source]) if c.commit is commit))
                )
            if commit.is_merge and not change.old:
                merged_in = source, commit.order  # the other side probably holds the real first commit
            elif source:
                # Another branch may have edited it under the old name since.
                return source, merged_in[1] if merged_in[0] else commit.order
            elif not change.old and not self._was_restored(change):
                return None, 0
        return merged_in

    def _was_restored(self, added: FileChange) -> bool:
        older = (c for c in self.log.changes[added.path] if c.commit.order > added.commit.order)
        return any(change.new is None and change.old == added.new for change in older)

    def renames(self, commit: Commit) -> Renames:
        if commit not in self._renames:
            # Without a deletion there is no rename, and files on disk need not be read for their ids.
            if None in map(attrgetter("new"), commit.changes):
                moves = (change for change in commit.changes if change.old is None or change.new is None)
                edits = {c.path: (c.old, self._tree.blob(c.path) if c.new == "" else c.new) for c in moves}
                self._renames[commit] = Renames(edits, self._documents)
            else:
                self._renames[commit] = self._no_renames
        return self._renames[commit]
