"""Sharing the rules of a large check with a second process, which finds just what the first would."""

from __future__ import annotations

import os
import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from memlint.engine.execution import Execution, Outcome
from memlint.engine.fixtures import is_builtin
from memlint.engine.keyword import Matcher
from memlint.engine.narrowing import Narrowing
from memlint.engine.session import Session
from memlint.engine.settings import Setting

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

_MANY_MEMORIES = 100
# The rules on claims are about half of the work, and share their reading of the code, so they stay together.
_CLAIMS = "memlint.checks.claims."


def execute(
    session: Session, settings: Sequence[Setting], wanted: Matcher | None, narrowing: Narrowing | None
) -> Outcome:
    def run(part: Sequence[Setting]) -> Outcome:
        return Execution(session, part, wanted, narrowing).run()

    theirs = [s for s in settings if _may_move(s, session)] if narrowing is None and _may_fork(session) else []
    if len(theirs) in (0, len(settings)):
        return run(settings)
    outcomes = _side_by_side(session, run, [setting for setting in settings if setting not in theirs], theirs)
    return _joined(settings, *outcomes)


def _may_fork(session: Session) -> bool:
    """Only Linux forks safely. A plugin may keep state, and a partial clone is judged by all that it lacked so far."""
    return (
        session.request.may_fork
        and sys.platform == "linux"
        and len(os.sched_getaffinity(0)) > 1
        and len(session.selected_paths) >= _MANY_MEMORIES
        and not (session.plugins.fixtures.replaced or session.tree.blobs.is_partial)
    )


def _may_move(setting: Setting, session: Session) -> bool:
    function = setting.rule.function
    return is_builtin(function) and not any(
        fixture.__module__.startswith(_CLAIMS) for fixture in session.plugins.fixtures.all_needed_by(function)
    )


def _side_by_side(
    session: Session, run: Callable[[Sequence[Setting]], Outcome], ours: Sequence[Setting], theirs: Sequence[Setting]
) -> tuple[Outcome, Outcome]:
    import multiprocessing

    def work(pipe: Connection) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # the first process hears it too, and ends this one
        answers.close()
        with suppress(Exception):
            pipe.send((run(theirs), session.tree.blobs.missing))

    _read_what_both_need(session)
    context = multiprocessing.get_context("fork")
    answers, pipe = context.Pipe(duplex=False)
    child = context.Process(target=work, args=(pipe,), daemon=True)
    with answers:
        with pipe, suppress(OSError):
            child.start()
        try:
            own = run(ours)
            try:
                other, missing = answers.recv()
            except (EOFError, OSError):  # it did not start, or did not finish
                return own, run(theirs)
        finally:
            if child.is_alive():
                child.kill()
    session.tree.blobs.missing |= missing
    return own, other


def _read_what_both_need(session: Session) -> None:
    session.memories(session.selected_paths)
    _ = session.log.changes, session.head_tree
    for repository in filter(None, (session.target.repository, session.target.code)):
        repository.rest()


def _joined(settings: Sequence[Setting], one: Outcome, other: Outcome) -> Outcome:
    checked = one.checked | other.checked
    return Outcome(
        checked={setting.rule.name: checked[setting.rule.name] for setting in settings},
        results=one.results + other.results,
        skips=one.skips | other.skips,
        crashes=one.crashes | other.crashes,
        refusal=one.refusal or other.refusal,
    )
