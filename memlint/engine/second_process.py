"""Sharing the rules of a large check with a second process, which finds just what the first would."""

from __future__ import annotations

import os
import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from itertools import takewhile

from memlint.engine.execution import Execution, Outcome
from memlint.engine.fixtures import DECLARED, Catalogue, is_builtin
from memlint.engine.keyword import Matcher
from memlint.engine.narrowing import Narrowing
from memlint.engine.session import Session
from memlint.engine.settings import Setting

Job = Sequence[Setting]
"""Rules that share their evidence, and so run together."""

_MANY_MEMORIES = 100


def execute(
    session: Session, settings: Sequence[Setting], wanted: Matcher | None, narrowing: Narrowing | None
) -> Outcome:
    def run(job: Job) -> Outcome:
        return Execution(session, job, wanted, narrowing).run()

    if narrowing or not _may_fork(session):
        return run(settings)
    _read_what_both_need(session)
    whole = Outcome(checked={setting.rule.name: [] for setting in settings})
    for part in _from_both_ends(_jobs(settings, session.plugins.fixtures), run, session.tree.blobs.missing):
        whole.checked |= part.checked
        whole.results += part.results
        whole.skips |= part.skips
        whole.crashes |= part.crashes
        whole.refusal = whole.refusal or part.refusal
    return whole


def _may_fork(session: Session) -> bool:
    """Only Linux forks safely. A plugin may keep state, and a partial clone is judged by all that it lacked so far."""
    return (
        session.request.may_fork
        and sys.platform == "linux"
        and len(os.sched_getaffinity(0)) > 1
        and len(session.selected_paths) >= _MANY_MEMORIES
        and not (session.plugins.fixtures.replaced or session.tree.blobs.is_partial)
    )


def _read_what_both_need(session: Session) -> None:
    session.memories(session.selected_paths)
    _ = session.log.changes, session.head_tree
    for repository in filter(None, (session.target.repository, session.target.code)):
        repository.rest()


def _jobs(settings: Sequence[Setting], catalogue: Catalogue) -> list[Job]:
    """The first has the slow rules and the plugins'. The others go by module, so that kindred ones are neighbours."""

    def job_of(setting: Setting) -> str:
        function = setting.rule.function
        needed = catalogue.all_needed_by(function) if is_builtin(function) else None
        if needed is None or any(DECLARED[fixture].is_slow for fixture in needed):
            return ""
        return min((fixture.__module__ for fixture in needed), default="no fixtures")

    jobs: dict[str, list[Setting]] = {"": []}
    by_rule: dict[str, str] = {}
    for setting in settings:
        jobs.setdefault(by_rule.setdefault(setting.rule.name, job_of(setting)), []).append(setting)
    return [jobs[name] for name in sorted(jobs)]


def _from_both_ends(jobs: Sequence[Job], run: Callable[[Job], Outcome], missing: set[str]) -> list[Outcome]:
    """This process works from the first job, and a second from the last, until they meet."""
    import multiprocessing

    def take(queue: Sequence[Job]) -> list[Outcome]:
        return list(map(run, takewhile(lambda _: unclaimed.acquire(block=False), queue)))

    def work() -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # the first process hears it too, and ends this one
        answers.close()
        with suppress(Exception):
            pipe.send((take(jobs[::-1]), missing))

    context = multiprocessing.get_context("fork")
    with ExitStack() as stack:
        try:
            unclaimed = context.Semaphore(len(jobs) - 1)
            answers, pipe = map(stack.enter_context, context.Pipe(duplex=False))
            child = context.Process(target=work, daemon=True)
            child.start()
        except OSError:  # as in a sandbox with no shared memory
            return list(map(run, jobs))
        stack.callback(child.kill)
        pipe.close()
        ours = [run(jobs[0]), *take(jobs[1:])]
        try:
            theirs, also_missing = answers.recv()
        except (EOFError, OSError):  # it did not finish
            return [*ours, *map(run, jobs[len(ours) :])]
    missing |= also_missing
    return [*ours, *reversed(theirs)]
