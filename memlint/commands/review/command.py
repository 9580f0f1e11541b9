"""`memlint review`."""

from __future__ import annotations

import sys
from collections.abc import Mapping, Sequence
from typing import Any

import click

from memlint.commands.review.answering import Review
from memlint.commands.review.conversation import converse
from memlint.commands.review.queue import ReviewItem, queue_of, with_changed_code
from memlint.commands.review.view import queue_as_json, queue_as_text
from memlint.commands.shared import options, terminal
from memlint.commands.shared.briefs.brief import DEFAULT_SIZE, SMALLEST_SIZE, brief_as_markdown, brief_of
from memlint.commands.shared.briefs.cited_code import CitedCode, cited_code
from memlint.commands.shared.choosing import readable_memory
from memlint.engine import run
from memlint.engine.report import Report
from memlint.engine.session import Session, open_session
from memlint.engine.target import Request
from memlint.errors import ExitCode
from memlint.model import is_markdown
from memlint.reporters.text import NO_MEMORIES

_BRIEFS = 10


@click.command()
@options.paths
@options.evidence
@click.option("-k", "keyword", metavar="EXPR", help="Review only the findings whose path::rule matches.")
@click.option("--changed", is_flag=True, help="Also take memories with no finding, if the code that they cite changed.")
@click.option(
    "--limit", metavar="N", type=click.IntRange(1), help=f"Take the first N; for briefs, {_BRIEFS} by default."
)
@click.option(
    "--format",
    "format_name",
    type=click.Choice(["text", "json", "markdown"]),
    default="text",
    help="How to print. markdown gives a brief for each memory, for an agent to work from.",
)
@click.option(
    "--size",
    metavar="CHARACTERS",
    type=click.IntRange(SMALLEST_SIZE),
    default=DEFAULT_SIZE,
    help=f"The most that one brief may take; {DEFAULT_SIZE:,} by default.",
)
def review(format_name: str, changed: bool, limit: int | None, size: int, **flags: Any) -> int:
    """Go through doubtful memories, the likeliest to be false first. Without a terminal, print the queue."""
    if format_name == "markdown":
        changed = changed or not flags["keyword"]
        limit = limit or max(_BRIEFS, len(flags["paths"]))
    with terminal.working("Checking memories"):
        session = open_session(Request(**flags))
        for path in filter(is_markdown, session.target.selected if format_name == "markdown" else ()):
            readable_memory(session, path)
        report = run.check(session)
        code = cited_code(session, session.memories(session.selected_paths)) if changed else {}
        whole = with_changed_code(session, queue_of(session, report), code)
    queue = whole[:limit]
    if format_name == "json":
        terminal.emit(queue_as_json(report, queue))
    elif not queue:
        terminal.say("nothing to review" if report.has_memories else f"memlint: {NO_MEMORIES}")
    elif format_name == "markdown":
        _print_briefs(session, report, queue, code, size)
        if len(whole) > len(queue):
            terminal.say(f"{len(queue):,} of {len(whole):,} briefs; `--limit N` gives more", err=True)
    elif sys.stdin.isatty() and sys.stdout.isatty():
        converse(Review(session, queue))
    else:
        for line in queue_as_text(queue, len(whole)):
            terminal.say(line)
    if report.crashes or any(finding.is_loss and finding.level == "error" for finding in report.findings):
        terminal.say(
            f"there is also {'a rule that crashed' if report.crashes else 'a loss'}; see `memlint check`", err=True
        )
    return ExitCode.PASSED if report.exit_code == ExitCode.FAILED else report.exit_code


def _print_briefs(
    session: Session, report: Report, queue: Sequence[ReviewItem], code: Mapping[str, CitedCode], size: int
) -> None:
    code = code or cited_code(session, [item.health.memory for item in queue])
    for position, item in enumerate(queue):
        # A reader can settle the notes too, which git could not.
        findings = [finding for finding in report.findings if finding.path == item.path]
        brief = brief_of(session, item.health, findings, code[item.path])
        terminal.emit("\n" * bool(position) + brief_as_markdown(brief, size - 1))
