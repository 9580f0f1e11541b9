"""`memlint restore`."""

from __future__ import annotations

from typing import Any

import click

from memlint.actions import restore as restoring
from memlint.cli import options, terminal
from memlint.engine.request import Request
from memlint.errors import ExitCode
from memlint.text import first_few, plural


@click.command()
@options.paths
@options.change
@options.claude
@options.settings
def restore(**flags: Any) -> int:
    """Bring back lost or archived memories. Newer text is kept.

    With no PATH, this undoes the present loss. A PATH may be any memory that was archived or deleted.
    """
    request = Request(**flags)
    with terminal.working("Finding what was lost"):
        done = restoring.restore(request)
    if not done.restored:
        terminal.say("there is no loss to undo; name an archived or deleted memory to bring that back")
        return ExitCode.PASSED
    if done.ignored:
        terminal.say(
            f"on disk, but git-ignored: {first_few(done.ignored)}; remove the ignore rule, then `git add` them"
        )
    if restored := [path for path in done.restored if path not in done.ignored]:
        count = plural(len(restored), "memory", "memories")
        terminal.say(f"restored {'and staged ' * request.staged}{count}: {first_few(restored)}")
    for path in done.merged:
        terminal.say(f"kept the newer text of {path}, below the restored text")
    for index in done.indexes:
        terminal.say(f"updated {index}")
    return ExitCode.FAILED if done.ignored else ExitCode.PASSED
