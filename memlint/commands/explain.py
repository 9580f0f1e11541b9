"""`memlint explain`: a rule's documentation, or all that is known of one memory."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

import click

from memlint.checks.claims.claim import Verdict, all_verdicts
from memlint.checks.recall.health import Health, health_of
from memlint.checks.recall.recall import NO_COVER
from memlint.commands.shared import options, terminal
from memlint.commands.shared.briefs.brief import brief_fields, brief_of
from memlint.commands.shared.briefs.cited_code import cited_code
from memlint.commands.shared.choosing import readable_memory
from memlint.commands.shared.memory_fields import memory_fields
from memlint.dates import iso_time
from memlint.engine import run
from memlint.engine.plugins import load_plugins
from memlint.engine.session import Session, open_session
from memlint.engine.target import Request
from memlint.errors import MemlintError
from memlint.memory.memory import Memory
from memlint.memory.secrets import redact
from memlint.model import Rule, Skip, is_markdown
from memlint.reporters.json import SCHEMA, dump, finding_fields
from memlint.text import nearest, plural


@click.command()
@click.argument("subject", metavar="RULE_OR_FILE")
@options.rev
@options.evidence
@options.text_or_json
def explain(subject: str, format_name: str, **flags: Any) -> None:
    """Explain a rule, or one memory.

    For a memory: how it got its dates and score, and what became of each thing that it cites.
    """
    if is_markdown(subject):
        with terminal.working("Reading history"):
            session = open_session(Request(paths=[subject], **flags))
            memory = readable_memory(session, session.target.selected[0])
            fields = _memory_evidence(session, memory) if format_name == "json" else None
            lines = [] if fields else list(_memory_explanation(session, memory))
    else:
        parts = _named_rule(subject, flags["plugins"])
        fields, lines = _rule_fields(parts) if format_name == "json" else None, rule_explanation(parts)
    if fields:
        terminal.emit(dump({"schema": SCHEMA, **fields}))
        return
    for line in lines:
        terminal.say(line)


def _named_rule(subject: str, plugins: Sequence[str]) -> list[Rule]:
    rules = load_plugins(plugins).rules
    if parts := [rule for rule in rules if rule.name == subject]:
        return parts
    hint = "name one of its files" if os.path.isdir(subject) else nearest(subject, sorted({r.name for r in rules}))
    raise MemlintError(f"{subject} is neither a rule nor a Markdown file; {hint}")


def _rule_fields(parts: Sequence[Rule]) -> dict[str, object]:
    return {"rule": parts[0].name, "level": parts[0].level, "doc": "\n".join(rule_explanation(parts)[2:])}


def _memory_evidence(session: Session, memory: Memory) -> dict[str, object]:
    """What a brief holds, and the verdict on every citation."""
    findings = [finding for finding in run.check(session).findings if finding.path == memory.path]
    brief = brief_of(session, health_of(session, memory), findings, cited_code(session, [memory])[memory.path])
    verdicts: Sequence[Verdict] = ()
    with suppress(Skip):  # `not_compared` gives the reason
        verdicts = all_verdicts(memory, session)
    return {
        "now": iso_time(session.now),
        **memory_fields(brief.health),
        "findings": list(map(finding_fields, findings)),
        "citations": [
            {"cited": redact(v.cited), "line": v.line, "outcome": _outcome(v), "reason": redact(_reason(v))}
            for v in verdicts
        ],
        **brief_fields(brief),
    }


def rule_explanation(parts: Sequence[Rule]) -> list[str]:
    """`parts` are the functions that share the rule's name."""
    defaults = ", ".join(f"`{name} = {value!r}`" for part in parts for name, value in part.options.items())
    doc = "\n\n".join(part.doc for part in parts if part.doc)
    ending = ["", f"Defaults: {defaults}."] if defaults else []
    return [f"{parts[0].name} ({parts[0].level})", "", *doc.split("\n"), *ending]


def _memory_explanation(session: Session, memory: Memory) -> Iterator[str]:
    report = run.check(session)
    yield memory.path
    for label, text in _facts(session, health_of(session, memory)):
        yield f"  {label:<10}{text}"
    yield from _citations(session, memory)
    findings = [finding for finding in report.findings if finding.path == memory.path]
    yield from ("", "findings" if findings else "no findings")
    advised: set[str | None] = set()
    for finding in findings:
        text = finding.fact if finding.remedy in advised else finding.message
        advised.add(finding.remedy)
        yield f"  {finding.level} {finding.rule}{f' on line {finding.line}' if finding.line else ''}: {text}"


def _citations(session: Session, memory: Memory) -> Iterator[str]:
    try:
        verdicts = all_verdicts(memory, session)
    except Skip as skip:
        yield from ("", f"citations are not checked: {skip}")
        return
    yield from ("", "citations" if verdicts else "no citations of the code")
    for verdict in verdicts:
        yield f"  {f'line {verdict.line}':<10}{_outcome(verdict):<10}{verdict.cited} {_reason(verdict)}"


def _outcome(verdict: Verdict) -> str:
    dead = verdict.dead
    return "unknown" if verdict.blind_spot else "ok" if dead is None else "doubtful" if dead.doubt else "dead"


def _reason(verdict: Verdict) -> str:
    return verdict.reason + (f", but {verdict.dead.doubt}" if verdict.dead and verdict.dead.doubt else "")


def _facts(session: Session, health: Health) -> Iterator[tuple[str, str]]:
    memory, age, recall, salience = health.memory, health.age, health.recall, health.salience

    def ago(moment: datetime | None, otherwise: str) -> str:
        return (
            f"{moment.date()}, {plural((session.now.date() - moment.date()).days, 'day')} ago" if moment else otherwise
        )

    yield "store", f"{memory.store.path} ({memory.store.layout})"
    yield "type", memory.type or "none"
    if health.standing.exemption:
        until = f" until {health.standing.snoozed_until}" if health.standing.exemption == "snoozed" else ""
        yield "exempt", f"{health.standing.exemption}{until}, so never stale or faded"
    if former := sorted(session.history.names(memory.path) - {memory.path}):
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
