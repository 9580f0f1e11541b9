"""The loss evidence for one checked tree."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property

from memlint.evidence.loss.drops import Drops
from memlint.evidence.loss.guarded import guarded_losses
from memlint.evidence.loss.overwrites import Overwrites
from memlint.evidence.loss.samples import DAY, Sampler, Step, edits_between, steps_of, watched_files
from memlint.evidence.loss.timeline import Reference, Timeline
from memlint.evidence.loss.verdict import RECENT_DAYS, Loss, Thresholds
from memlint.git.history import History
from memlint.git.trees import ObjectTree
from memlint.memory.documents import Documents
from memlint.model import Store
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
    history: History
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
        behind = set(self.history.ancestors([self.base.commit or ""]))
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
