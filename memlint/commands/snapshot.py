"""`memlint snapshot`: keeping a private copy of the memories, so that a loss shows and can be undone."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from memlint.commands.shared import options, terminal
from memlint.commands.shared.projects import projects_named, separate_projects
from memlint.engine.session import Session, open_session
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
    request = Request(**flags, may_be_missing=forget)
    if forget:
        if not sum(map(_forget, (request, *projects_named(request)))):
            terminal.say("there are no snapshots of these memories")
        return ExitCode.PASSED
    rest = open_session(request)
    projects = separate_projects(rest)
    is_whole = [*map(_take, projects), _take(rest, [project.target.root for project in projects])]
    if not (kept := [r.folder for r in map(repository_for, (*projects, rest)) if r.snapshots.exists]):
        raise MemlintError(f"found no memories in {rest.target.root}; name their folder, or give --claude")
    terminal.say(f"snapshots are kept in {os.path.commonpath(kept)}")
    return ExitCode.PASSED if all(is_whole) else ExitCode.FAILED


def _take(session: Session, apart: Sequence[Path] = ()) -> bool:
    """Returns whether no file was left out."""
    taken, repository = take_snapshot(session, apart), repository_for(session)
    if not repository.snapshots.exists:
        return True
    files = f"{plural(taken.files, 'file')} in {repository.root}"
    terminal.say(f"took a snapshot of {files}" if taken.is_new else f"the last snapshot already holds the {files}")
    for path, cause in taken.left_out.items():
        terminal.say(f"memlint: {path} {cause}, so its present text is in no snapshot", err=True)
    return not taken.left_out


def _forget(request: Request) -> int:
    """Returns the number of repositories that went."""
    target, count = locate(request), 0
    for place in [target.root / path for path in target.selected] or [target.root]:
        repository = SnapshotRepository(snapshots_for(str(place)))
        if not repository.folder.exists():
            continue
        if repository.root != place:
            whole = f"`memlint snapshot --forget {shell_word(str(repository.root))}`"
            raise MemlintError(f"{place} shares its snapshots with all of {repository.root}; {whole} deletes those")
        repository.forget()
        terminal.say(f"deleted the snapshots of {place}")
        count += 1
    return count
