"""The engine's view of the memories that an agent has at hand."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from memlint.dates import from_epoch
from memlint.engine.opening import open_session
from memlint.engine.request import Request
from memlint.memory.claude_home import memory_folder
from memlint.records.spool import Spool, has_root_mark

if TYPE_CHECKING:
    from memlint.engine.session import Session

_STORE_NAMES = frozenset({"memory", "memories", "memory-bank"})


def project_sessions(project: Spool, now: float) -> Iterator[Session]:
    """The project's own memories, and those in Claude Code's folder for it."""
    root = Path(project.root)
    if project.is_a_project:
        session = _open(root, project, now)
        yield session
        root = session.target.repository.main_root if session.target.repository else root
    own = memory_folder(root).resolve()
    if own.is_dir() and not own.is_relative_to(root):
        yield _open(own, project, now)


def sessions_on(files: list[str], project: Spool, now: float) -> Iterator[Session]:
    """Sessions that select those of the files that are memories."""
    waiting = list(dict.fromkeys(map(Path, files)))
    while waiting:
        first, found = waiting[0], []
        for folder in _folders_to_try(first):
            session = _open(folder, project, now)
            root, members = session.target.root, {path for store in session.found_stores for path in store.files}
            names = {file: file.relative_to(root).as_posix() for file in waiting if file.is_relative_to(root)}
            if found := [file for file, name in names.items() if name in members]:
                # Selected only now, since a file that is named from the start counts as a memory.
                session.target = replace(session.target, selected=[names[file] for file in found])
                session.stores = session.found_stores  # leaving out blank files would take reading every one
                yield session
            if first in found or names.get(first) in session.tree:
                break
        waiting = [file for file in waiting[1:] if file not in found]


def _folders_to_try(file: Path) -> Iterator[Path]:
    """Its repository; then, for a file that git does not keep, the nearest folder that looks like a store."""
    owner = Spool(str(file.parent))
    if owner.is_in_git:
        yield Path(owner.root)
    parents = [folder for folder in file.parents if not owner.is_in_git or Path(owner.root) in folder.parents]
    marked = [folder for folder in parents if has_root_mark(str(folder))]
    yield from (marked or [folder for folder in parents if _looks_like_a_store(folder)])[:1]


def _looks_like_a_store(folder: Path) -> bool:
    is_a_subagents = folder.parent.name.startswith("agent-memory")
    return folder.name in _STORE_NAMES or is_a_subagents or (folder / "MEMORY.md").is_file()


def _open(folder: Path, project: Spool, now: float) -> Session:
    owner = Spool(str(folder))
    code = project.root if project.is_in_git and owner.folder != project.folder else None
    session = open_session(Request(paths=[str(folder)], code=code, now=from_epoch(now)))
    if owner.root == str(session.target.root) and (owner.is_in_git or owner.root == project.root):
        folders = {posixpath.dirname(path) for store in session.found_stores for path in store.files}
        with suppress(OSError):
            owner.remember("folders", now, sorted(folders))
    return session
