"""Archiving: a memory leaves its store and its index, and is kept whole under `.memlint/archive/`."""

from __future__ import annotations

from collections.abc import Sequence

from memlint.actions.decide import record
from memlint.actions.index import Index
from memlint.actions.workspace import Workspace
from memlint.engine.session import Session
from memlint.errors import MemlintError
from memlint.records.decisions import archived_copy


def archive(session: Session, workspace: Workspace, paths: Sequence[str], reason: str = "") -> None:
    contents = {path: _content(session, workspace, path) for path in paths}
    repository = session.target.repository
    if repository and (ignored := repository.ignored(map(archived_copy, paths))):
        raise MemlintError(f"{min(ignored)} would be git-ignored, so git would not keep it; remove that ignore rule")
    stores = {store for path in paths if (store := session.store_of[path]).index in session.store_of}
    indexes = {store: Index(workspace, store, session.links(store)) for store in stores}
    entries = {
        path: lines
        for store, index in indexes.items()
        for path, lines in index.entries(session.document(str(store.index)).text).items()
        if path in contents
    }
    record(session, workspace, "archive", paths, reason, index_lines=entries)
    # Every copy is safe on disk before any original goes.
    for path, data in contents.items():
        workspace.write(archived_copy(path), data)
    for index in indexes.values():
        index.drop(contents)
    for path in paths:
        workspace.remove(path)


def _content(session: Session, workspace: Workspace, path: str) -> bytes:
    copy, data = archived_copy(path), workspace.read(path)
    if path == session.store_of[path].index:
        raise MemlintError(f"{path} is the store's index, which its other memories need")
    if data is None or path in session.tree.links:
        raise MemlintError(f"{path} is a link or is not on disk; archive the file itself")
    if workspace.read(copy) not in (None, data):
        raise MemlintError(f"{copy} holds an earlier memory of that name; rename one of the two first")
    return data
