"""What `memlint check` prints and saves."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from memlint.cli import terminal
from memlint.engine import run
from memlint.engine.opening import open_session
from memlint.engine.report import Report, Reporter
from memlint.engine.session import Session
from memlint.engine.style import Style
from memlint.errors import ExitCode, MemlintError
from memlint.text import nearest, plural

_MOST_ROUNDS_OF_FIXES = 10


class Destinations:
    """Standard output and the `--report` files. A wrong format is refused before any rule runs."""

    def __init__(self, session: Session, format_name: str, reports: Sequence[str]) -> None:
        self._reporter, self._shows_crashes = _reporter(session, format_name), format_name in ("text", "github")
        self._files = [_report_file(session, report) for report in reports]

    def send(self, report: Report, verbose: int, quiet: int) -> None:
        for reporter, file in self._files:
            _save(file, reporter(replace(report, style=Style(verbose))))
        terminal.emit(self._reporter(replace(report, style=terminal.style(verbose - quiet))))
        for crash in () if self._shows_crashes else report.crashes:
            for line in (f"the rule {crash.rule} crashed on {crash.path}:", *crash.traceback.splitlines()):
                terminal.say(line, err=True)


def _reporter(session: Session, name: str) -> Reporter:
    reporters = session.plugins.reporters
    if name not in reporters:
        raise MemlintError(f"unknown format {name}; {nearest(name, list(reporters))}")
    return reporters[name]


def _report_file(session: Session, report: str) -> tuple[Reporter, Path]:
    name, _, file = report.partition(":")
    if not file:
        raise MemlintError(f"--report {report}: write it as FORMAT:FILE, such as sarif:memlint.sarif")
    return _reporter(session, name), Path(file)


def _save(file: Path, text: str) -> None:
    # Not by renaming a draft: the file may be a pipe, or one that a CI runner holds open.
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, "utf-8", "backslashreplace")
    except OSError as error:
        raise MemlintError(f"cannot write the report {file}: {error.strerror}") from None


def list_checks(session: Session) -> int:
    checks = run.collect(session)
    for path, rule in checks:
        terminal.say(f"{path}::{rule}")
    terminal.say(f"{plural(len(checks), 'check')} collected")
    return ExitCode.PASSED if session.stores or session.at_base else ExitCode.NO_MEMORIES


def after_fixing(report: Report) -> Report:
    """Apply the fixes, and check again so that the report tells what is left."""
    from memlint.actions.fixes import apply_fixes

    made: Counter[str] = Counter()
    # Of two fixes that overlap, a round makes one. The limit is for a plugin whose fix never settles.
    for _ in range(_MOST_ROUNDS_OF_FIXES):
        if not (edits := apply_fixes(report)):
            break
        made.update({edit.path: edit.count for edit in edits})
        report = run.check(open_session(report.session.request))
    for path, count in made.items():
        terminal.say(f"fixed {path} ({plural(count, 'fix', 'fixes')})", err=True)
    return report


def show_fixes(report: Report) -> None:
    from memlint.actions.fixes import planned_fixes

    terminal.emit("".join(edit.diff() for edit in planned_fixes(report)))
