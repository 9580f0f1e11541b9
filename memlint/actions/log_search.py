"""Where on this machine agents keep their logs of a project. Only `usage import` looks."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from memlint.engine.session import Session
from memlint.git.repository import Repository
from memlint.memory.claude_home import transcripts


def find_logs(session: Session) -> list[Path]:
    """Some of these may not exist."""
    target = session.target
    repositories = filter(None, (target.repository, target.code))
    checkouts = [target.root, *(checkout for repository in repositories for checkout in _checkouts(repository))]
    if target.repository is None and (session.request.claude or target.root.is_relative_to(Path.cwd())):
        checkouts.append(Path.cwd())
    return [*transcripts(checkouts, target.root), *_databases(session)]


def _checkouts(repository: Repository) -> Iterator[Path]:
    yield from (repository.root, repository.main_root)
    for pointer in repository.common_dir.glob("worktrees/*/gitdir"):
        with suppress(OSError):
            yield (pointer.parent / os.fsdecode(pointer.read_bytes()).strip()).resolve().parent


def _databases(session: Session) -> Iterator[Path]:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    yield Path(os.environ.get("INDEX_PATH") or cache / "clawmem" / "index.sqlite")
    if any(store.layout == "openclaw" for store in session.stores):
        yield Path(os.environ.get("OPENCLAW_STATE_DIR") or Path.home() / ".openclaw") / "state" / "openclaw.sqlite"
