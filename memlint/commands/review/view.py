"""The review queue, and one memory's card."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from memlint.commands.review.questions import Question
from memlint.commands.review.queue import ReviewItem
from memlint.commands.shared.fixes import Edit
from memlint.commands.shared.memory_fields import memory_fields
from memlint.dates import iso_time
from memlint.engine.report import Report, Result
from memlint.memory.secrets import redact
from memlint.reporters.json import SCHEMA, dump, finding_fields
from memlint.reporters.phrases import cause_of, cut
from memlint.text import plural

_LINES_SHOWN, _LINE_WIDTH, _FLAGGED_WIDTH = 24, 400, 2000
_SEVERAL, _PATHS_SHOWN, _FINDINGS_SHOWN = 3, 10, 4


def queue_as_json(report: Report, queue: Sequence[ReviewItem]) -> str:
    entries = [{**memory_fields(item.health), "findings": list(map(finding_fields, item.findings))} for item in queue]
    return dump({"schema": SCHEMA, "now": iso_time(report.now), "queue": entries})


def queue_as_text(queue: Sequence[ReviewItem], length: int) -> Iterator[str]:
    """`length` is that of the whole queue."""
    for number, (title, *lines) in enumerate(_entries(queue), 1):
        yield f"{number}. {title}"
        yield from lines
    shown = f"{len(queue):,} of " * (length > len(queue))
    yield f"{shown}{plural(length, 'memory', 'memories')} to review, the likeliest to be false first."
    yield "`memlint review --format markdown PATH` gives the evidence. Edit each, or verify, pin, snooze or archive it."


def _entries(queue: Sequence[ReviewItem]) -> Iterator[list[str]]:
    """A cause that several memories share is one entry, at the place of the first of them."""
    groups = _by_cause(finding for item in queue for finding in item.findings)
    shared = [group for group in groups if len({finding.path for finding in group}) >= _SEVERAL]
    causes = {group[0].cause for group in shared}
    for item in queue:
        yield from (list(_shared_cause(group)) for group in shared if group[0].path == item.path)
        own = [finding for finding in item.findings if finding.cause not in causes]
        if own or item.changed or not item.findings:
            yield [f"{item.path} ({age_and_use(item)})", *_findings(item, own)]


def _by_cause(findings: Iterable[Result]) -> list[list[Result]]:
    groups: dict[str | int, list[Result]] = {}
    for place, finding in enumerate(findings):
        groups.setdefault(finding.cause or place, []).append(finding)
    return list(groups.values())


def _shared_cause(findings: Sequence[Result]) -> Iterator[str]:
    first, paths = findings[0], list(dict.fromkeys(finding.path for finding in findings))
    yield f"{len(findings):,} findings in {len(paths):,} memories have one cause: {cause_of(first)}"
    yield f"   such as {first.rule}: {first.fact}"
    yield from (f"   in {path}" for path in paths[:_PATHS_SHOWN])
    if len(paths) > _PATHS_SHOWN:
        yield f"   and in {len(paths) - _PATHS_SHOWN:,} more"


def card(item: ReviewItem, question: Question) -> Iterator[str]:
    """The lines that the question is about. If it is about the whole memory, its start too."""
    lines = redact(item.health.memory.text).rstrip("\n").split("\n")
    flagged, last = {finding.line for finding in question.findings[:_FINDINGS_SHOWN]}, 0
    start = _LINES_SHOWN if question.yes == "verify" or None in flagged else 0
    for number, line in enumerate(lines, 1):
        if number <= start or not flagged.isdisjoint(range(number - 2, number + 3)):
            if number > last + 1:
                yield "       ..."
            mark, width = (">", _FLAGGED_WIDTH) if number in flagged else (" ", _LINE_WIDTH)
            yield f"{mark}{number:>4} | {cut(line, width)}"
            last = number
    if last < len(lines):
        yield f"       ... and {plural(len(lines) - last, 'more line')}"
    yield ""
    yield f"   {age_and_use(item)}"
    asked = question.findings
    yield from map(_finding, asked[:_FINDINGS_SHOWN])
    if asked[_FINDINGS_SHOWN:]:
        yield f"   and {len(asked) - _FINDINGS_SHOWN:,} more with this cause"
    yield from _findings(item, [])
    if later := Counter(finding.rule for finding in item.findings if finding not in asked):
        yield f"   still to come: {', '.join(f'{count:,} {rule}' for rule, count in later.items())}"


def proposed(edits: Sequence[Edit], path: str) -> Iterator[str]:
    """The lines as the fixes would leave them."""
    for edit in edits:
        yield from ("", "   The fix:" if edit.path == path else f"   The fix, in {edit.path}:")
        changed = [line for line in edit.diff().split("\n")[2:] if line.startswith(("+", "-"))]
        yield from (f"   {line[0]} {cut(line[1:], _FLAGGED_WIDTH)}" for line in changed[: 2 * _FINDINGS_SHOWN])
        if changed[2 * _FINDINGS_SHOWN :]:
            yield "   ..."


def age_and_use(item: ReviewItem) -> str:
    health = item.health
    age = "age unknown" if health.age_days is None else f"{plural(health.age_days, 'day')} old"
    if health.last_used:
        return f"{age}; used {plural(len(health.recall.uses), 'time')}, last on {health.last_used.date()}"
    return f"{age}; {'never used' if health.recall.covered else 'no usage log'}"


def _findings(item: ReviewItem, findings: Iterable[Result]) -> Iterator[str]:
    for first, *rest in _by_cause(findings):
        yield _finding(first) + f" (and {len(rest):,} more with this cause)" * bool(rest)
    if item.changed:
        yield f"   {item.changed:,} of the files and folders that it cites changed since it was written or verified"


def _finding(finding: Result) -> str:
    return f"   {finding.rule}{f', line {finding.line}' if finding.line else ''}: {finding.fact}"
