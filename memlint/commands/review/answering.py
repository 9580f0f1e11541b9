"""A review in progress: what each answer does, and how it is taken back."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import NamedTuple

from memlint.commands.archive import archive_memories, links_to
from memlint.commands.review.editor import edit
from memlint.commands.review.ignoring import ignore_edits
from memlint.commands.review.questions import Answer, Question, has_cause_of
from memlint.commands.review.queue import ReviewItem, queue_of
from memlint.commands.shared.fixes import Edit, edits_for
from memlint.commands.shared.recording import record_decision
from memlint.commands.shared.workspace import Workspace
from memlint.engine import run
from memlint.engine.report import Result
from memlint.engine.session import Session, open_session
from memlint.errors import MemlintError
from memlint.text import plural

SNOOZE_DAYS = 30


class Answered(NamedTuple):
    position: int
    answer: Answer
    paths: Sequence[str]
    workspace: Workspace


class Review:
    """Each answer is on disk when `answer` returns."""

    def __init__(self, session: Session, queue: Sequence[ReviewItem]) -> None:
        self.session, self.queue = session, queue
        self.done: list[Answered] = []
        self._latest: dict[str, ReviewItem | None] = {item.path: item for item in queue}
        self._outdated: set[str] = set()

    def item(self, position: int) -> ReviewItem | None:
        """What is wrong now, which earlier answers may have changed."""
        path = self.queue[position].path
        self._check_again(filter(self._is_outdated, [path]))
        return self._latest[path]

    def _is_outdated(self, path: str) -> bool:
        """Someone may have edited it in another window, too."""
        item, present = self._latest[path], self.session.memory(path)
        return path in self._outdated or (item is not None and item.health.memory.text != (present and present.text))

    def sharing_the_cause(self, question: Question) -> list[Result]:
        """The findings of the whole queue."""
        findings = (finding for item in self._latest.values() if item for finding in item.findings)
        return [finding for finding in findings if question.findings and has_cause_of(finding, question.findings[0])]

    def fixes(self, findings: Iterable[Result]) -> list[Edit]:
        """The likely ones too, since someone is looking at them."""
        return edits_for(self.session, findings, unsafe=True)

    def answer(self, position: int, question: Question, answer: Answer, *, for_the_cause: bool = False) -> list[str]:
        """Returns what else the user should know."""
        paths, findings = [self.queue[position].path], question.findings
        if for_the_cause:
            self._check_again(filter(self._is_outdated, {f.path for f in self.sharing_the_cause(question)}))
            findings = self.sharing_the_cause(question)
        session = open_session(self.session.request).about(paths)
        if paths[0] not in session.store_of:
            raise MemlintError(f"{paths[0]} is gone")
        workspace, remarks = Workspace(session), []
        try:
            if answer in ("fix", "ignore"):
                edits = self.fixes(findings) if answer == "fix" else ignore_edits(self.session, findings)
                paths = [change.path for change in edits if workspace.edit(change.path, change.apply)]
                remarks = [f"changed {plural(len(paths), 'memory', 'memories')}"] * (for_the_cause or not paths)
            else:
                remarks = _carry_out(session, workspace, paths[0], findings, answer)
        except BaseException:
            if answer != "edit":  # what someone typed is never taken back unasked
                workspace.undo()
            raise
        self.done.append(Answered(position, answer, paths, workspace))
        self._after(self.done[-1])
        return remarks

    def undo(self) -> Answered | None:
        if not self.done:
            return None
        self.done[-1].workspace.undo()
        undone = self.done.pop()
        self._after(undone)
        return undone

    def _after(self, answered: Answered) -> None:
        """A change to one memory's text can settle another's finding, such as a duplicate."""
        if answered.answer not in ("verify", "pin", "snooze"):
            self._outdated.update(self._latest)
        self._check_again({self.queue[answered.position].path, *answered.paths} & self._latest.keys())

    def _check_again(self, paths: Iterable[str]) -> None:
        if not (paths := sorted(paths)):
            return
        self.session = open_session(self.session.request).about(paths)
        found = {item.path: item for item in queue_of(self.session, run.check(self.session))}
        answered = {path for done in self.done for path in done.paths}
        for item in self.queue:
            if item.path in paths:
                is_unread = not item.findings and item.path not in answered
                self._latest[item.path] = found.get(item.path, item if is_unread else None)
        self._outdated.difference_update(paths)


def _carry_out(
    session: Session, workspace: Workspace, path: str, findings: Sequence[Result], answer: Answer
) -> list[str]:
    match answer:
        case "edit":
            workspace.remember(path)
            edit(session.target.root / path, findings[0].line if findings else None)
        case "archive":
            links = list(links_to(session, [path]))
            archive_memories(session, workspace, [path])
            return links
        case "verify" | "pin" | "snooze":
            until = session.now.date() + timedelta(SNOOZE_DAYS) if answer == "snooze" else None
            record_decision(session, workspace, answer, [path], until=until)
    return []
