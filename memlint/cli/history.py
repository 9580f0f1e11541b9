"""`memlint history`."""

from __future__ import annotations

from typing import Any

import click

from memlint.actions.open_losses import loss_evidence
from memlint.cli import options, terminal
from memlint.engine.opening import open_session
from memlint.engine.request import Request
from memlint.errors import ExitCode
from memlint.reporters.history import StoreHistory
from memlint.reporters.text import NO_MEMORIES

_CHANGES_LISTED = 12


@click.command()
@options.paths
@options.rev
@options.settings
@click.option("-v", "--verbose", is_flag=True, help="List every change of count.")
@options.text_or_json
def history(verbose: bool, format_name: str, **flags: Any) -> int:
    """Show counts commit by commit, and every past loss."""
    with terminal.working("Replaying history"):
        session = open_session(Request(**flags))
        view = StoreHistory(session, loss_evidence(session))
    if format_name == "json":
        terminal.emit(view.as_json())
    elif view.series:
        terminal.emit(view.as_text(terminal.style(), None if verbose else _CHANGES_LISTED))
    else:
        terminal.say(f"memlint: {NO_MEMORIES}")
    return ExitCode.PASSED if view.series else ExitCode.NO_MEMORIES
