"""The review queue, and one memory's card."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from memlint.actions.review import Doubt
from memlint.dates import iso
from memlint.engine.report import Report
from memlint.memory.secrets import redact
from memlint.reporters.json import SCHEMA, dump, finding_fields
from memlint.reporters.status.json import memory_fields
from memlint.text import plural

_LINES_SHOWN, _LINE_WIDTH = 24, 400


def queue_as_json(report: Report, queue: Sequence[Doubt]) -> str:
    entries = [
        {**memory_fields(doubt.health), "findings": list(map(finding_fields, doubt.findings))} for doubt in queue
    ]
    return dump({"schema": SCHEMA, "now": iso(report.now), "queue": entries})


def queue_as_text(queue: Sequence[Doubt]) -> Iterator[str]:
    for number, doubt in enumerate(queue, 1):
        yield f"{number}. {doubt.path} ({age_and_use(doubt)})"
        yield from _findings(doubt)
    yield f"{plural(len(queue), 'memory', 'memories')} to review, most harmful first."
    yield "Is each still true? Edit it, or run memlint verify, pin, snooze or archive on its path."


def card(doubt: Doubt) -> Iterator[str]:
    """The start of the text, and each line that a finding is about."""
    memory = doubt.health.memory
    lines = redact(memory.text).rstrip("\n").split("\n")
    flagged, last = {finding.line for finding in doubt.findings}, 0
    for number, line in enumerate(lines, 1):
        if number <= _LINES_SHOWN or not flagged.isdisjoint((number - 1, number, number + 1)):
            yield from ["       ..."] if number > last + 1 else []
            text = line[:_LINE_WIDTH] + "..." * (len(line) > _LINE_WIDTH)
            yield f"{'>' if number in flagged else ' '}{number:>4} | {text}"
            last = number
    yield from [f"       ... and {plural(len(lines) - last, 'more line')}"] if last < len(lines) else []
    yield ""
    yield f"   {age_and_use(doubt)}"
    yield from _findings(doubt)


def age_and_use(doubt: Doubt) -> str:
    health = doubt.health
    age = "age unknown" if health.age_days is None else f"{plural(health.age_days, 'day')} old"
    if health.last_used:
        return f"{age}; used {plural(len(health.recall.uses), 'time')}, last on {health.last_used.date()}"
    return f"{age}; {'never used' if health.recall.covered else 'no usage log'}"


def _findings(doubt: Doubt) -> Iterator[str]:
    for finding in doubt.findings:
        yield f"   {finding.rule}{f', line {finding.line}' if finding.line else ''}: {finding.fact}"
