"""Bringing back lost or archived memories, without overwriting newer text."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase

from memlint.actions.merging import merged
from memlint.actions.open_losses import deleted_files, open_losses
from memlint.actions.relisting import list_again
from memlint.actions.workspace import Workspace
from memlint.engine.opening import open_session
from memlint.engine.request import Request
from memlint.engine.session import Session
from memlint.errors import MemlintError
from memlint.model import is_under
from memlint.records.decisions import archived_copy, archived_paths


@dataclass
class Restoration:
    restored: list[str] = field(default_factory=list)
    merged: list[str] = field(default_factory=list)
    """Those of them that held newer text, which now follows the old."""
    ignored: list[str] = field(default_factory=list)
    """Those that are on disk, but that git will not keep."""
    indexes: list[str] = field(default_factory=list)


def restore(request: Request) -> Restoration:
    done = Restoration()
    session = open_session(replace(request, may_be_missing=True))
    if request.paths:
        _bring_back(session, _named(session, request.paths), done)
    else:
        is_recent = any(not (loss.existing or loss.is_old) for loss in open_losses(session))
        # Bringing files back can lay bare an earlier loss that their absence hid.
        while pending := {p: v for p, v in _lost(session, is_recent).items() if p not in done.restored}:
            _bring_back(session, pending, done)
            session = open_session(request)
    if done.restored:
        session = open_session(replace(request, may_be_missing=True))
        done.ignored = [path for path in done.restored if path not in session.tree]
        done.indexes = list(list_again(session, done.restored))
    return done


def _lost(session: Session, only_recent: bool = False) -> dict[str, str]:
    """Each lost file's blob from before the loss."""
    losses = [loss for loss in open_losses(session) if not (only_recent and (loss.existing or loss.is_old))]
    return {path: blob for loss in losses for path, blob in loss.blobs.items()}


def _named(session: Session, names: Sequence[str]) -> dict[str, str]:
    """What the user's PATHs stand for. An archived copy is the best source, then an open loss, then history."""
    tree, patterns = session.tree, session.target.selected or ["."]
    archived = {path: tree.blob(archived_copy(path)) for path in archived_paths(tree.paths)}
    sources = [_lost(session) | archived, deleted_files(session)] if session.target.repository else [archived]
    found: dict[str, str] = {}
    for name, pattern in zip(names, patterns, strict=False):
        matches = ({p: b for p, b in s.items() if is_under(p, pattern) or fnmatchcase(p, pattern)} for s in sources)
        if not (match := next(filter(None, matches), None)):
            raise MemlintError(f"{name} is neither lost nor archived, so there is nothing to restore")
        found |= match
    return found


def _bring_back(session: Session, blobs: Mapping[str, str], done: Restoration) -> None:
    workspace, tree = Workspace(session), session.tree
    for path, blob in sorted(blobs.items()):
        copy = archived_copy(path)
        try:
            old = (workspace.read(copy) if copy in tree else None) or tree.blobs.read(blob)
        except OSError as error:
            raise MemlintError(f"cannot restore {path}: its last version {error}") from None
        on_disk = workspace.read(path)
        if copy in tree and on_disk not in (None, old):
            raise MemlintError(f"{path} now holds another memory; rename that one, and restore again")
        staged = tree.read(path) if workspace.is_staging and path in tree else None
        # A file that git merely stopped tracking is as its owner wants it.
        is_untracked = on_disk is not None and path not in tree and bool(on_disk.strip())
        data = on_disk if is_untracked and on_disk else merged(path, old, on_disk)
        workspace.write(path, data, staged=merged(path, old, staged))
        done.restored.append(path)
        done.merged += [path] if data not in (old, on_disk) else []
        if copy in tree:
            workspace.remove(copy)
