"""`memlint explain`."""

from __future__ import annotations

import os
from typing import Any

import click

from memlint.cli import options, terminal
from memlint.engine import run
from memlint.engine.loading import load_plugins
from memlint.engine.opening import open_session
from memlint.engine.request import Request
from memlint.errors import MemlintError
from memlint.model import is_markdown
from memlint.reporters.explanation import memory_explanation, rule_explanation
from memlint.text import nearest


@click.command()
@click.argument("subject", metavar="RULE_OR_FILE")
@options.rev
@options.evidence
def explain(subject: str, **flags: Any) -> None:
    """Explain a rule, or one memory.

    For a memory: how it got its dates and score, and what became of each thing that it cites.
    """
    if is_markdown(subject):
        lines = _of_memory(subject, Request(paths=[subject], **flags))
    else:
        rules = load_plugins(flags["plugins"]).rules
        if not any(rule.name == subject for rule in rules):
            hint = (
                "name one of its files" if os.path.isdir(subject) else nearest(subject, sorted({r.name for r in rules}))
            )
            raise MemlintError(f"{subject} is neither a rule nor a Markdown file; {hint}")
        lines = rule_explanation([rule for rule in rules if rule.name == subject])
    for line in lines:
        terminal.say(line)


def _of_memory(subject: str, request: Request) -> list[str]:
    with terminal.working("Reading history"):
        session = open_session(request)
        (path,) = session.target.selected
        memory = session.memory(path)
        if memory is None:
            cause = session.document(path).problem if path in session.tree else "is not in the checked tree"
            raise MemlintError(f"{subject} {cause or 'is blank or excluded, so it is no memory'}")
        return list(memory_explanation(run.check(session), memory))
