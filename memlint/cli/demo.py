"""`memlint demo`."""

from __future__ import annotations

import tempfile
from contextlib import chdir
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import click

from memlint.actions.demo import build_demo
from memlint.cli import terminal
from memlint.engine import run
from memlint.engine.opening import open_session
from memlint.engine.request import Request
from memlint.errors import ExitCode
from memlint.text import shell_word


@click.command()
@click.argument("folder", metavar="[DIR]", required=False)
def demo(folder: str | None) -> int:
    """Build a small sample repository and check it. DIR is by default a temporary folder."""
    root = Path(folder or tempfile.mkdtemp(prefix="memlint-demo-")).resolve()
    build_demo(root, datetime.now(UTC))
    terminal.say(f"Built a sample repository in {root}. This is `memlint check` there:")
    terminal.say()
    with chdir(root):
        report = run.check(open_session(Request()))
        terminal.emit(report.session.plugins.reporters["text"](replace(report, style=terminal.style())))
    terminal.say()
    terminal.say(f"That check exits with {report.exit_code:d}. Next: cd {shell_word(str(root))}")
    terminal.say("and try `memlint restore`, `memlint check --fix`, `memlint status` or `memlint review`.")
    return ExitCode.BUG if report.crashes else ExitCode.PASSED
