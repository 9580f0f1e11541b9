"""Every past loss: each commit judged against its parent, as the gate would have judged it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from memlint.evidence.loss.guard import Losses, wipes
from memlint.evidence.loss.overwrites import Overwrites, keeps_most_lines
from memlint.evidence.loss.samples import DAY, Step, window_start
from memlint.evidence.loss.series import Sample, count_series
from memlint.evidence.loss.survival import Survival
from memlint.evidence.loss.timeline import Reference, Timeline
from memlint.evidence.loss.verdict import Loss, Thresholds
from memlint.git.history import Commit
from memlint.model import Store
from memlint.records.decisions import archived_paths

Outcome = Literal["restored", "accepted", "refilled", "open"]


@dataclass(frozen=True)
class PastLoss:
    rule: str
    loss: Loss
    commit: Commit | None
    """The commit that raised the alarm, which in a slow bleed need not have lost the most."""
    outcome: Outcome
    """`refilled`: the text never came back, but other memories brought the count back."""


class Replay:
    def __init__(self, losses: Losses, *, window: int, window_days: int, **limits: float) -> None:
        self._losses, self._documents = losses, losses.documents
        self._window, self._window_seconds, self._limits = window, window_days * DAY, Thresholds(**limits)
        self._membership = losses.sampler.membership(losses.tree, losses.stores, losses.steps)
        self._whole = Timeline(losses.steps, losses.files, self._membership, (), losses.documents)
        self.series: Mapping[str, Sequence[Sample]] = {s: c for s, c in count_series(self._whole).items() if c}
        self.stores: Mapping[str, Store] = self._membership.stores

    def past_losses(self) -> Iterator[PastLoss]:
        steps, files = self._losses.steps, dict(self._whole.sample(0))
        edits = (edit for step in steps for path, edit in step.edits.items() if path in self._membership)
        self._documents.preload(blob for old, new in edits if old and new for blob in (old, new))
        base, first = None, 0
        for position, step in enumerate(steps):
            if base is None and (step.is_arrival or self._may_lose(step)):
                base, first = dict(files), position
            for path, (_, new) in step.edits.items():
                files.update({path: new}) if new else files.pop(path, None)
            if base is not None and not step.is_arrival:
                yield from self._judge(steps[: position + 1], position - first + 1, base, files)
                base = None

    def _may_lose(self, step: Step) -> bool:
        of = self._documents.of
        return any(
            not new or 2 * len(of(new).text) < len(of(old).text) or not keeps_most_lines(of(old), of(new))
            for path, (old, new) in step.edits.items()
            if old and path in self._membership
        )

    def _judge(
        self, steps: Sequence[Step], own_steps: int, base: Mapping[str, str], files: Mapping[str, str]
    ) -> Iterator[PastLoss]:
        commit = steps[-1].commit
        since = (commit.timestamp if commit else self._losses.now.timestamp()) - self._window_seconds
        recent = steps[window_start(steps, self._membership, self._window, since) :]
        timeline = Timeline(recent, files, self._membership, self._losses.decisions, self._documents)
        reference = Reference(max(0, len(recent) - own_steps), timeline.excusing(base), wants_existing=False)
        found = [("wipe", loss) for loss in wipes(timeline, reference, self._limits, self._losses.pinned())]
        for rule, loss in [*found, *(("overwrite", loss) for loss in Overwrites(timeline, reference))]:
            if not loss.existing:
                yield PastLoss(rule, loss, commit, self._outcome(rule, loss, commit, files))

    def _outcome(self, rule: str, loss: Loss, commit: Commit | None, then: Mapping[str, str]) -> Outcome:
        now = self._losses.files
        # A file of the same name is no proof: it may hold other text.
        missing = [path for path in loss.lost if now.get(path) != loss.blobs[path]]
        changed_since = {
            path: blob for path, blob in now.items() if then.get(path) != blob and path in self._membership
        }
        lost, moved = Survival(loss.blobs, changed_since, self._whole.owner, self._documents).sort(missing)
        gone = [*lost, *moved]
        if 2 * len(gone) <= len(loss.lost) or (
            not self._limits.severity(len(gone), loss.previous) and loss.kind == "drop"
        ):
            return "restored"
        accepted = [d.paths for d in self._losses.decisions if d.kind == "accept"]
        if archived_paths(now).union(*accepted).issuperset(gone):
            return "accepted"
        store = self._whole.owner.get(loss.lost[0], loss.path)
        later = [
            s.files for s in self.series.get(store, ()) if commit and (not s.commit or s.commit.order < commit.order)
        ]
        needed = loss.previous / 2 if loss.is_error else loss.previous * (1 - self._limits.warn_percent / 100)
        is_refilled = rule == "wipe" and loss.kind == "drop" and loss.path != "." and max(later, default=0) >= needed
        return "refilled" if is_refilled else "open"
