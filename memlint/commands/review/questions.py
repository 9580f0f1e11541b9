"""What to ask of a memory. Its worst finding decides, by what it offers and not by its rule's name."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

from memlint.commands.review.queue import ReviewItem
from memlint.engine.report import Result

Answer = Literal["verify", "edit", "fix", "ignore", "pin", "snooze", "archive"]


class Question(NamedTuple):
    text: str
    yes: Answer
    others: Sequence[Answer]
    findings: Sequence[Result]
    """Those that it is about: the worst, and the memory's others with that cause."""


def question_for(item: ReviewItem) -> Question:
    worst = item.findings[0] if item.findings else None
    findings = [finding for finding in item.findings if worst and has_cause_of(finding, worst)]
    text, yes = _asked(worst)
    memory = item.health.memory
    remedies = " ".join(finding.remedy or "" for finding in item.findings)
    is_about_time = any(f"memlint {word}" in remedies for word in ("verify", "pin", "snooze"))
    fitting: dict[Answer, bool] = {
        "verify": is_about_time,
        "edit": True,
        "fix": any(map(has_fix, findings)),
        "ignore": worst is not None and worst.level != "error",
        "pin": is_about_time and not memory.store.holds_instructions,
        "snooze": is_about_time,
        "archive": not (memory.is_index or memory.store.holds_instructions),
    }
    return Question(text, yes, [answer for answer, fits in fitting.items() if fits and answer != yes], findings)


def _asked(finding: Result | None) -> tuple[str, Answer]:
    if finding is None:
        return "Is this still true?", "verify"
    if has_fix(finding):
        return "Apply this fix?" if finding.fix else "This fix is likely, not proven. Apply it?", "fix"
    verify, archive = ((finding.remedy or "").find(f"memlint {command}") for command in ("verify", "archive"))
    if verify >= 0:
        return "Is this still needed?" if 0 <= archive < verify else "Is this still true?", "verify"
    return f"Edit line {finding.line}?" if finding.line else "Edit it?", "edit"


def has_fix(finding: Result) -> bool:
    return bool(finding.fix or finding.unsafe_fix)


def has_cause_of(finding: Result, other: Result) -> bool:
    return finding == other or (other.cause is not None and finding.cause == other.cause)
