"""Putting old versions back on disk, and under `--staged` in the index. Each step may be repeated."""

from __future__ import annotations

import os
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from memlint.checks.loss.snapshot_steps import snapshot_steps
from memlint.commands.restore.merging import holds_nothing, merged
from memlint.commands.shared.open_losses import is_kept
from memlint.commands.shared.workspace import Workspace
from memlint.engine.session import Session
from memlint.errors import MemlintError
from memlint.files import inside, remove_drafts, write_atomically
from memlint.git.blobs import MAX_FILE_BYTES
from memlint.git.checkout import Checkout, OldFile, checked_out
from memlint.git.trees import FILE_MODE, LINK_MODE
from memlint.records.decisions import archived_copy

FROM_ARCHIVE = ""
"""In place of a blob."""


@dataclass
class Restoration:
    restored: list[str] = field(default_factory=list)
    found: dict[str, bytes] = field(default_factory=dict)
    """What those of them held that were not gone."""
    merged: list[str] = field(default_factory=list)
    """Those whose newer text now follows the old."""
    set_aside: dict[str, str] = field(default_factory=dict)
    """Where what stood in the way is now, if it could not be merged."""
    failures: dict[str, str] = field(default_factory=dict)
    """The cause, by path."""


def bring_back(session: Session, blobs: Mapping[str, str], done: Restoration) -> None:
    """One file's failure stops no other."""
    target = session.target
    from_history = {path: blob for path, blob in blobs.items() if blob and not _has_a_copy(session, path)}
    own_blobs = snapshots.own_blobs if (snapshots := snapshot_steps(session)) else set()
    from_git = {path: blob for path, blob in from_history.items() if target.repository and blob not in own_blobs}
    with ExitStack() as stack:
        checkout = None
        if target.repository and from_git:
            commits = filter(None, (target.head, target.base))
            checkout = stack.enter_context(checked_out(target.repository, from_git, commits))
        restorer = _Restorer(session, checkout, done)
        for path in sorted(blobs):
            try:
                # An archived copy goes only once its memory is back.
                if path in from_history or archived_copy(path) in session.tree:
                    restorer.restore(path, None if path in from_git else from_history.get(path))
            except (OSError, MemlintError) as error:
                done.failures[path] = getattr(error, "strerror", None) or str(error)
            else:
                done.restored.append(path)
        restorer.stage()


def _has_a_copy(session: Session, path: str) -> bool:
    """An archived copy that was blanked is none. One that is too large to check, or is no text, still is."""
    copy, workspace = archived_copy(path), Workspace(session)
    if copy not in session.tree:
        return False
    try:
        return not holds_nothing(workspace.read(copy) or workspace.stored(copy))
    except (OSError, MemlintError):
        return True  # restoring it fails, and says why


class _Restorer:
    def __init__(self, session: Session, checkout: Checkout | None, done: Restoration) -> None:
        self._root, self._tree, self._checkout, self._done = session.target.root, session.tree, checkout, done
        self._session, self._workspace = session, Workspace(session)
        self._index = session.target.repository if self._workspace.is_staging else None
        self._entries: dict[str, tuple[str, str]] = {}
        self._swept: set[Path] = set()

    def restore(self, path: str, snapshot_blob: str | None) -> None:
        file = self._place(path)
        # A snapshot holds the very bytes that were on disk, so git's filters have no part in it.
        old = OldFile(self._tree.blobs.read(snapshot_blob)) if snapshot_blob else self._old_version(path, file)
        if file.is_symlink() and old.is_link and os.fsencode(os.readlink(file)) == old.data:
            pass
        elif old.is_link:
            self._clear(path, file)
            file.parent.mkdir(parents=True, exist_ok=True)
            os.symlink(old.data, file)
        else:
            self._write(path, file, old.data)
        if self._index:
            self._entries[path] = (LINK_MODE if old.is_link else FILE_MODE, self._blob_to_stage(path, old))

    def stage(self) -> None:
        if self._index and self._entries:
            self._index.stage_blobs(self._entries)

    def _place(self, path: str) -> Path:
        file = self._root / path
        if inside(self._root, os.path.dirname(path)) != file.parent:
            raise MemlintError("its folder is now a link, and memlint writes through none")
        if file.parent not in self._swept:
            self._swept.add(file.parent)
            remove_drafts(file.parent)
        return file

    def _old_version(self, path: str, file: Path) -> OldFile:
        copy = archived_copy(path)
        if self._checkout and path in self._checkout.files:
            return self._checkout.version(path)
        data = self._workspace.read(copy) or self._workspace.stored(copy)
        if file.is_symlink() or self._workspace.read(path) not in (None, data):
            raise MemlintError("it now holds another memory; rename that one first")
        return OldFile(data)

    def _write(self, path: str, file: Path, old: bytes) -> None:
        is_mergeable = file.is_file() and not file.is_symlink()
        found = file.read_bytes() if is_mergeable else None
        if found is not None and not holds_nothing(found):
            self._done.found[path] = found
            # A file that git merely stopped tracking is as its owner wants it.
            if not is_kept(self._session, path) or found == old:
                return
            is_mergeable = len(found) <= max(MAX_FILE_BYTES, len(old)) or found.startswith(old[:1000])
        data = merged(old, found) if is_mergeable else None
        if data is None:
            self._clear(path, file)
        if data is None or data != found:
            write_atomically(file, old if data is None else data)
        self._done.merged += [path] if data not in (None, old, found) else []

    def _clear(self, path: str, file: Path) -> None:
        """Move what is there to a name that no agent loads."""
        if os.path.lexists(file):
            names = (f"{path}.found{number if number > 1 else ''}" for number in count(1))
            name = next(name for name in names if not os.path.lexists(self._root / name))
            file.rename(self._root / name)
            self._done.set_aside[path] = name

    def _blob_to_stage(self, path: str, old: OldFile) -> str:
        assert self._index
        is_a_file = path in self._tree and path not in self._tree.links and not old.is_link
        staged = self._workspace.stored(path) if is_a_file else None
        data = merged(old.data, staged)
        if data is None and staged is not None and staged != self._done.found.get(path):
            raise MemlintError("what is staged for it cannot be merged, and is not on disk; commit or unstage that")
        if old.blob and data in (None, old.data):
            return old.blob
        return self._index.store(path, data or old.data)
