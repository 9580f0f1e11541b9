"""Every past loss: each commit judged against its parent, as the gate would have judged it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Literal, NamedTuple

from memlint.checks.loss.judge import Judge
from memlint.checks.loss.losses import Losses
from memlint.checks.loss.samples import DAY, Files, Step, redo, undo
from memlint.checks.loss.timeline import Baseline, Sample, Timeline, count_series
from memlint.checks.loss.verdict import Loss, Thresholds, without_repeats
from memlint.checks.loss.window import harmful_steps, in_window
from memlint.engine.fixtures import fixture
from memlint.engine.run import active_settings, options_of
from memlint.engine.second_process import shared_out
from memlint.engine.session import Session
from memlint.git.log import Commit
from memlint.model import Store
from memlint.records.decisions import archived_paths

Recovery = Literal["restored", "accepted", "refilled", "open"]
_COMMITS_A_PART = 8


@dataclass(frozen=True)
class PastLoss:
    rule: str
    loss: Loss
    commit: Commit | None
    """The commit that raised the alarm, which in a slow bleed need not have lost the most."""
    outcome: Recovery
    """`refilled`: the text never came back, but other memories brought the count back."""

    @property
    def in_brief(self) -> str:
        loss = self.loss
        if loss.kind == "guarded":
            return loss.lost[0].removeprefix(f"{loss.path}/")
        if loss.kind in ("replaced", "many"):
            return f"{len(loss.lost):,} of {loss.previous:,} files {'replaced' if loss.kind == 'replaced' else 'lost'}"
        unit = loss.kind if loss.kind in ("bytes", "entries") else "files" if self.rule == "wipe" else "lines"
        how = ", moved out" if loss.kind == "moved" else ", rewritten" * loss.is_rewrite
        return f"{loss.previous:,} to {loss.current:,} {unit}{how}"


class _Replay:
    def __init__(self, losses: Losses, *, window: int, window_days: int, **limits: float) -> None:
        self._losses, self._texts = losses, losses.texts
        self._window, self._window_seconds, self._limits = window, window_days * DAY, Thresholds(**limits)
        self._membership = losses.membership(step.edits for step in losses.steps)
        self._whole = Timeline(losses.steps, losses.files, self._membership, (), losses.texts)
        self._position, self._files = 0, dict(self._whole.sample(0))
        self.series: Mapping[str, Sequence[Sample]] = {s: c for s, c in count_series(self._whole).items() if c}
        self.stores: Mapping[str, Store] = self._membership.stores

    def parts(self, rules: Collection[str]) -> list[Callable[[], list[PastLoss]]]:
        """The replay, oldest first, in pieces that two processes can share."""
        suspects = list(self._suspects())
        starts = range(0, len(suspects), _COMMITS_A_PART)
        return [partial(self._judge_each, suspects[start : start + _COMMITS_A_PART], rules) for start in starts]

    def _suspects(self) -> Iterator[range]:
        """The positions of the steps of each commit that may have lost something. A merge can take two."""
        steps = self._losses.steps
        harmful, first = harmful_steps(steps, self._membership, self._texts), None
        for position, step in enumerate(steps):
            if first is None and (step.is_arrival or position in harmful or self._shrinks(step)):
                first = position
            if first is not None and not step.is_arrival:
                yield range(first, position + 1)
                first = None

    def _judge_each(self, suspects: Sequence[range], rules: Collection[str]) -> list[PastLoss]:
        return [past for own in suspects for past in self._judge(own, rules)]

    def _sample(self, position: int) -> Files:
        """Reached from the last one that was asked for, which is near."""
        for step in self._losses.steps[self._position : position]:
            redo(self._files, step.edits)
        for step in reversed(self._losses.steps[position : self._position]):
            undo(self._files, step.edits)
        self._position = position
        return dict(self._files)

    def _shrinks(self, step: Step) -> bool:
        """Even a small cut can be the last step of a slow loss."""
        size, edits = self._texts.size, step.edits.items()
        return sum(size(p, new) - size(p, old) for p, (old, new) in edits if old and p in self._membership) < 0

    def _judge(self, own: range, rules: Collection[str]) -> Iterator[PastLoss]:
        steps, base, files = self._losses.steps[: own.stop], self._sample(own.start), self._sample(own.stop)
        commit = steps[-1].commit
        since = (commit.timestamp if commit else self._losses.now.timestamp()) - self._window_seconds
        recent = in_window(steps, self._membership, self._window, since)
        timeline = Timeline(recent, files, self._membership, self._losses.decisions, self._texts)
        reference = Baseline(max(0, len(recent) - len(own)), timeline.excusing(base), wants_existing=False)
        found = Judge(timeline, reference, self._limits, self._losses.is_pinned).losses()
        for loss in without_repeats(loss for loss in found if loss.rule in rules):
            if not loss.existing and not loss.is_note:
                yield PastLoss(loss.rule, loss, commit, self._outcome(loss.rule, loss, commit, files))

    def _outcome(self, rule: str, loss: Loss, commit: Commit | None, then: Files) -> Recovery:
        now = self._losses.files
        # A file of the same name is no proof: it may hold other text.
        missing = [path for path in loss.lost if now.get(path) != loss.blobs[path]]
        changed_since = {
            path: blob for path, blob in now.items() if then.get(path) != blob and path in self._membership
        }
        lost, moved = self._whole.survival(loss.blobs, changed_since).lost_and_moved(missing)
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


class StoreHistory(NamedTuple):
    stores: Mapping[str, Store]
    series: Mapping[str, Sequence[Sample]]
    """Each store's count after each commit that touched it, oldest first."""
    losses: Sequence[PastLoss]


@fixture()
def store_history(losses: Losses, _session: Session) -> StoreHistory:
    replay, is_selected = _Replay(losses, **options_of(_session)["wipe"]), _session.is_selected
    rules = {setting.rule.name for setting in active_settings(_session)}
    return StoreHistory(
        replay.stores,
        {store: samples for store, samples in sorted(replay.series.items()) if is_selected(store)},
        [past for past in chain(*shared_out(_session, replay.parts(rules))) if is_selected(past.loss.path)],
    )
