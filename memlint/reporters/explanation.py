"""What `memlint explain` says about a rule or a memory."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from datetime import datetime

from memlint.engine.health import Health, health_of
from memlint.engine.report import Report
from memlint.evidence.drift.verdict import Verdict
from memlint.evidence.salience import NO_COVER
from memlint.memory.secrets import redact
from memlint.model import Memory, Rule, Skip
from memlint.text import plural


def rule_explanation(parts: Sequence[Rule]) -> list[str]:
    """`parts` are the functions that share the rule's name."""
    defaults = ", ".join(f"`{name} = {value!r}`" for part in parts for name, value in part.options.items())
    doc = "\n\n".join(part.doc for part in parts if part.doc)
    ending = ["", f"Defaults: {defaults}."] if defaults else []
    return [f"{parts[0].name} ({parts[0].level})", "", *doc.split("\n"), *ending]


def memory_explanation(report: Report, memory: Memory) -> Iterator[str]:
    yield memory.path
    for label, text in _facts(report, health_of(report.session, memory)):
        yield redact(f"  {label:<10}{text}")
    yield from _citations(report, memory)
    findings = [finding for finding in report.findings if finding.path == memory.path]
    yield from ("", "findings" if findings else "no findings")
    advised: set[str | None] = set()
    for finding in findings:
        text = finding.fact if finding.remedy in advised else finding.message
        advised.add(finding.remedy)
        yield f"  {finding.level} {finding.rule}{f' on line {finding.line}' if finding.line else ''}: {text}"


def _citations(report: Report, memory: Memory) -> Iterator[str]:
    try:
        verdicts: Sequence[Verdict] = report.session.fixtures.of(memory)["_citations"]
    except Skip as skip:
        yield from ("", f"citations are not checked: {skip}")
        return
    yield from ("", "citations" if verdicts else "no citations of files or symbols")
    for cited, line, reason, dead, blind_spot in verdicts:
        outcome = "unknown" if blind_spot else "ok" if dead is None else "doubtful" if dead.doubt else "dead"
        doubt = f", but {dead.doubt}" if dead and dead.doubt else ""
        yield redact(f"  {f'line {line}':<10}{outcome:<10}{cited} {reason}{doubt}")


def _facts(report: Report, health: Health) -> Iterator[tuple[str, str]]:
    memory, age, recall, salience = health.memory, health.age, health.recall, health.salience

    def ago(moment: datetime | None, otherwise: str) -> str:
        return (
            f"{moment.date()}, {plural((report.now.date() - moment.date()).days, 'day')} ago" if moment else otherwise
        )

    yield "store", f"{memory.store.path} ({memory.store.layout})"
    yield "type", memory.type or "none"
    if health.standing.exemption:
        until = f" until {health.standing.snoozed_until}" if health.standing.exemption == "snoozed" else ""
        yield "exempt", f"{health.standing.exemption}{until}, so never stale or faded"
    if former := sorted(report.session.lineage.names(memory.path) - {memory.path}):
        yield "was", ", ".join(former)
    yield "created", ago(age.created, "unknown")
    yield "modified", f"{ago(age.modified, 'unknown')} ({age.source})"
    yield "verified", ago(age.verified, "never")
    yield "expires", f"after {health.expiry.date} ({health.expiry.reason})" if health.expiry else "never"
    if recall.covered:
        times = f"{plural(recall.count, 'time')} in {plural(len(recall.covered), 'logged day')}"
        yield "recalled", f"{times}; last on {ago(recall.last, '')}" if recall.count else times
    reason = age.source if recall.covered else NO_COVER
    yield "salience", f"{salience.value:.3f} ({salience.reason})" if salience else f"unknown: {reason}"
