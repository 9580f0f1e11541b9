"""Running the rules and sorting new findings from existing ones, in two processes where that pays."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial, reduce

from memlint.engine.execution import Execution, Outcome
from memlint.engine.existing import mark_existing
from memlint.engine.focus import focus_of
from memlint.engine.forking import can_fork, in_two_processes
from memlint.engine.keyword import Matcher
from memlint.engine.session import Session
from memlint.engine.settings import Setting

_MEMORIES_WORTH_A_FORK = 150
# Rules that take these fixtures share little work with the others. The longest job comes first.
_JOBS_APART = ("dead_symbols", "twins", "dead_paths", "losses", "secrets")


def find(session: Session, settings: Sequence[Setting], wanted: Matcher | None) -> Outcome:
    is_large = len(focus_of(session).memories) >= _MEMORIES_WORTH_A_FORK and not session.is_narrowed
    if not (is_large and session.request.may_fork and can_fork()):
        return _find(session, settings, wanted)
    jobs: dict[int, list[Setting]] = {0: []}
    for setting in settings:
        number = next((n for n, name in enumerate(_JOBS_APART, 1) if name in setting.arguments), 0)
        jobs.setdefault(number, []).append(setting)
    _ = session.history.changes, session.head_tree  # every job needs these, and git answers only once
    session.documents.blobs.close()  # each process must have pipes of its own
    outcomes = in_two_processes([partial(_find, session, jobs[number], wanted) for number in sorted(jobs)])
    return reduce(Outcome.joined, outcomes)


def _find(session: Session, settings: Sequence[Setting], wanted: Matcher | None) -> Outcome:
    outcome = Execution(session, settings, wanted).run(focus_of(session))
    selected = [result for result in outcome.results if session.is_selected(result.path)]
    outcome.results = mark_existing(session, settings, selected)
    outcome.missing_objects = session.documents.blobs.missing
    return outcome
