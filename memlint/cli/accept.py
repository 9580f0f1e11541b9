"""`memlint accept`."""

from __future__ import annotations

from typing import Any

import click

from memlint.actions import accept as accepting
from memlint.cli import options, terminal
from memlint.engine.request import Request
from memlint.errors import MemlintError
from memlint.text import first_few, plural


@click.command()
@options.paths
@click.option("--reason", metavar="TEXT", required=True, help="Why the loss is intended. Reviewers will see it.")
@options.change
@options.settings
def accept(reason: str, **flags: Any) -> None:
    """Record that the present loss is intended."""
    if not reason.strip():
        raise MemlintError("--reason is empty; say why the loss is intended")
    request = Request(**flags)
    with terminal.working("Finding the loss"):
        done = accepting.accept(request, reason.strip())
    if not done.paths:
        terminal.say("there is no loss to accept; give the same --staged or --base as the check that failed")
        return
    terminal.say(
        f"accepted the loss of {plural(len(done.paths), 'memory', 'memories')}: {first_few(sorted(done.paths))}"
    )
    for index in sorted(done.indexes):
        terminal.say(f"took their entries out of {index}")
    for file in done.records:
        terminal.say(f"staged {file}" if request.staged else f"wrote {file}; commit it with the change")
