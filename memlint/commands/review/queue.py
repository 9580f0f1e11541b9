"""The review queue, and what each answer does."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from operator import attrgetter
from pathlib import Path
from typing import Literal

from memlint.checks.freshness.marks import standing
from memlint.checks.recall.health import Health, health_of
from memlint.commands.archive import archive_memories
from memlint.commands.review.cited_code import CitedCode, cited_code
from memlint.commands.shared.fixes import edits_for
from memlint.commands.shared.workspace import Workspace, record_decision
from memlint.engine import run
from memlint.engine.report import Report, Result
from memlint.engine.session import Session, open_session
from memlint.engine.target import Request
from memlint.errors import MemlintError

SNOOZE_DAYS = 30
Answer = Literal["verify", "edit", "fix", "pin", "snooze", "archive"]
_DEFAULT_WEIGHT, _ERROR_WEIGHT = 2, 8
_USES_OF_ALWAYS_LOADED = 30
# A weight above the first says more than that a memory is old or unused; above the second, that it is false.
_WEIGHT_OF_AGE, _WEIGHT_OF_FORM = 1, 3
_MOST_CHANGES = 8


@dataclass(frozen=True)
class ReviewItem:
    """A memory that needs an answer."""

    health: Health
    findings: Sequence[Result]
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

    @property
    def answers(self) -> list[Answer]:
        has_fix = any(finding.fix for finding in self.findings)
        may_archive = not (self.health.memory.is_index or self.health.memory.store.holds_instructions)
        fitting: dict[Answer, bool] = {"fix": has_fix, "archive": may_archive}
        every: list[Answer] = ["verify", "edit", "fix", "pin", "snooze", "archive"]
        return [answer for answer in every if fitting.get(answer, True)]


def queue_of(session: Session, report: Report) -> list[ReviewItem]:
    """Most harmful first."""
    weights = {rule.name: rule.review_weight for rule in report.rules if rule.review_weight is not None}
    # A rule that gives only notes asks for a review by having a weight.
    reviewed_notes = {rule.name for rule in report.rules if rule.level == "note" and rule.name in weights}

    def weight(findings: Sequence[Result]) -> float:
        return max(_ERROR_WEIGHT if f.level == "error" else weights.get(f.rule, _DEFAULT_WEIGHT) for f in findings)

    by_path: dict[str, list[Result]] = {}
    for finding in report.findings:
        if not finding.is_loss and (finding.level != "note" or finding.rule in reviewed_notes):
            by_path.setdefault(finding.path, []).append(finding)
    items = [
        ReviewItem(health_of(session, m), by_path[m.path], weight(by_path[m.path])) for m in session.memories(by_path)
    ]
    return sorted(items, key=attrgetter("rank"))


def with_changed_code(session: Session, queue: Sequence[ReviewItem], code: Mapping[str, CitedCode]) -> list[ReviewItem]:
    """The queue, and each memory whose cited code has changed. A file that the user named is in it regardless."""
    items = {item.path: item for item in queue}
    for memory in session.memories(code):
        changed = len(code[memory.path].changed)
        if memory.path in items:
            items[memory.path] = replace(items[memory.path], changed=changed)
        elif memory.path in session.target.selected or (changed and not session.value(standing, memory).snoozed_until):
            items[memory.path] = ReviewItem(health_of(session, memory), [], 0, changed)
    return sorted(items.values(), key=attrgetter("rank"))


class Review:
    """Each answer is on disk when `answer` returns."""

    def __init__(self, request: Request, edit: Callable[[Path], None], changed: bool, limit: int | None) -> None:
        self._request, self._edit = request, edit
        self.session = session = open_session(request)
        self.report = run.check(session)
        self.code = cited_code(session, session.memories(session.selected_paths)) if changed else {}
        queue = with_changed_code(session, queue_of(session, self.report), self.code)
        self.queue, self.length = queue[:limit], len(queue)
        self._done: list[tuple[int, Answer, Workspace]] = []

    @property
    def answers(self) -> list[Answer]:
        return [answer for _, answer, _ in self._done]

    def item(self, position: int) -> ReviewItem | None:
        """What is wrong now, which earlier answers may have changed."""
        if all(place != position and answer in ("verify", "pin", "snooze") for place, answer, _ in self._done):
            return self.queue[position]
        session = open_session(self._request).about([self.queue[position].path])
        return next(iter(queue_of(session, run.check(session))), None)

    def answer(self, position: int, item: ReviewItem, answer: Answer) -> None:
        session = open_session(self._request).about([item.path])
        if item.path not in session.store_of:
            raise MemlintError(f"{item.path} is gone")
        workspace = Workspace(session)
        try:
            self._carry_out(session, workspace, item, answer)
        except BaseException:
            if answer != "edit":  # what someone typed is never taken back unasked
                workspace.undo()
            raise
        self._done.append((position, answer, workspace))

    def undo(self) -> tuple[int, Answer] | None:
        """Take back the last answer, and tell where it was given."""
        if not self._done:
            return None
        position, answer, workspace = self._done[-1]
        workspace.undo()
        self._done.pop()
        return position, answer

    def _carry_out(self, session: Session, workspace: Workspace, item: ReviewItem, answer: Answer) -> None:
        match answer:
            case "edit":
                workspace.remember(item.path)
                self._edit(session.target.root / item.path)
            case "fix":
                for edit in edits_for(session, item.findings):
                    workspace.edit(edit.path, edit.apply)
            case "archive":
                archive_memories(session, workspace, [item.path])
            case _:
                until = session.now.date() + timedelta(SNOOZE_DAYS) if answer == "snooze" else None
                record_decision(session, workspace, answer, [item.path], until=until)
