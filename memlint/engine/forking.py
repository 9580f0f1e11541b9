"""Doing part of a large check in a second process."""

from __future__ import annotations

import os
import sys
import threading
import warnings
from collections.abc import Callable
from typing import TypeVar

Answer = TypeVar("Answer")
NO_FORKING = threading.Lock()
"""Another thread holds this while it imports: a child would wait for ever on a module that was half loaded."""


def can_fork() -> bool:
    """Only Linux forks safely without an exec."""
    return sys.platform == "linux" and len(os.sched_getaffinity(0)) > 1


def in_background(work: Callable[[], Answer]) -> Callable[[], Answer | None]:
    """Call the result to wait for the answer. It is None if anything went wrong: do the work again to see what."""
    import pickle

    reading, writing = os.pipe()
    try:
        with NO_FORKING, warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            child = os.fork()
    except OSError:
        child = None
    if child == 0:
        try:
            os.close(reading)
            with open(writing, "wb") as pipe:
                pipe.write(pickle.dumps(work()))
            os._exit(0)
        finally:
            os._exit(1)  # nothing of the parent's may be flushed, cleaned up or carried on with
    os.close(writing)

    def wait() -> Answer | None:
        with open(reading, "rb") as pipe:
            data = pipe.read()
        return pickle.loads(data) if child and os.waitpid(child, 0)[1] == 0 else None

    return wait
