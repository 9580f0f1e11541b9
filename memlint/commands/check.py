"""`memlint check`: running the rules, and printing, saving or fixing what they find."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from memlint.commands.shared import options, terminal
from memlint.commands.shared.outlet import save_report
from memlint.commands.shared.projects import check_by_project
from memlint.engine import run
from memlint.engine.report import Report, Style
from memlint.engine.session import Session, open_session
from memlint.engine.target import Request
from memlint.errors import ExitCode, MemlintError
from memlint.git.other_tips import parents_of_a_clean_merge
from memlint.text import nearest, plural

_MOST_ROUNDS_OF_FIXES, _MOST_FIXED_LISTED = 10, 20


@click.command()
@options.paths
@options.change
@options.rev
@options.evidence
@options.strict
@click.option(
    "--format", "format_name", metavar="F", default="text", help="text, json, github, markdown, sarif, junit or html."
)
@click.option("--report", "reports", metavar="F:FILE", multiple=True, help="Also write a report to a file.")
@click.option("--fix", is_flag=True, help="Apply the safe fixes.")
@click.option("--diff", is_flag=True, help="Show the fixes, and change nothing.")
@click.option("--unsafe-fixes", is_flag=True, help="With --fix or --diff: also the fixes that are likely, not proven.")
@click.option("--heal", is_flag=True, help="With --staged: restore a loss that would fail the commit.")
@options.keyword
@click.option("-q", "--quiet", count=True, help="Print the findings and the totals alone.")
@click.option("-v", "--verbose", count=True, help="List every finding, with notes and existing ones.")
@click.option("--collect-only", is_flag=True, help="List the checks without running them.")
def check(
    format_name: str,
    reports: Sequence[str],
    fix: bool,
    diff: bool,
    unsafe_fixes: bool,
    heal: bool,
    quiet: int,
    verbose: int,
    collect_only: bool,
    **flags: Any,
) -> int:
    """Run the rules. PATH is a repository, a store or a memory."""
    if unsafe_fixes and not (fix or diff):
        raise MemlintError("--unsafe-fixes goes with --fix, or with --diff to see them first")
    if heal and not flags["staged"]:
        raise MemlintError("--heal is for a commit; give --staged too, or run `memlint restore`")
    wants_html = any(name.partition(":")[0] == "html" for name in (format_name, *reports))
    may_narrow = not (verbose or fix or diff or wants_html)
    request = Request(**flags, needs_every_plugin=True, may_narrow=may_narrow, may_fork=True)
    with terminal.working("Checking memories"):
        session = open_session(request)
        destinations = _Destinations(session, format_name, reports)
        report = None if collect_only else check_by_project(session)
    if report is None:
        return _list_checks(session)
    if diff:
        from memlint.commands.shared.fixes import planned_fixes  # a plain check does without it

        terminal.emit("".join(edit.diff() for edit in planned_fixes(session, report, unsafe_fixes)))
    else:
        session, report = _after_healing(session, report) if heal else (session, report)
        session, report = _after_fixing(session, report, unsafe_fixes) if fix else (session, report)
        destinations.send(session, report, verbose, quiet)
    return report.exit_code


class _Destinations:
    """Standard output and the `--report` files. A wrong format is refused before any rule runs."""

    def __init__(self, session: Session, format_name: str, reports: Sequence[str]) -> None:
        self._reporter, self._shows_crashes = _reporter(session, format_name), format_name in ("text", "github")
        self._files = [_report_file(session, report) for report in reports]

    def send(self, session: Session, report: Report, verbose: int, quiet: int) -> None:
        for reporter, file in self._files:
            save_report(file, run.render(session, reporter, replace(report, style=Style(verbose))))
        terminal.emit(run.render(session, self._reporter, replace(report, style=terminal.style(verbose - quiet))))
        for crash in () if self._shows_crashes else report.crashes:
            for line in (f"the rule {crash.rule} crashed on {crash.path}:", *crash.traceback.splitlines()):
                terminal.say(line, err=True)


def _reporter(session: Session, name: str) -> Callable[..., str]:
    reporters = session.plugins.reporters
    if name not in reporters:
        raise MemlintError(f"unknown format {name}; {nearest(name, list(reporters))}")
    return reporters[name]


def _report_file(session: Session, report: str) -> tuple[Callable[..., str], Path]:
    name, _, file = report.partition(":")
    if not file:
        raise MemlintError(f"--report {report}: write it as FORMAT:FILE, such as sarif:memlint.sarif")
    return _reporter(session, name), Path(file)


def _list_checks(session: Session) -> int:
    checks = run.collect(session)
    for path, rule in checks:
        terminal.say(f"{path}::{rule}")
    terminal.say(f"{plural(len(checks), 'check')} collected")
    return ExitCode.PASSED if session.stores or session.at_base else ExitCode.NO_MEMORIES


def _after_healing(session: Session, report: Report) -> tuple[Session, Report]:
    """Restore and stage what the commit would lose, and check again."""
    losses = [finding for finding in report.findings if finding.is_loss and report.fails(finding)]
    # git has settled the tree of a clean merge before its hook runs, so what is staged then would not be in it.
    if not losses or session.target.kind != "staged changes" or parents_of_a_clean_merge():
        return session, report
    from memlint.commands.restore.command import restore_losses

    for loss in losses:
        terminal.say(f"memlint: healing {loss.path}: {loss.fact}", err=True)
    lenient = open_session(replace(session.request, may_be_missing=True))
    restore_losses(lenient, lambda line: terminal.say(f"  {line}", err=True))
    session = open_session(session.request)
    return session, run.check(session)


def _after_fixing(session: Session, report: Report, unsafe_fixes: bool) -> tuple[Session, Report]:
    """Apply the fixes, and check again so that the report tells what is left."""
    from memlint.commands.shared.fixes import apply_fixes

    made: Counter[str] = Counter()
    # Of two fixes that overlap, a round makes one. The limit is for a plugin whose fix never settles.
    for _ in range(_MOST_ROUNDS_OF_FIXES):
        if not (edits := apply_fixes(session, report, unsafe_fixes)):
            break
        made.update({edit.path: edit.count for edit in edits})
        session = open_session(session.request)
        report = check_by_project(session)
    lines = made if len(made) <= _MOST_FIXED_LISTED else {plural(len(made), "file"): made.total()}
    for path, count in lines.items():
        terminal.say(f"fixed {path} ({plural(count, 'fix', 'fixes')})", err=True)
    return session, report
