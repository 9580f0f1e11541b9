"""`memlint snapshot`: keeping a private copy of the memories, so that a loss shows and can be undone."""

from __future__ import annotations

from typing import Any

import click

from memlint.commands.shared import options, terminal
from memlint.engine.session import open_session
from memlint.engine.snapshots import repository_for, take_snapshot
from memlint.engine.target import Request, locate
from memlint.errors import ExitCode, MemlintError
from memlint.records.snapshot_repository import SnapshotRepository
from memlint.records.snapshots import snapshots_for
from memlint.text import plural, shell_word


@click.command()
@options.paths
@options.place
@click.option("--forget", is_flag=True, help="Delete these memories' snapshots instead.")
@options.plugins
@options.now
def snapshot(forget: bool, **flags: Any) -> int:
    """Keep a private copy of the memories as they are now.

    `check`, `status`, `history` and `restore` then guard what git does not: a folder outside git, a store that
    git ignores, and memories that are not committed yet. Nothing is written among the memories.
    """
    return _forget(Request(**flags, may_be_missing=True)) if forget else _take(Request(**flags))


def _take(request: Request) -> int:
    session = open_session(request)
    taken, repository = take_snapshot(session), repository_for(session)
    if not repository.snapshots.exists:
        raise MemlintError(f"found no memories in {session.target.root}; name their folder, or give --claude")
    files = f"{plural(taken.files, 'file')} in {repository.root}"
    terminal.say(f"took a snapshot of {files}" if taken.is_new else f"the last snapshot already holds the {files}")
    terminal.say(f"snapshots are kept in {repository.folder}")
    for path, cause in taken.left_out.items():
        terminal.say(f"memlint: {path} {cause}, so its present text is in no snapshot", err=True)
    return ExitCode.FAILED if taken.left_out else ExitCode.PASSED


def _forget(request: Request) -> int:
    target = locate(request)
    for place in [target.root / path for path in target.selected] or [target.root]:
        repository = SnapshotRepository(snapshots_for(str(place)))
        if not repository.folder.exists():
            terminal.say(f"there are no snapshots of {place}")
        elif repository.root != place:
            whole = f"`memlint snapshot --forget {shell_word(str(repository.root))}`"
            raise MemlintError(f"{place} shares its snapshots with all of {repository.root}; {whole} deletes those")
        else:
            repository.forget()
            terminal.say(f"deleted the snapshots of {place}")
    return ExitCode.PASSED
