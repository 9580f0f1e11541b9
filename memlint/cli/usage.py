"""`memlint usage`."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Sequence
from typing import Any

import click

from memlint.actions.usage_import import Source, plan_import
from memlint.cli import options, terminal
from memlint.engine.opening import open_session
from memlint.engine.request import Request
from memlint.errors import ExitCode
from memlint.memory.secrets import redact
from memlint.reporters import usage_import


@click.group()
def usage() -> None:
    """Keep the ledger of which memories agents recall."""


@usage.command("import")
@click.argument("logs", nargs=-1, metavar="[LOG]...")
@click.option("--dry-run", is_flag=True, help="Show what would be written, and write nothing.")
@click.option("--store", metavar="PATH", help="The repository or folder of memories, if it is not this one.")
@options.claude
@click.option("--code", metavar="DIR", help="The repository that the agent works in, if it is another.")
@options.plugins
@options.now
def import_logs(
    logs: Sequence[str] | None, dry_run: bool, store: str | None, plugins: Sequence[str] | None, **flags: Any
) -> int:
    """Fold agents' logs into the ledger, .memlint/usage/.

    LOG is a log in any supported format, or a folder of them. With none, this project's are looked for where
    Claude Code, ClawMem and OpenClaw keep them. The ledger gets paths, dates and hashes, and never any text.
    """
    session = open_session(Request(paths=[store] if store else [], plugins=plugins or (), **flags))
    if not session.stores:
        terminal.say(
            "memlint: no memories found here; add --claude for Claude Code's own folder, or name one with --store"
        )
        return ExitCode.NO_MEMORIES
    plan = plan_import(session, logs or (), _with_progress)
    for line in usage_import.warnings(plan):
        terminal.say(redact(line), err=True)
    if not dry_run:
        plan.write()
    for line in usage_import.summary(plan, is_dry_run=dry_run):
        terminal.say(line)
    is_refused = plan.logs and not any(log.format for log in plan.logs)
    return ExitCode.USAGE if is_refused else ExitCode.PASSED


def _with_progress(sources: Sequence[Source]) -> Iterator[Source]:
    if not sys.stderr.isatty():
        yield from sources
        return
    from rich.console import Console
    from rich.progress import DownloadColumn, Progress

    sizes = [os.path.getsize(source.file) if os.path.isfile(source.file) else 0 for source in sources]
    columns = (*Progress.get_default_columns(), DownloadColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task("Reading logs", total=sum(sizes))
        for source, size in zip(sources, sizes, strict=True):
            yield source
            progress.advance(task, size)
