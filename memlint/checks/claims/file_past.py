"""What a file held when a line was written, and the change that ended it."""

from __future__ import annotations

from collections.abc import Callable

from memlint.checks.claims.codebase import Codebase
from memlint.git.log import Commit, FileChange


def ending(code: Codebase, path: str, written: Commit | None, holds: Callable[[bytes], bool]) -> FileChange | None:
    """For something that does not hold today. None unless it held when the line was written."""
    if written is None:
        return None
    since = [change for change in code.changes_through_renames(path) if change.commit.order < written.order]
    if not since or not all(code.holds(change.old) for change in since if change.old):
        return None
    if not since[-1].old or not holds(code.content(since[-1].old)):
        return None
    # A merge only repeats a branch's change, if that is there.
    since.sort(key=lambda change: change.commit.is_merge)
    return next((c for c in since if holds(code.content(c.old)) and not holds(code.content(code.blob_after(c)))), None)


def present(code: Codebase, path: str) -> bytes | None:
    return next(code.read_present([path]))[1]
