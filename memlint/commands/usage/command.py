"""`memlint usage import`: adding what agents' logs say to the ledger."""

from __future__ import annotations

import os
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import click

from memlint.commands.shared import options, terminal
from memlint.commands.usage.importing import Import, LogSource, plan_import
from memlint.engine.session import Session, open_session
from memlint.engine.target import Request
from memlint.errors import ExitCode
from memlint.records.ledger import FOLDER
from memlint.text import plural

_MOST_WARNINGS = _MOST_MEMORIES = 10
_NO_LOGS = (
    "found no agent's transcript or log for this project",
    "name one with `memlint usage import LOG`, or record reads from now on with `memlint init --agent-hook`",
)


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
    Claude Code, Codex, ClawMem and OpenClaw keep them. The ledger gets paths, dates and hashes, and never any text.
    """
    session = open_session(Request(paths=[store] if store else [], plugins=plugins or (), **flags))
    if not session.stores:
        terminal.say(
            "memlint: no memories found here; add --claude for Claude Code's own folder, or name one with --store"
        )
        return ExitCode.NO_MEMORIES
    plan = plan_import(session, logs or (), _with_progress)
    for line in _warnings(plan):
        terminal.say(line, err=True)
    if not dry_run:
        plan.write()
    for line in _summary(plan, is_dry_run=dry_run):
        terminal.say(line)
    is_refused = plan.logs and not any(log.format for log in plan.logs)
    return ExitCode.USAGE if is_refused else ExitCode.PASSED


def first_import_in_words(session: Session) -> str | None:
    """What an import would add to a ledger that is still empty. None if that is nothing."""
    if not session.stores or any(path.startswith(f"{FOLDER}/") for path in session.tree.paths):
        return None
    plan = plan_import(session, (), _with_progress)
    if not (paths := [entry.path for entry in plan.new.entries]):
        return None
    logs, memories = sum(bool(log.format) for log in plan.logs), plural(len(set(paths)), "memory", "memories")
    return f"{plural(len(paths), 'recall')} of {memories}, in {plural(logs, 'log')} on this machine"


def _with_progress(sources: Sequence[LogSource]) -> Iterator[LogSource]:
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


def _warnings(plan: Import) -> Iterator[str]:
    lines = [f"warning: {log.name}: {warning}" for log in plan.logs for warning in log.warnings]
    yield from lines[:_MOST_WARNINGS]
    if len(lines) > _MOST_WARNINGS:
        yield f"and {plural(len(lines) - _MOST_WARNINGS, 'more warning')}"


def _summary(plan: Import, *, is_dry_run: bool) -> Iterator[str]:
    formats = Counter(log.format for log in plan.logs if log.format)
    if not formats:
        yield from ["no log could be read"] if plan.logs else _NO_LOGS
        return
    yield f"read {plural(formats.total(), 'log')} ({', '.join(f'{n:,} {name}' for name, n in formats.items())})"
    known = f" ({plural(plan.known_recalls, 'recall')} already in the ledger)" if plan.known_recalls else ""
    if not plan.files:
        yield f"nothing new{known}"
        return
    counts = Counter(entry.path for entry in plan.new.entries)
    days = sorted(set().union(*plan.new.cover.values()))
    yield f"{plural(counts.total(), 'new recall')} of {plural(len(counts), 'memory', 'memories')}{known}"
    for path, count in counts.most_common(None if is_dry_run else _MOST_MEMORIES):
        yield f"{count:>7,}  {path}"
    if len(counts) > _MOST_MEMORIES and not is_dry_run:
        yield f"{'':>7}  and {len(counts) - _MOST_MEMORIES:,} more"
    if days:
        yield f"{plural(len(days), 'more day')} covered ({days[0]}{f' to {days[-1]}' * (len(days) > 1)})"
    target = plan.session.target
    for path, data in plan.files:
        shown = path if target.repository and not plan.session.request.agent_folder else target.root / path
        yield f"{'would write' if is_dry_run else 'wrote'} {shown} ({plural(len(data), 'byte')})"
    if target.repository and not is_dry_run:
        yield "commit it, so that CI and your team see the same use; `memlint status` shows the result"
