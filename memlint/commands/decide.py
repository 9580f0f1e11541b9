"""`memlint verify`, `pin`, `unpin` and `snooze`."""

from __future__ import annotations

from datetime import timedelta
from typing import Any

import click

from memlint.commands.shared import options, terminal
from memlint.commands.shared.choosing import chosen_memories, named, require_a_choice, say_dry_run
from memlint.commands.shared.recording import record_decision
from memlint.commands.shared.workspace import Workspace
from memlint.records.decisions import DecisionKind

_LONGEST_SNOOZE_DAYS = 36_500


@click.command()
@options.decision_for_many
def verify(**flags: Any) -> None:
    """Record that memories are still true. This restarts their age and TTL."""
    _decide("verify", "verified", **flags)


@click.command()
@options.decision
def pin(**flags: Any) -> None:
    """Keep memories from going stale or fading. Deleting a pinned memory is an error."""
    _decide("pin", "pinned", **flags)


@click.command()
@options.decision
def unpin(**flags: Any) -> None:
    """Undo a pin."""
    _decide("unpin", "unpinned", **flags)


@click.command()
@click.option(
    "--days", metavar="N", type=click.IntRange(0, _LONGEST_SNOOZE_DAYS), default=30, help="30 by default; 0 wakes them."
)
@options.decision_for_many
def snooze(**flags: Any) -> None:
    """Quiet memories for a while. This covers stale, low-salience, expired and noisy-recall."""
    _decide("snooze", "snoozed", **flags)


def _decide(
    kind: DecisionKind, verb: str, reason: str, days: int | None = None, dry_run: bool = False, **flags: Any
) -> None:
    require_a_choice(flags)
    session, paths = chosen_memories(**flags)
    if not paths:
        terminal.say(f"nothing was {verb}: no memory matches")
        return
    if dry_run:
        say_dry_run("wake" if days == 0 else kind, paths)
        return
    until = None if days is None else session.now.date() + timedelta(days or -1)
    file = record_decision(session, Workspace(session), kind, paths, reason, until)
    terminal.say(f"{'woke' if days == 0 else verb} {named(paths)}{f' through {until}' if days else ''}")
    terminal.say(f"wrote {file}{'; commit it' if session.target.repository else f' in {session.target.root}'}")
