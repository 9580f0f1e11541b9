"""`memlint hook`, when it is given a flag. With none, `__main__` skips click."""

from __future__ import annotations

from datetime import datetime

import click

from memlint.commands.hook.serve import serve
from memlint.commands.shared import options


@click.command()
@options.now
def hook(now: datetime | None) -> None:
    """The agent's hook: guard writes to memories, and record reads.

    An agent runs this with a JSON object on standard input, when a conversation starts and around a tool
    call. It always exits 0. `memlint init --agent NAME` sets it up.
    """
    serve(now.timestamp() if now else None)
