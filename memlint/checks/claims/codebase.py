"""The code that citations refer to: its files now, and every change that led to them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain

from memlint.checks.claims.sources import is_source
from memlint.config import CONFIG_FILES
from memlint.engine.history import History
from memlint.engine.session import Session, per_session
from memlint.git.log import Commit, FileChange
from memlint.git.repository import SHALLOW_REMEDY, Repository
from memlint.git.trees import DiskTree, ObjectTree
from memlint.memory.documents import Documents
from memlint.model import Skip, is_markdown, is_under
from memlint.patterns import regex

_DECLARES_A_PROJECT = regex(r"^\[(?:project|tool\.poetry|dependency-groups)", re.MULTILINE)
_NO_CODE = "there is no code here to check citations against; name its repository with `--code DIR`"
_LACKING = "this clone lacks old versions of some files, so what they said is unknown; fetch it in full"
_SHALLOW = f"this clone is shallow, so earlier removals of code are unknown; {SHALLOW_REMEDY}"


class Codebase:
    def __init__(self, repository: Repository, tree: ObjectTree, history: History) -> None:
        self.repository, self.tree, self.history = repository, tree, history
        self.log, self.uncommitted = history.log, history.uncommitted

    @cached_property
    def _uncommitted_changes(self) -> Mapping[str, FileChange]:
        return {change.path: change for change in self.uncommitted.changes}

    def changes(self, path: str) -> Sequence[FileChange]:
        """Newest first."""
        committed, last = self.log.changes.get(path, ()), self._uncommitted_changes.get(path)
        return [last, *committed] if last else committed

    def changes_through_renames(self, path: str) -> Sequence[FileChange]:
        committed, last = self.history.changes(path), self._uncommitted_changes.get(path)
        return [last, *committed] if last else committed

    @cached_property
    def gone(self) -> Sequence[str]:
        """The files that git has held and the tree has not."""
        held = dict.fromkeys(chain(self._uncommitted_changes, self.log.changes))
        return [path for path in held if path not in self.tree.ids]

    def has_seen(self, commit: Commit) -> bool:
        return commit is self.uncommitted or commit.id in self.log.commits

    def leads_to(self, earlier: Commit, later: Commit) -> bool:
        """Whether `later` is `earlier` or descends from it. Dates cannot tell, where branches ran side by side."""
        if later is self.uncommitted or earlier.order < later.order:
            return later is self.uncommitted
        if earlier in self.log.mainline and later in self.log.mainline:
            return True
        pending, seen = [later], {later}
        while pending and earlier not in seen:
            parents = filter(None, map(self.log.commits.get, pending.pop().parents))
            fresh = [parent for parent in parents if parent.order <= earlier.order and parent not in seen]
            pending += fresh
            seen.update(fresh)
        return earlier in seen

    def deletion(self, path: str) -> FileChange | None:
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

    def blob_after(self, change: FileChange) -> str | None:
        return self.tree.blob(change.path) if change.new == "" else change.new

    def read(self, blobs: Iterable[str | None]) -> Iterator[tuple[str, bytes]]:
        """Those that are in this clone, and not too large."""
        return self.tree.blobs.stream(filter(None, blobs))

    def holds(self, blob: str) -> bool:
        return self.tree.blobs.holds(blob)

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
            unread: dict[str, list[str]] = {}
            for path in paths:
                unread.setdefault(tree.ids[path], []).append(path)
            yield from ((path, data) for blob, data in self.read(list(unread)) for path in unread.pop(blob))
            yield from ((path, None) for path in chain(*unread.values()))

    def ignores(self, path: str) -> bool:
        return bool(path and not self.beyond_sight(path) and self.repository.ignored([path]))

    def hides(self, path: str) -> bool:
        """Whether a file may be there though the tree lacks it."""
        return bool(self.beyond_sight(path)) or self.ignores(path)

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
        return _SHALLOW if self.log.is_shallow else None

    def blind_spot_in(self, paths: Iterable[str]) -> str | None:
        """Why the past of these files, which has been looked at, is not all known."""
        may_lack = self.tree.blobs.is_partial or self.tree.blobs.missing
        is_lacking = may_lack and not all(self.holds(c.old) for path in paths for c in self.changes(path) if c.old)
        return self.blind_spot or (_LACKING if is_lacking else None)


def when(commit: Commit) -> str:
    return f"in {commit}" if commit.id else "by this uncommitted change"


def codebase_of(session: Session) -> Codebase:
    """Code that lives apart from the memories is the same for their base."""
    return _code_apart(session.checked) or _own_code(session)


@per_session
def _code_apart(session: Session) -> Codebase | None:
    if (apart := session.target.code) is None:
        return None
    head = apart.commit_tree(apart.head) if apart.head else ObjectTree(apart.blobs)
    tree = head if apart.is_bare else apart.working_tree()
    return Codebase(apart, tree, History(apart.log(apart.head), tree, head, Documents(apart.blobs)))


@per_session
def _own_code(session: Session) -> Codebase:
    repository = session.target.repository
    if repository is None or not holds_code(
        session, chain(session.tree.ids, session.head_tree.ids, session.log.changes)
    ):
        raise Skip(_NO_CODE)
    return Codebase(repository, session.tree, session.history)


def holds_code(session: Session, paths: Iterable[str]) -> bool:
    # The memories in a tool's folder come first in a tree, and may be thousands.
    return any(_is_code(path, session) for path in paths if not (path[0] == "." and path.endswith(".md")))


def _is_code(path: str, session: Session) -> bool:
    """Anything but the memories, and the pages and settings that a repository of memories has too."""
    if path == "pyproject.toml":
        return bool(_DECLARES_A_PROJECT.search(session.tree.text(path)))
    if "/" not in path:
        return not (is_markdown(path) or path.startswith((".", "LICENSE")) or path in CONFIG_FILES)
    if path.startswith("."):
        return is_source(path)
    if path in session.store_of:
        return False
    return not (
        is_markdown(path)
        and any(is_under(path, store.path) for store in session.stores if not store.holds_instructions)
    )
