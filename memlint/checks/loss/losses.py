"""The loss evidence for one checked tree."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import Any

from memlint.checks.freshness.marks import recorded_marks
from memlint.checks.loss.drops import Drops, guarded_losses
from memlint.checks.loss.overwrites import Overwrites
from memlint.checks.loss.samples import DAY, Sampler, Step, steps_of, watched_files
from memlint.checks.loss.timeline import Reference, Timeline
from memlint.checks.loss.verdict import RECENT_DAYS, Loss, Thresholds
from memlint.checks.recall.recall import usage_of
from memlint.engine.fixtures import fixture
from memlint.engine.session import Session
from memlint.git.log import CommitLog
from memlint.git.trees import ObjectTree, edits_between
from memlint.memory.documents import Documents
from memlint.model import Skip, Store, is_markdown
from memlint.records.decisions import Decision, archived_paths

WINDOW, WINDOW_DAYS = 12, 30


def wipes(timeline: Timeline, reference: Reference, limits: Thresholds, pinned: Collection[str]) -> list[Loss]:
    drops = list(Drops(timeline, reference, limits))
    reported = {path for loss in drops if loss.is_error and not loss.existing for path in loss.lost}
    return [*drops, *guarded_losses(timeline, reference, pinned, reported)]


@dataclass
class Losses:
    """The `losses` fixture."""

    tree: ObjectTree
    head: ObjectTree
    base: ObjectTree | None
    base_commit: str | None
    history: CommitLog
    stores: Sequence[Store]
    """Those of the checked tree and of the base."""
    sampler: Sampler
    documents: Documents
    decisions: Sequence[Decision]
    pinned: Callable[[], Collection[str]]
    now: datetime
    uses: Callable[[str], int]
    is_on_disk: Callable[[str], bool]
    flags: str
    """What `memlint restore` and `memlint accept` need in order to see the same loss."""
    _timelines: dict[tuple[int, int], Timeline] = field(default_factory=dict)

    def wipes(self, *, window: int = WINDOW, window_days: int = WINDOW_DAYS, **limits: float) -> list[Loss]:
        timeline = self.timeline(window, window_days)
        found = wipes(timeline, self._reference(timeline), Thresholds(**limits), self.pinned())
        return self._finished(found)

    def overwrites(self, *, window: int = WINDOW, window_days: int = WINDOW_DAYS) -> list[Loss]:
        timeline = self.timeline(window, window_days)
        return self._finished(Overwrites(timeline, self._reference(timeline)))

    def of_rule(self, name: str, options: Mapping[str, Any]) -> list[Loss]:
        """What that rule reports, if it is one of the two that this is the evidence for."""
        return self.wipes(**options) if name == "wipe" else self.overwrites(**options) if name == "overwrite" else []

    def accepted(self) -> list[Decision]:
        """The losses that this change itself excuses."""
        if self.base is None:
            return []
        added = [d for d in self.decisions if d.kind in ("accept", "archive") and d.file not in self.base]
        archived = archived_paths(self.tree.paths) - archived_paths(self.base.paths)
        unexplained = archived.difference(*(decision.paths for decision in added))
        return added + ([Decision("archive", self.now, dict.fromkeys(sorted(unexplained), ""))] if unexplained else [])

    @property
    def is_cut_short(self) -> bool:
        """Whether a shallow clone may be hiding samples, with no base to judge by instead."""
        if self.base is not None or not self.history.is_shallow:
            return False
        return all(not t.steps or t.steps[0].commit is self.history.first_parents[-1] for t in self._timelines.values())

    def sampled_stores(self) -> list[Store]:
        """Every store that held a memory in some sample."""
        timeline = next(iter(self._timelines.values()), None) or self.timeline()
        held = {timeline.owner[p] for p in timeline.excusing(self._base_files or {}) if p in timeline.owner}
        held |= {name for name, counts in timeline.counts.items() if any(count for _, count in counts)}
        return [timeline.membership.stores[name] for name in sorted(held)]

    @cached_property
    def files(self) -> dict[str, str]:
        return watched_files(self.tree)

    @cached_property
    def _base_files(self) -> dict[str, str] | None:
        return None if self.base is None else watched_files(self.base)

    @cached_property
    def steps(self) -> list[Step]:
        """Every step there is, ending in the checked tree."""
        uncommitted = {} if self.head is self.tree else edits_between(watched_files(self.head), self.files)
        return steps_of(self.history) + ([Step(None, uncommitted)] if uncommitted else [])

    def timeline(self, window: int = WINDOW, window_days: int = WINDOW_DAYS) -> Timeline:
        if (window, window_days) not in self._timelines:
            newest = self.history.first_parents[0].timestamp if self.history.commits else 0
            steps, membership = self.sampler.recent(
                self.tree, self.stores, self.steps, window, newest - window_days * DAY
            )
            self._timelines[window, window_days] = Timeline(
                steps, self.files, membership, self.decisions, self.documents
            )
        return self._timelines[window, window_days]

    def _reference(self, timeline: Timeline) -> Reference:
        if self.base is None or self._base_files is None:
            cutoff = self.now.timestamp() - RECENT_DAYS * DAY
            return Reference(_leading(timeline.steps, lambda s: bool(s.commit and s.commit.timestamp < cutoff)), None)
        behind = set(self.history.ancestors([self.base_commit or ""]))
        return Reference(_leading(timeline.steps, lambda s: s.commit in behind), timeline.excusing(self._base_files))

    def _finished(self, losses: Iterable[Loss]) -> list[Loss]:
        return [
            replace(
                loss,
                lost=sorted(loss.lost, key=lambda path: -self.uses(path)),
                is_on_disk=all(path not in self.tree and self.is_on_disk(path) for path in loss.lost),
            )
            for loss in losses
        ]


def _leading(steps: Sequence[Step], holds: Callable[[Step], bool]) -> int:
    return next((position for position, step in enumerate(steps) if not holds(step)), len(steps))


def _if_text_went(session: Session) -> Iterable[str]:
    """A change that only adds lines can lose nothing, nor be the last step of a slow loss."""
    base, of = session.at_base or session, session.documents.of
    edits = session.change.edits.items() if session.change else ()
    is_cut = any(
        not (new and set(of(old).text.split("\n")) <= set(of(new).text.split("\n"))) or bool(of(old).problem)
        for path, (old, new) in edits
        if old and is_markdown(path)
    )
    return ["."] if is_cut or not base.store_of.keys() <= session.store_of.keys() else []


@fixture(replaceable=True, reach=_if_text_went)
def losses(_session: Session) -> Losses:
    session, target, base = _session, _session.target, _session.at_base
    if target.repository is None:
        raise Skip("git does not track these memories, so nothing would show a loss; run `git init`")
    return Losses(
        tree=session.tree,
        head=session.head_tree,
        base=base.tree if base else None,
        base_commit=base.target.head if base else None,
        history=session.log,
        stores=[*(base.found_stores if base else ()), *session.found_stores],
        sampler=Sampler(session.discovery, session.documents),
        documents=session.documents,
        decisions=session.decisions,
        pinned=lambda: _pinned(session),
        now=session.now,
        uses=lambda path: usage_of(session.checked).count(path),
        is_on_disk=lambda path: target.kind != "commit" and os.path.lexists(target.root / path),
        flags=_flags(session),
    )


def _flags(session: Session) -> str:
    target = session.target
    if target.kind == "staged changes":
        return " --staged" if target.base == target.head else f" --staged --base-exact {str(target.base)[:10]}"
    return f" --base-exact {target.base[:10]}" if target.base else ""


def _pinned(session: Session) -> set[str]:
    """The base's pins count too, so deleting a pin with its memory is no way out."""
    sides = (session.at_base, session)
    marks = [item for side in sides if side for item in recorded_marks(side).items()]
    return {path for path, pinned in {p: m.pinned for p, m in marks if m.pinned is not None}.items() if pinned}
