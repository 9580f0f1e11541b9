from collections.abc import Iterator, Sequence

from memlint import DeadCitation, Finding, rule
from memlint_rules._drift import finding_for


@rule("dead-command", level="warning", review_weight=6, tell_agent=True, affected_by=())
def dead_command(dead_commands: Sequence[DeadCitation]) -> Iterator[Finding]:
    """The memory gives a command whose script, target or task git shows was removed.

    An agent that runs it gets an error. The rule knows the scripts of npm, pnpm, Yarn and Bun, the targets of
    make, just and Task, and a Python project's own scripts. It reads their files and runs none. A script that
    another workspace still has gives at most a note.

    Example: a memory says "Run `npm run debug`", and a later commit takes `debug` out of `scripts`.

    Remedy: edit the line, or keep it with `<!-- memlint: ignore dead-command -->`.
    """
    for citation in dead_commands:
        yield finding_for(citation, "dead-command")
