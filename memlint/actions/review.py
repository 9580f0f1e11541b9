"""The review queue, and what each answer does."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from pathlib import Path
from typing import Literal

from memlint.actions.archive import archive
from memlint.actions.decide import record
from memlint.actions.fixes import edits_for
from memlint.actions.workspace import Workspace
from memlint.engine import run
from memlint.engine.health import Health, health_of
from memlint.engine.opening import open_session
from memlint.engine.report import Report, Result
from memlint.engine.request import Request
from memlint.engine.session import Session
from memlint.errors import MemlintError

SNOOZE_DAYS = 30
Answer = Literal["verify", "edit", "fix", "pin", "snooze", "archive"]
# A memory that misleads does more harm than one that is untidy, and that more than one nobody reads.
_HARM = {"dead-path": 6, "dead-symbol": 6, "expired": 4, "stale": 1, "noisy-recall": 1, "low-salience": 0.5}
_OTHER_HARM, _ERROR_HARM = 2, 8
_USES_OF_ALWAYS_LOADED = 30


@dataclass(frozen=True)
class Doubt:
    """A memory that needs an answer."""

    health: Health
    findings: Sequence[Result]

    @property
    def path(self) -> str:
        return self.health.memory.path

    @property
    def harm(self) -> float:
        memory = self.health.memory
        uses = _USES_OF_ALWAYS_LOADED if memory.path in memory.store.always_loaded else len(self.health.recall.uses)
        worst = max(_ERROR_HARM if f.level == "error" else _HARM.get(f.rule, _OTHER_HARM) for f in self.findings)
        return worst * (1 + math.log2(1 + uses))

    @property
    def answers(self) -> list[Answer]:
        has_fix = any(finding.fix for finding in self.findings)
        fitting: dict[Answer, bool] = {"fix": has_fix, "archive": not self.health.memory.is_index}
        every: list[Answer] = ["verify", "edit", "fix", "pin", "snooze", "archive"]
        return [answer for answer in every if fitting.get(answer, True)]


def queue_of(report: Report) -> list[Doubt]:
    """Most harmful first."""
    by_path: dict[str, list[Result]] = {}
    for finding in report.findings:
        if not finding.is_loss and (finding.level != "note" or finding.rule == "noisy-recall"):
            by_path.setdefault(finding.path, []).append(finding)
    session = report.session
    doubts = [Doubt(health_of(session, memory), by_path[memory.path]) for memory in session.memories(by_path)]
    return sorted(doubts, key=lambda doubt: (-doubt.harm, -(doubt.health.age_days or 0), doubt.path))


class Review:
    """Each answer is on disk when `answer` returns."""

    def __init__(self, request: Request, edit: Callable[[Path], None]) -> None:
        self._request, self._edit = request, edit
        self.report = run.check(open_session(request))
        self.queue = queue_of(self.report)
        self._done: list[tuple[int, Answer, Workspace]] = []

    @property
    def answers(self) -> list[Answer]:
        return [answer for _, answer, _ in self._done]

    def doubt(self, position: int) -> Doubt | None:
        """What is wrong now, which earlier answers may have changed."""
        if all(place != position and answer in ("verify", "pin", "snooze") for place, answer, _ in self._done):
            return self.queue[position]
        session = self._session_on(self.queue[position].path)
        return next(iter(queue_of(run.check(session))), None)

    def answer(self, position: int, doubt: Doubt, answer: Answer) -> None:
        session = self._session_on(doubt.path)
        if doubt.path not in session.store_of:
            raise MemlintError(f"{doubt.path} is gone")
        workspace = Workspace(session)
        try:
            self._carry_out(session, workspace, doubt, answer)
        except BaseException:
            if answer != "edit":  # what someone typed is never taken back unasked
                workspace.undo()
            raise
        self._done.append((position, answer, workspace))

    def undo(self) -> tuple[int, Answer] | None:
        """Take back the last answer, and tell where it was given."""
        if not self._done:
            return None
        position, answer, workspace = self._done.pop()
        workspace.undo()
        return position, answer

    def _session_on(self, path: str) -> Session:
        session = open_session(self._request)
        on_one = replace(session, target=replace(session.target, selected=[path]))
        on_one.discovery = session.discovery  # naming a file must not change which store it is in
        return on_one

    def _carry_out(self, session: Session, workspace: Workspace, doubt: Doubt, answer: Answer) -> None:
        match answer:
            case "edit":
                workspace.remember(doubt.path)
                self._edit(session.target.root / doubt.path)
            case "fix":
                for edit in edits_for(session, doubt.findings):
                    workspace.edit(edit.path, edit.apply)
            case "archive":
                archive(session, workspace, [doubt.path])
            case _:
                until = session.now.date() + timedelta(SNOOZE_DAYS) if answer == "snooze" else None
                record(session, workspace, answer, [doubt.path], until=until)
