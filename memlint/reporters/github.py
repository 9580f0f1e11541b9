"""GitHub Actions annotations, followed by the text report for the log."""

from __future__ import annotations

from memlint import Report, printable
from memlint.reporters import text

_COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}
_LONGEST_MESSAGE = 4000


def render(report: Report, usage_cover: str | None) -> str:
    # GitHub shows ten annotations a level, and the findings come with loss first.
    annotations = []
    for finding in report.new:
        if finding.level != "note" or finding.is_loss:
            command = "error" if report.fails(finding) else _COMMANDS[finding.level]
            place = f"file={_property(finding.path)}" + (f",line={finding.line}" if finding.line else "")
            place += f",col={finding.column}" if finding.line and finding.column else ""
            title = _property(f"memlint {finding.rule}")
            annotations.append(f"::{command} {place},title={title}::{_data(finding.message[:_LONGEST_MESSAGE])}\n")
    return "".join(annotations) + text.render(report, usage_cover)


def _data(value: str) -> str:
    return printable(value).replace("%", "%25")


def _property(value: str) -> str:
    """A file name must come back exactly, line breaks and all."""
    parts = [_data(part) for part in value.split("\n")]
    return "%0A".join(parts).replace(":", "%3A").replace(",", "%2C")
