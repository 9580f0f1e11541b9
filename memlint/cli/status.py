"""`memlint status`."""

from __future__ import annotations

from typing import Any

import click

from memlint.cli import options, terminal
from memlint.engine import run
from memlint.engine.opening import open_session
from memlint.engine.request import Request
from memlint.errors import ExitCode
from memlint.reporters.status.json import status_as_json
from memlint.reporters.status.overview import ORDERS, Overview
from memlint.reporters.status.text import status_as_text


@click.command()
@options.paths
@options.rev
@options.evidence
@click.option(
    "--sort",
    type=click.Choice(list(ORDERS)),
    default="salience",
    help="Order memories by this: the faintest, oldest, most recalled or longest unused first.",
)
@click.option("--limit", metavar="N", type=click.IntRange(0), help="List only the first N memories.")
@options.text_or_json
def status(sort: str, limit: int | None, format_name: str, **flags: Any) -> int:
    """Show the health of each store and memory.

    For a store: its count, last sample and alarm. For a memory: its age, use and salience.
    """
    with terminal.working("Reading memories"):
        report = run.check(open_session(Request(**flags)), only=("wipe", "overwrite", "stale"))
        overview = Overview(report, sort, limit)
        output = status_as_json(overview) if format_name == "json" else status_as_text(overview, terminal.style())
    terminal.emit(output)
    for crash in report.crashes:
        terminal.say(f"the rule {crash.rule} crashed; `memlint check` shows why", err=True)
    return ExitCode.PASSED if report.exit_code == ExitCode.FAILED else report.exit_code
