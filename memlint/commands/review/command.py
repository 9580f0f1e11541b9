"""`memlint review`: the conversation with whoever answers."""

from __future__ import annotations

import os
import sys
from collections import Counter
from collections.abc import Collection
from pathlib import Path
from typing import Any

import click

from memlint.commands.review.brief import DEFAULT_SIZE, SMALLEST_SIZE, brief_as_markdown, brief_of
from memlint.commands.review.cited_code import cited_code
from memlint.commands.review.queue import SNOOZE_DAYS, Answer, Review, ReviewItem
from memlint.commands.review.view import card, queue_as_json, queue_as_text
from memlint.commands.shared import options, terminal
from memlint.engine.target import Request
from memlint.errors import ExitCode, MemlintError
from memlint.reporters.text import NO_MEMORIES
from memlint.text import printable

# The answer, its key, its place in the prompt, and the word for having given it.
_ANSWERS: tuple[tuple[Answer, str, str, str], ...] = (
    ("verify", "y", "[y]es, verify", "verified"),
    ("edit", "e", "[e]dit", "edited"),
    ("fix", "f", "[f]ix", "fixed"),
    ("pin", "p", "[p]in", "pinned"),
    ("snooze", "z", f"snoo[z]e {SNOOZE_DAYS}d", "snoozed"),
    ("archive", "a", "[a]rchive", "archived"),
)
_DONE = {answer: word for answer, _, _, word in _ANSWERS}
_BRIEFS = 10
_END_OF_INPUT = ("", "\x04")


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
        reviewing = Review(Request(**flags), _edit, changed, limit)
    report = reviewing.report
    if format_name == "json":
        terminal.emit(queue_as_json(report, reviewing.queue))
    elif not reviewing.queue:
        terminal.say("nothing to review" if report.has_memories else f"memlint: {NO_MEMORIES}")
    elif format_name == "markdown":
        _print_briefs(reviewing, size)
    elif sys.stdin.isatty() and sys.stdout.isatty():
        _converse(reviewing)
    else:
        for line in queue_as_text(reviewing.queue, reviewing.length):
            terminal.say(line)
    if report.crashes or any(finding.is_loss and finding.level == "error" for finding in report.findings):
        terminal.say(
            f"there is also {'a rule that crashed' if report.crashes else 'a loss'}; see `memlint check`", err=True
        )
    return ExitCode.PASSED if report.exit_code == ExitCode.FAILED else report.exit_code


def _print_briefs(reviewing: Review, size: int) -> None:
    session, queue = reviewing.session, reviewing.queue
    code = reviewing.code or cited_code(session, [item.health.memory for item in queue])
    for position, item in enumerate(queue):
        # A reader can settle the notes too, which git could not.
        findings = [finding for finding in reviewing.report.findings if finding.path == item.path]
        brief = brief_of(session, item.health, findings, code[item.path])
        terminal.emit("\n" * bool(position) + brief_as_markdown(brief, size - 1))
    if reviewing.length > len(queue):
        terminal.say(f"{len(queue):,} of {reviewing.length:,} briefs; `--limit N` gives more", err=True)


def _edit(file: Path) -> None:
    try:
        click.edit(filename=str(file))
    except click.ClickException as error:
        raise MemlintError(f"{error.message}; set EDITOR to your editor") from None


def _converse(reviewing: Review) -> None:
    position = 0
    try:
        # One step past the end, so that the last answer can be undone too.
        while position < len(reviewing.queue) or (reviewing.answers and _wants_undo()):
            item = reviewing.item(position) if position < len(reviewing.queue) else None
            if position == len(reviewing.queue):
                position = _undo(reviewing, position)
            elif item is None:
                position += 1
            elif (following := _ask(reviewing, position, item)) is None:
                return
            else:
                position = following
    finally:
        tally = ", ".join(f"{count} {_DONE[answer]}" for answer, count in Counter(reviewing.answers).items())
        terminal.say()
        terminal.say(f"{tally}. All of it is saved; commit it to share it." if tally else "Nothing was changed.")


def _ask(reviewing: Review, position: int, item: ReviewItem) -> int | None:
    """Where to go next; None to stop."""
    heading = printable(f"[{position + 1}/{len(reviewing.queue)}] {item.path}")
    click.secho(f"\n{heading}", bold=True, color=terminal.style().colour)
    for line in card(item):
        terminal.say(line)
    offered = [row for row in _ANSWERS if row[0] in item.answers]
    answers: dict[str, Answer] = {"v": "verify", **{key: answer for answer, key, _, _ in offered}}
    menu = "  ".join([*(label for _, _, label, _ in offered), "[s]kip  [u]ndo  [q]uit"])
    key = _choose(f"\n{menu}\nIs this still true? ", [*answers, "s", "u", "q"])
    if key == "u":
        return _undo(reviewing, position)
    if key not in answers:
        terminal.say("skipped" if key == "s" else "")
        return position + 1 if key == "s" else None
    answer = answers[key]
    try:
        reviewing.answer(position, item, answer)
    except MemlintError as error:
        terminal.say(str(error))
        return position
    terminal.say(_DONE[answer])
    if answer in ("edit", "fix"):
        return position
    if answer != "archive" and (left := reviewing.item(position)):
        terminal.say(f"it still needs an edit for: {', '.join(sorted({finding.rule for finding in left.findings}))}")
    return position + 1


def _wants_undo() -> bool:
    return _choose("\nThat was the last one. [u]ndo, or [q]uit? ", ("u", "q", "\n")) == "u"


def _undo(reviewing: Review, position: int) -> int:
    try:
        undone = reviewing.undo()
    except MemlintError as error:
        terminal.say(str(error))
        return position
    terminal.say(
        f"undone: {reviewing.queue[undone[0]].path} is not {_DONE[undone[1]]}" if undone else "nothing to undo"
    )
    return undone[0] if undone else position


def _choose(prompt: str, keys: Collection[str]) -> str:
    """Wait for one of `keys`. Ctrl-C and Ctrl-D abort."""
    if sys.platform == "win32":
        click.echo(prompt, nl=False)
        return next(key for key in iter(click.getchar, None) if key in keys)
    import termios
    import tty

    # Unlike click's getchar, this keeps a key that is pressed the moment the prompt appears.
    terminal = sys.stdin.fileno()
    saved = termios.tcgetattr(terminal)
    try:
        tty.setcbreak(terminal, termios.TCSANOW)
        click.echo(prompt, nl=False)
        while (key := os.read(terminal, 1).decode("latin-1")) not in keys:
            if key in _END_OF_INPUT:
                raise click.Abort
        return key
    finally:
        termios.tcsetattr(terminal, termios.TCSANOW, saved)
