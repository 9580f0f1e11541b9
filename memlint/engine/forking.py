"""Sharing the parts of a large check with a second process."""

from __future__ import annotations

import os
import sys
import threading
import warnings
from collections.abc import Callable, Sequence
from typing import NoReturn, TypeVar

Answer = TypeVar("Answer")
NO_FORKING = threading.Lock()
"""Another thread holds this while it imports: a child would wait for ever on a module that was half loaded."""


def can_fork() -> bool:
    """Only Linux forks safely without an exec."""
    return sys.platform == "linux" and len(os.sched_getaffinity(0)) > 1


def in_two_processes(jobs: Sequence[Callable[[], Answer]]) -> list[Answer]:
    """This process does the first job. Whichever is free takes the next."""
    import pickle

    (tickets, booth), (from_child, to_parent) = os.pipe(), os.pipe()
    os.write(booth, bytes(range(1, len(jobs))))
    os.close(booth)

    def take_jobs() -> dict[int, Answer]:
        return {ticket[0]: jobs[ticket[0]]() for ticket in iter(lambda: os.read(tickets, 1), b"")}

    child = _fork()
    if child == 0:
        os.close(from_child)
        _send_and_exit(lambda: pickle.dumps(take_jobs()), to_parent)
    os.close(to_parent)
    with open(from_child, "rb") as pipe:
        answers = {0: jobs[0](), **take_jobs()}
        sent = pipe.read()
    os.close(tickets)
    if child and os.waitpid(child, 0)[1] == 0:
        answers |= pickle.loads(sent)
    # What the child failed at is done again here, where the failure can be seen.
    return [answers[number] if number in answers else job() for number, job in enumerate(jobs)]


def _fork() -> int | None:
    try:
        with NO_FORKING, warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            return os.fork()
    except OSError:
        return None


def _send_and_exit(work: Callable[[], bytes], descriptor: int) -> NoReturn:
    try:
        with open(descriptor, "wb") as pipe:
            pipe.write(work())
        os._exit(0)
    finally:
        os._exit(1)  # nothing of the parent's may be flushed, cleaned up or carried on with
