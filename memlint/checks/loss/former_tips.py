"""With no base, a force push or a reset leaves no trace in the history. The reflog still knows the old tip."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from memlint.checks.loss.judge import Judge
from memlint.checks.loss.overwrites import IsPinned
from memlint.checks.loss.samples import DAY, Files, watched_files
from memlint.checks.loss.timeline import Baseline, Timeline
from memlint.checks.loss.verdict import RECENT_DAYS, Loss, Thresholds
from memlint.engine.session import Session
from memlint.git import other_tips


def former_tips(session: Session, window_days: int) -> Iterator[tuple[str, Files]]:
    """Each with its files."""
    repository = session.target.repository
    if session.at_base is None and repository and session.target.head == repository.head:
        since = session.now.timestamp() - min(window_days, RECENT_DAYS) * DAY
        for tip in other_tips.former_tips(repository, session.log, since):
            yield tip, watched_files(repository.commit_tree(tip))


def losses_since_tip(
    tip: str, before: Files, timeline: Timeline, limits: Thresholds, is_pinned: IsPinned
) -> Iterator[Loss]:
    """The old tip can be weeks old, and a store may turn over in that time, so it must also have shrunk."""
    for loss in Judge(timeline, Baseline(0, timeline.excusing(before)), limits, is_pinned).losses():
        if loss.is_error and (loss.kind == "drop" or (loss.kind == "bytes" and _has_halved(timeline, before, loss))):
            yield replace(loss, former_tip=tip, commit=None)


def _has_halved(timeline: Timeline, before: Files, loss: Loss) -> bool:
    paths = timeline.membership.files_of.get(loss.path, timeline.owner)
    then, now = (sum(timeline.texts.size(path, side.get(path)) for path in paths) for side in (before, timeline.files))
    return 2 * now < then
