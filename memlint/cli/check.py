"""`memlint check`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import click

from memlint.cli import options, terminal
from memlint.engine.opening import open_session
from memlint.engine.request import Request


@click.command()
@options.paths
@options.change
@options.rev
@options.evidence
@click.option("--strict", is_flag=True, help="Warnings fail too.")
@click.option(
    "--format", "format_name", metavar="F", default="text", help="text, json, github, markdown, sarif, junit or html."
)
@click.option("--report", "reports", metavar="F:FILE", multiple=True, help="Also write a report to a file.")
@click.option("--fix", is_flag=True, help="Apply the safe fixes.")
@click.option("--diff", is_flag=True, help="Only show the safe fixes.")
@click.option("-k", "keyword", metavar="EXPR", help="Run the checks whose path::rule matches, as in pytest.")
@click.option("-q", "--quiet", count=True, help="Print the findings and the totals alone.")
@click.option("-v", "--verbose", count=True, help="List every finding, with notes and existing ones.")
@click.option("--collect-only", is_flag=True, help="List the checks without running them.")
def check(
    format_name: str,
    reports: Sequence[str],
    fix: bool,
    diff: bool,
    quiet: int,
    verbose: int,
    collect_only: bool,
    **flags: Any,
) -> int:
    """Run the rules. PATH is a repository, a store or a memory."""
    wants_html = any(name.partition(":")[0] == "html" for name in (format_name, *reports))
    request = Request(**flags, may_fork=True, may_narrow=not (verbose or fix or diff or wants_html))
    with terminal.working("Checking memories"):
        session = open_session(request)
        from memlint.cli import outputs  # not before git is at work: these load the whole engine
        from memlint.engine import run

        destinations = outputs.Destinations(session, format_name, reports)
        report = None if collect_only else run.check(session)
    if report is None:
        return outputs.list_checks(session)
    if diff:
        outputs.show_fixes(report)
    else:
        report = outputs.after_fixing(report) if fix else report
        destinations.send(report, verbose, quiet)
    return report.exit_code
