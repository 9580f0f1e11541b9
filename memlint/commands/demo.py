"""`memlint demo`: a sample shop, whose agents' memories have each kind of trouble."""

from __future__ import annotations

import json
import tempfile
from collections.abc import Iterator
from contextlib import chdir
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

import click

from memlint.commands.shared import terminal
from memlint.dates import iso_time
from memlint.engine import run
from memlint.engine.session import open_session
from memlint.engine.target import Request
from memlint.errors import ExitCode, MemlintError
from memlint.git.creating import Draft, create_repository
from memlint.text import shell_word

_TEAM, _REVIEWER = ".claude/memory", ".claude/agent-memory/reviewer"
_AUTH = "export function checkToken(token) {\n  return token.expires > Date.now();\n}\n"


class _Note(NamedTuple):
    days_ago: int
    store: str
    name: str
    type: str
    body: str
    reads: tuple[int, ...] = ()
    """How many days ago the agent read it."""
    more_keys: str = ""


_NOTES = (
    _Note(210, _TEAM, "style", "feedback", "Keep pull requests small, and say why in the description.", (90, 30)),
    _Note(
        205, _TEAM, "deploy", "project", "Deploys go out from main, after the smoke tests.", (118, 96, 70, 41, 16, 2)
    ),
    _Note(200, _TEAM, "vendors", "reference", "The tax provider allows 50 requests a second."),
    _Note(150, _REVIEWER, "migrations", "feedback", "Ask for a rollback plan with each migration.", (80, 44, 12)),
    _Note(140, _REVIEWER, "money", "feedback", "Prices are whole cents. Reject floats.", (60, 25)),
    _Note(130, _TEAM, "auth", "project", "Tokens are checked in `src/auth.js`.", (101, 77, 50, 22, 5)),
    _Note(110, _REVIEWER, "flaky", "project", "The cart test is flaky; one retry is fine.", (33,)),
    _Note(85, _TEAM, "search", "project", "The search prototype ranks by title alone.", (84,)),
    _Note(60, _REVIEWER, "logging", "feedback", "No card numbers in logs, even masked."),
    _Note(45, _TEAM, "freeze", "project", "No schema changes until the sale is over.", (40, 20), "ttl_days: 30\n"),
    _Note(9, _TEAM, "refunds", "project", "Refunds over 200 need a second approval; see `src/auth.js`.", (3,)),
)


def _build(root: Path, now: datetime) -> None:
    try:
        root.mkdir(parents=True, exist_ok=True)
        if any(root.iterdir()):
            raise MemlintError(f"{root} is not empty; give the demo a new folder")
    except OSError as error:
        raise MemlintError(f"cannot make the folder {root}: {error.strerror}") from None
    create_repository(root, _story(now))


def _story(now: datetime) -> Iterator[Draft]:
    def ago(days: int) -> datetime:
        return now - timedelta(days)

    yield Draft(ago(220), "Start the shop", {"src/auth.js": _AUTH, "src/cart.js": "export const cart = [];\n"})
    indexes = dict.fromkeys((_TEAM, _REVIEWER), "# Memory\n\n")
    for note in _NOTES:
        indexes[note.store] += f"- [{note.name.title()}]({note.name}.md)\n"
        text = f"---\nname: {note.name}\ntype: {note.type}\n{note.more_keys}---\n\n{note.body}\n"
        files = {f"{note.store}/{note.name}.md": text, f"{note.store}/MEMORY.md": indexes[note.store]}
        yield Draft(ago(note.days_ago), f"Remember {note.name}", files)
    yield Draft(ago(6), "Move auth to TypeScript", {"src/auth.js": None, "src/auth.ts": _AUTH})
    reads = sorted((iso_time(ago(days)), f"{note.store}/{note.name}.md") for note in _NOTES for days in note.reads)
    log = "".join(json.dumps({"time": time, "path": path}) + "\n" for time, path in reads)
    yield Draft(ago(2), "Add the recall log", {"recall.jsonl": log, "memlint.toml": 'usage = ["recall.jsonl"]\n'})
    wiped = dict.fromkeys(f"{_REVIEWER}/{note.name}.md" for note in _NOTES if note.store == _REVIEWER)
    yield Draft(ago(1), "Sync agent files", {**wiped, f"{_REVIEWER}/MEMORY.md": "# Memory\n\n"})


@click.command()
@click.argument("folder", metavar="[DIR]", required=False)
def demo(folder: str | None) -> int:
    """Build a small sample repository and check it. DIR is by default a temporary folder."""
    root = Path(folder or tempfile.mkdtemp(prefix="memlint-demo-")).resolve()
    _build(root, datetime.now(UTC))
    terminal.say(f"Built a sample repository in {root}. This is `memlint check` there:")
    terminal.say()
    with chdir(root):
        session = open_session(Request())
        report = run.check(session)
        terminal.emit(run.render(session, session.plugins.reporters["text"], replace(report, style=terminal.style())))
    terminal.say()
    terminal.say(f"That check exits with {report.exit_code:d}. Next: cd {shell_word(str(root))}")
    terminal.say("and try `memlint restore`, `memlint check --fix`, `memlint status` or `memlint review`.")
    return ExitCode.BUG if report.crashes else ExitCode.PASSED
