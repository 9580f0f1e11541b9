"""Which memories need a review, and in what order."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter

from memlint.checks.recall.health import Health, health_of
from memlint.commands.shared.briefs.cited_code import CitedCode
from memlint.engine.report import Report, Result
from memlint.engine.session import Session

_DEFAULT_WEIGHT, _ERROR_WEIGHT = 2, 8
_USES_OF_ALWAYS_LOADED = 30
_WEIGHT_OF_AGE = 1  # up to this, a finding says only that a memory is old or unused
_WEIGHT_OF_FORM = 3  # above this, it says that the memory is false
_MOST_CHANGES = 8


@dataclass(frozen=True)
class ReviewItem:
    """A memory that needs an answer."""

    health: Health
    findings: Sequence[Result]
    """The worst first."""
    weight: float
    """That of its worst finding."""
    changed: int = 0
    """How many of the files and folders that it cites have changed since, if that was asked."""

    @property
    def path(self) -> str:
        return self.health.memory.path

    @property
    def harm(self) -> float:
        memory = self.health.memory
        uses = _USES_OF_ALWAYS_LOADED if memory.path in memory.store.always_loaded else len(self.health.recall.uses)
        faults = len({(finding.rule, finding.key) for finding in self.findings})
        evidence = self.weight + math.log2(max(1, faults)) + min(self.changed, _MOST_CHANGES) / 2
        return evidence * (1 + math.log2(1 + uses))

    @property
    def rank(self) -> tuple[int, float, int, str]:
        """However much a memory is used, its age never puts it before one that git shows to be false."""
        steps = (self.weight > _WEIGHT_OF_AGE or self.changed > 0, self.weight > _WEIGHT_OF_FORM)
        return -sum(steps), -self.harm, -(self.health.age_days or 0), self.path


def queue_of(session: Session, report: Report) -> list[ReviewItem]:
    """The likeliest to be false come first."""
    weights = {rule.name: rule.review_weight for rule in report.rules if rule.review_weight is not None}
    # A rule that gives only notes asks for a review by having a weight.
    reviewed_notes = {rule.name for rule in report.rules if rule.level == "note" and rule.name in weights}

    def weight(finding: Result) -> float:
        return _ERROR_WEIGHT if finding.level == "error" else weights.get(finding.rule, _DEFAULT_WEIGHT)

    by_path: dict[str, list[Result]] = {}
    for finding in sorted(report.findings, key=lambda finding: (-weight(finding), finding.line or 0)):
        if not finding.is_loss and (finding.level != "note" or finding.rule in reviewed_notes):
            by_path.setdefault(finding.path, []).append(finding)
    items = [
        ReviewItem(health_of(session, m), by_path[m.path], weight(by_path[m.path][0]))
        for m in session.memories(by_path)
    ]
    return sorted(items, key=attrgetter("rank"))


def with_changed_code(session: Session, queue: Sequence[ReviewItem], code: Mapping[str, CitedCode]) -> list[ReviewItem]:
    """The queue, and each memory whose cited code has changed. A file that the user named is in it regardless."""
    items = {item.path: item for item in queue}
    for memory in session.memories(code):
        changed = len(code[memory.path].changed)
        if memory.path in items:
            items[memory.path] = replace(items[memory.path], changed=changed)
        elif changed or memory.path in session.target.selected:
            items[memory.path] = ReviewItem(health_of(session, memory), [], 0, changed)
    return sorted(items.values(), key=attrgetter("rank"))
