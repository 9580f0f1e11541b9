"""Every loss in a timeline: the count alarm, and the measure of text, both for one change and over the window."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from memlint.checks.loss.drops import Drops
from memlint.checks.loss.overwrites import IsPinned, overwritten_files
from memlint.checks.loss.samples import undo
from memlint.checks.loss.slow_losses import SlowLosses
from memlint.checks.loss.store_text import StoreText
from memlint.checks.loss.survival import Survival
from memlint.checks.loss.timeline import Baseline, Timeline
from memlint.checks.loss.verdict import Loss, Thresholds
from memlint.checks.loss.vital_files import vital_losses
from memlint.checks.loss.window import harmful_steps

_ROUTINE = 3


class Judge:
    def __init__(self, timeline: Timeline, reference: Baseline, limits: Thresholds, is_pinned: IsPinned) -> None:
        self._timeline, self._reference, self._limits, self._is_pinned = timeline, reference, limits, is_pinned
        self._members, self._texts = timeline.membership, timeline.texts

    def losses(self) -> list[Loss]:
        """Those of both rules. They may overlap."""
        timeline, reference = self._timeline, self._reference
        change = None if reference.base is None else timeline.survival(reference.base, timeline.files)
        found = list(Drops(timeline, reference, self._limits, change))
        found += vital_losses(timeline, reference, self._is_pinned)
        slow = SlowLosses(timeline, reference, self._limits, self._is_pinned)
        if change is None:
            found += _with_routine_ones_as_notes(list(self._in_each_step()))
            found += slow.among(self._members.paths, found)
            return [replace(loss, is_note=True) if self._is_retired(loss) else loss for loss in found]
        found += (replace(x, commit=timeline.last_commit_to_change(x.lost)) for x in self._in_change(change))
        harmed = change.removed if reference.wants_existing else list(filter(change.missing, change.removed))
        return [*found, *(loss for loss in slow.among(harmed, found) if self._has_part_in(change, loss))]

    def _in_change(self, survival: Survival, *, is_net: bool = False) -> list[Loss]:
        stores = StoreText(survival, self._limits, is_net=is_net)
        return [*stores.halved(), *stores.many(), *overwritten_files(survival, self._is_pinned)]

    def _is_retired(self, loss: Loss) -> bool:
        """Whether it is old, and its store went whole or nothing is left of it now."""
        if loss.is_old and loss.kind == "bytes" and not loss.current:
            return True
        owner, counts = self._timeline.owner, self._timeline.counts
        return loss.is_old and all(path in owner and not counts[owner[path]][0][1] for path in loss.lost)

    def _in_each_step(self) -> Iterator[Loss]:
        """With no base, what each recent commit lost that is still missing."""
        timeline = self._timeline
        harmful, before = harmful_steps(timeline.steps, self._members, self._texts), dict(timeline.files)
        for position in reversed(range(min(harmful, default=len(timeline.steps)), len(timeline.steps))):
            step = timeline.steps[position]
            undo(before, step.edits)
            if position not in harmful:
                continue
            is_net = bool(step.commit and step.commit.is_merge)  # a merge brings in many commits
            found = self._in_change(Survival(before, step.edits, self._members, self._texts), is_net=is_net)
            if found and step is not timeline.steps[-1]:
                since = timeline.survival(before, timeline.homes_after(step), step.edits)
                still = self._in_change(since.without_heirs(), is_net=is_net)
                places = {(loss.path, loss.kind == "many") for loss in still}
                found = [loss for loss in found if (loss.path, loss.kind == "many") in places]
            for loss in found:
                yield replace(loss.as_old() if position < self._reference.position else loss, commit=step.commit)

    def _has_part_in(self, change: Survival, loss: Loss) -> bool:
        """A change that loses no text is never the last step of a slow loss."""
        files = self._members.files_of.get(loss.path, loss.lost)
        return any(map(change.missing, files))


def _with_routine_ones_as_notes(losses: Sequence[Loss]) -> list[Loss]:
    """A plain memory that is replaced again and again, such as a note of the last session, is meant to be."""
    times = Counter(loss.path for loss in losses if loss.kind == "shrunk" and not loss.is_vital)
    return [replace(x, is_note=True) if times[x.path] >= _ROUTINE and not x.is_error else x for x in losses]
