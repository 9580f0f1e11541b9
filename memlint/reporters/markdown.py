"""A summary for a pull request or a CI step."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from memlint import Report, Result, plural, printable
from memlint.reporters.phrases import (
    by_cause,
    cause_of,
    check_command,
    cut,
    place_name,
    skips_by_reason,
    the_others,
    totals,
    what_fixes_mend,
)

# GitHub drops a step summary of over 1 MiB whole. These keep one under it, whatever the text.
_MOST_ROWS, _LONGEST_CELL = 100, 500
_ROOM_FOR_DELETED = 200_000
_MOST_EXISTING = 5


def render(report: Report) -> str:
    return "\n".join(_lines(report)) + "\n"


def _lines(report: Report) -> Iterator[str]:
    yield f"## memlint {'failed' if report.exit_code else 'passed'}"
    yield f"\n{totals(report)} ({report.subject})."
    yield from (f"\n> {_inert(notice)}" for notice in report.notices[:_MOST_EXISTING])
    yield "\n| store | layout | before | after |\n|---|---|--:|--:|"
    for store in sorted(report.stores, key=lambda s: s.at_base in (None, s.files))[:_MOST_ROWS]:
        before = "" if store.at_base is None else store.at_base
        yield f"| {_inert(place_name(report, store.path))} | {_inert(store.layout)} | {before} | {store.files} |"
    yield from _table(report, "Findings", [f for f in report.new if f.level != "note" or f.is_loss], _MOST_ROWS)
    if fixes := what_fixes_mend(report):
        yield f"\n{printable(fixes)}."
    yield from _deleted(report)
    yield from _table(report, "Already so at the base", [f for f in report.findings if f.existing], _MOST_EXISTING)
    yield from (f"\nThe rule {_inert(crash.rule)} crashed; the log has the traceback." for crash in report.crashes)
    yield from (f"\nSkipped {_inert(f'{rules}: {why}')}" for rules, why in skips_by_reason(report)[:_MOST_EXISTING])


def _deleted(report: Report) -> Iterator[str]:
    if paths := report.deleted:
        yield f"\n### Deleted: {plural(len(paths), 'file')}\n"
    room = _ROOM_FOR_DELETED
    for number, path in enumerate(paths):
        line = f"- {_inert(path)}"
        if (room := room - len(line.encode()) - 1) < 0:
            yield _the_rest(report, len(paths) - number)
            return
        yield line


def _table(report: Report, title: str, findings: Sequence[Result], most: int) -> Iterator[str]:
    if findings:
        yield f"\n### {title}\n\n| level | rule | where | what |\n|---|---|---|---|"
    causes = by_cause(findings)
    for cause in causes[:most]:
        first = cause[0]
        cells = " | ".join(map(_inert, (first.rule, place_name(report, first.place), first.message)))
        if len(cause) > 1:
            cells += f"<br>**{_inert(the_others(cause))}**"
        elif first.cause and first.data.get("subject"):
            cells += f"<br>from {_inert(cause_of(first))}"
        yield f"| {first.level} | {cells} |"
    if rest := sum(map(len, causes[most:])):
        yield _the_rest(report, rest)


def _the_rest(report: Report, count: int) -> str:
    return f"\nAnd {count:,} more; {printable(check_command(report, '-v'))} lists them."


def _inert(text: str) -> str:
    """Text that can open no markup, link, mention or table cell."""
    shown = cut(printable(text), _LONGEST_CELL).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"[\\`*_\[\]|~$@#!]|:(?=//)|(?<=www)\.", r"\\\g<0>", shown)
