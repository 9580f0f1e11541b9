"""What a check measures from: its base, or with none, the point before which a loss is old."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from memlint.checks.loss.samples import DAY, Files, Step, abandoned_archives, unarchived, undo, watched_files
from memlint.checks.loss.timeline import Baseline, Timeline
from memlint.checks.loss.verdict import RECENT_DAYS
from memlint.engine.session import Session
from memlint.git import other_tips
from memlint.git.repository import Repository
from memlint.git.trees import edits_between


def base_files(session: Session, present: Files) -> Files | None:
    """The base, with what a merge's other parents have done to it, and with abandoned archives as memories."""
    if session.at_base is None:
        return None
    files, repository, base = watched_files(session.at_base.tree), session.target.repository, session.target.base
    if repository and base:
        for parent in _other_parents(session, repository, base):
            fork = repository.merge_base(parent, base)
            sides = (watched_files(repository.commit_tree(commit)) if commit else {} for commit in (parent, fork))
            undo(files, {path: edit for path, edit in edits_between(*sides).items() if files.get(path) == edit[1]})
    edits = edits_between(files, present)
    undo(files, unarchived(edits, abandoned_archives([edits], present)))
    return files


def _other_parents(session: Session, repository: Repository, base: str) -> list[str]:
    pending = other_tips.being_merged(repository) if session.target.kind != "commit" else []
    return [*other_tips.merged_from_default_branch(repository, session.log, base), *pending]


def baseline_in(timeline: Timeline, session: Session, base: Files | None) -> Baseline:
    if session.at_base is None or base is None:
        cutoff = session.now.timestamp() - RECENT_DAYS * DAY
        return Baseline(_leading(timeline.steps, lambda s: bool(s.commit and s.commit.timestamp < cutoff)), None)
    behind = set(session.log.ancestors([session.at_base.target.head or ""]))
    return Baseline(_leading(timeline.steps, lambda s: s.commit in behind), timeline.excusing(base))


def _leading(steps: Sequence[Step], holds: Callable[[Step], bool]) -> int:
    return next((position for position, step in enumerate(steps) if not holds(step)), len(steps))
