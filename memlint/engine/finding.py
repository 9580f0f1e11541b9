"""Running the rules and sorting new findings from existing ones, in two processes where that pays."""

from __future__ import annotations

from collections.abc import Sequence

from memlint.engine.execution import Execution, Outcome
from memlint.engine.existing import mark_existing
from memlint.engine.focus import focus_of
from memlint.engine.forking import can_fork, in_background
from memlint.engine.keyword import Matcher
from memlint.engine.session import Session
from memlint.engine.settings import Setting

_MEMORIES_WORTH_A_FORK = 150
# These are about half of the work, and share little with the other half.
_FIXTURES_APART = frozenset({"dead_paths", "dead_symbols", "twins"})


def find(session: Session, settings: Sequence[Setting], wanted: Matcher | None) -> Outcome:
    apart = [setting for setting in settings if not _FIXTURES_APART.isdisjoint(setting.arguments)]
    is_large = len(focus_of(session).memories) >= _MEMORIES_WORTH_A_FORK and not session.is_narrowed
    if not (is_large and apart and session.request.may_fork and can_fork()):
        return _find(session, settings, wanted)
    session.history.changes  # noqa: B018 - both halves need it, and git's answer can be waited for only once
    blobs = session.documents.blobs
    blobs.close()  # each process must have pipes of its own
    theirs = in_background(lambda: (_find(session, apart, wanted), blobs.missing))
    outcome = _find(session, [setting for setting in settings if setting not in apart], wanted)
    other, missing = theirs() or (_find(session, apart, wanted), ())
    blobs.missing.update(missing)
    return outcome.joined(other)


def _find(session: Session, settings: Sequence[Setting], wanted: Matcher | None) -> Outcome:
    outcome = Execution(session, settings, wanted).run(focus_of(session))
    selected = [result for result in outcome.results if session.is_selected(result.path)]
    outcome.results = mark_existing(session, settings, selected)
    return outcome
