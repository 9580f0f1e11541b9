"""The review queue, and one memory's card."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from memlint.commands.review.queue import ReviewItem
from memlint.commands.status.overview import memory_fields
from memlint.dates import iso_time
from memlint.engine.report import Report
from memlint.memory.secrets import redact
from memlint.reporters.json import SCHEMA, dump, finding_fields
from memlint.text import plural

_LINES_SHOWN, _LINE_WIDTH = 24, 400


def queue_as_json(report: Report, queue: Sequence[ReviewItem]) -> str:
    entries = [{**memory_fields(item.health), "findings": list(map(finding_fields, item.findings))} for item in queue]
    return dump({"schema": SCHEMA, "now": iso_time(report.now), "queue": entries})


def queue_as_text(queue: Sequence[ReviewItem], length: int) -> Iterator[str]:
    for number, item in enumerate(queue, 1):
        yield f"{number}. {item.path} ({age_and_use(item)})"
        yield from _findings(item)
    shown = f"{len(queue):,} of " * (length > len(queue))
    yield f"{shown}{plural(length, 'memory', 'memories')} to review, the likeliest to be false first."
    yield "Is each still true? Edit it, or run memlint verify, pin, snooze or archive on its path."


def card(item: ReviewItem) -> Iterator[str]:
    """The start of the text, and each line that a finding is about."""
    memory = item.health.memory
    lines = redact(memory.text).rstrip("\n").split("\n")
    flagged, last = {finding.line for finding in item.findings}, 0
    for number, line in enumerate(lines, 1):
        if number <= _LINES_SHOWN or not flagged.isdisjoint((number - 1, number, number + 1)):
            yield from ["       ..."] if number > last + 1 else []
            text = line[:_LINE_WIDTH] + "..." * (len(line) > _LINE_WIDTH)
            yield f"{'>' if number in flagged else ' '}{number:>4} | {text}"
            last = number
    yield from [f"       ... and {plural(len(lines) - last, 'more line')}"] if last < len(lines) else []
    yield ""
    yield f"   {age_and_use(item)}"
    yield from _findings(item)


def age_and_use(item: ReviewItem) -> str:
    health = item.health
    age = "age unknown" if health.age_days is None else f"{plural(health.age_days, 'day')} old"
    if health.last_used:
        return f"{age}; used {plural(len(health.recall.uses), 'time')}, last on {health.last_used.date()}"
    return f"{age}; {'never used' if health.recall.covered else 'no usage log'}"


def _findings(item: ReviewItem) -> Iterator[str]:
    for finding in item.findings:
        yield f"   {finding.rule}{f', line {finding.line}' if finding.line else ''}: {finding.fact}"
    if item.changed:
        yield f"   {item.changed:,} of the files and folders that it cites changed since it was written or verified"
