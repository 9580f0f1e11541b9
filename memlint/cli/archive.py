"""`memlint archive`."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import Any

import click

from memlint.actions import archive as archiving
from memlint.actions.workspace import Workspace
from memlint.cli import options, terminal
from memlint.cli.choosing import chosen_memories, named
from memlint.engine.health import survey
from memlint.engine.session import Session
from memlint.errors import MemlintError
from memlint.evidence.salience import NO_COVER
from memlint.records.decisions import ARCHIVE
from memlint.text import plural


@click.command()
@options.paths
@click.option("--below", metavar="SCORE", type=click.FloatRange(0, 1), help="Take those whose salience is lower.")
@click.option("-y", "--yes", is_flag=True, help="With --below: do not ask first.")
@options.reason
@options.evidence
def archive(below: float | None, yes: bool, reason: str, **flags: Any) -> None:
    """Move memories out of their store and its index. `memlint restore PATH` brings one back."""
    if below is None and not flags["paths"]:
        raise click.UsageError("name the memories to archive, or give --below SCORE")
    session, paths = chosen_memories(**flags)
    if below is None:
        paths = [p for p in paths if p != session.store_of[p].index or len(paths) == 1]
    else:
        paths = _faded(session, below)
        if not paths or not (yes or _is_confirmed(paths)):
            terminal.say("nothing was archived" + ("; --yes archives these" if paths else f": none is below {below}"))
            return
    archiving.archive(session, Workspace(session), paths, reason)
    terminal.say(f"archived {named(paths)}")
    terminal.say(f"the text is kept under {ARCHIVE}; `memlint restore PATH` brings a memory back")


def _faded(session: Session, below: float) -> list[str]:
    scored = [(health.salience.value, health) for health in survey(session) if health.salience]
    if not scored:
        raise MemlintError(f"salience is unknown: {NO_COVER}")
    faded = sorted((score, h.memory.path) for score, h in scored if score < below and not h.standing.exemption)
    for score, path in faded:
        terminal.say(f"{score:.3f}  {path}")
    return [path for _, path in faded]


def _is_confirmed(paths: Sequence[str]) -> bool:
    try:
        return click.confirm(f"Archive {plural(len(paths), 'memory', 'memories')}?")
    except click.Abort:
        if sys.stdin.isatty():
            raise
        terminal.say()  # a script gave no answer, which is a no
        return False
