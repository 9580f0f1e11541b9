"""`memlint pre-push`: judging each ref of a push against what the remote holds."""

from __future__ import annotations

import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from memlint.commands.shared import options, terminal
from memlint.engine import run
from memlint.engine.session import open_session
from memlint.engine.target import Request
from memlint.errors import ExitCode, MemlintError
from memlint.git.push import Update, pushed_span, updates_in
from memlint.git.repository import Repository, find_repository
from memlint.git.runner import as_text


@click.command("pre-push")
@click.argument("remote", default="origin")
@click.argument("url", required=False, expose_value=False)
@options.keyword
@options.strict
@options.settings
def pre_push(remote: str, **flags: Any) -> int:
    """git's pre-push hook: check each ref of a push.

    git lists them on standard input. `memlint init` sets it up.
    """
    repository = find_repository(Path.cwd())
    if repository is None or sys.stdin.isatty():
        raise MemlintError("git runs this during a push, with the refs on standard input; `memlint init` sets that up")
    request = Request(**flags, needs_every_plugin=True)
    updates = updates_in(as_text(sys.stdin.buffer.read()))
    return max((_judge(repository, remote, update, request) for update in updates), default=ExitCode.PASSED)


def _judge(repository: Repository, remote: str, update: Update, request: Request) -> ExitCode:
    try:
        if (span := pushed_span(repository, remote, update)) is None:
            return ExitCode.PASSED
        with terminal.working(f"Checking {update.name}"):
            session = open_session(replace(request, rev=span.revision, base_exact=span.base))
            report = run.check(session)
    except MemlintError as error:
        terminal.say(f"memlint: {update.name}: {error}", err=True)
        return ExitCode.USAGE
    subject = f"push to {update.name}, {report.subject}"
    report = replace(report, is_about_a_change=True, subject=subject, style=terminal.style())
    terminal.emit(run.render(session, session.plugins.reporters["text"], report))
    if report.exit_code and span.revision != repository.head:
        terminal.say(f"memlint: {str(span.revision)[:7]} is not checked out; switch to it before you run a fix")
    return report.exit_code
