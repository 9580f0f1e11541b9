"""The engine's view of the memories that an agent has at hand."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from memlint.dates import from_epoch
from memlint.engine.plugins import load_plugins
from memlint.engine.session import Session, open_session
from memlint.engine.target import Request
from memlint.records.spool import Spool, has_root_mark

_STORE_NAMES = frozenset({"memory", "memories", "memory-bank"})


def project_sessions(project: Spool, now: float) -> Iterator[Session]:
    """The project's own memories, and those in agents' own folders for it."""
    root = Path(project.root)
    if project.is_a_project:
        session = _open(root, project, now)
        yield session
        root = session.target.repository.main_root if session.target.repository else root
    for own in filter(None, (agent.memory_folder(root) for agent in load_plugins().agents)):
        if own.is_dir() and not own.resolve().is_relative_to(root):
            yield _open(own.resolve(), project, now)


def sessions_on(files: list[str], project: Spool, now: float, call_id: str) -> Iterator[Session]:
    """Sessions that select those of the files that are memories."""
    waiting = list(dict.fromkeys(map(Path, files)))
    while waiting:
        first, found = waiting[0], []
        for folder in _folders_to_try(first):
            session = _open(folder, project, now, call_id)
            root, members = session.target.root, {path for store in session.found_stores for path in store.files}
            names = {file: file.relative_to(root).as_posix() for file in waiting if file.is_relative_to(root)}
            if found := [file for file, name in names.items() if name in members]:
                yield session.about([names[file] for file in found])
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


def _open(folder: Path, project: Spool, now: float, call_id: str | None = None) -> Session:
    owner = Spool(str(folder))
    code = project.root if project.is_in_git and owner.folder != project.folder else None
    session = open_session(Request(paths=[str(folder)], code=code, now=from_epoch(now), current_call=call_id))
    if owner.root == str(session.target.root) and (owner.is_in_git or owner.root == project.root):
        folders = {posixpath.dirname(path) for store in session.found_stores for path in store.files}
        with suppress(OSError):
            owner.remember("folders", now, sorted(folders))
    return session
