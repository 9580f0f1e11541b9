"""From files, folders and globs on the command line to the memories that they name."""

from __future__ import annotations

import glob
import os
from collections.abc import Iterator, Sequence
from typing import Any

from memlint.engine.session import Session, open_session
from memlint.engine.target import Request
from memlint.errors import MemlintError
from memlint.model import is_markdown
from memlint.text import first_few, plural


def chosen_memories(paths: Sequence[str], **flags: Any) -> tuple[Session, list[str]]:
    session = open_session(Request(paths=list(_expanded(paths)), **flags))
    for path in session.target.selected:
        if is_markdown(path) and path not in session.store_of:
            raise MemlintError(f"{path} is no memory: it is gone, blank or excluded")
    chosen = list(filter(session.is_selected, session.store_of))
    if not chosen:
        raise MemlintError(f"there are no memories in {first_few(paths or ['this repository'])}")
    return session, chosen


def named(paths: Sequence[str]) -> str:
    return paths[0] if len(paths) == 1 else f"{plural(len(paths), 'memory', 'memories')}: {first_few(paths)}"


def _expanded(paths: Sequence[str]) -> Iterator[str]:
    for path in paths:
        if os.path.lexists(path) or glob.escape(path) == path:
            yield path
        elif matches := sorted(filter(is_markdown, glob.glob(path, recursive=True, include_hidden=True))):
            yield from matches
        else:
            raise MemlintError(f"{path} matches no Markdown file")
