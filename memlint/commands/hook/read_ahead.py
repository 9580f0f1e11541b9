"""Filling a large project's note cache in a process of its own, which no agent waits for."""

from __future__ import annotations

import gc
import os
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress

from memlint.commands.hook.call import Call
from memlint.commands.hook.note_cache import NoteCache
from memlint.commands.hook.places import MemoryPlaces
from memlint.commands.hook.reads import work_out_notes
from memlint.commands.hook.sessions import with_history
from memlint.engine.session import Session

TOPIC = "reading-ahead"
# Below both, a note is quick to work out when it is wanted.
_MANY_MEMORIES, _MANY_FILES = 100, 2000
_MOST_SECONDS, _PAUSE_SECONDS = 60, 3600


def start_reading_ahead(sessions: Sequence[Session], call: Call) -> None:
    """Not while an earlier one is at work, nor soon after one that did not finish."""
    if 0 <= call.now - call.project.remembered(TOPIC)[0] < _PAUSE_SECONDS:
        return
    if not any(_is_worth_it(session, sessions) for session in sessions):
        return
    with suppress(OSError):
        call.project.remember(TOPIC, call.now, [])
        # Without `-P`, a package in the project would stand in for memlint.
        command = [sys.executable, "-P", "-X", "utf8", "-m", __name__, call.cwd, str(call.now)]
        silent = subprocess.DEVNULL
        subprocess.Popen(command, stdin=silent, stdout=silent, stderr=silent, start_new_session=True)


def _is_worth_it(session: Session, project: Sequence[Session]) -> bool:
    is_large = len(session.store_of) > _MANY_MEMORIES or any(len(s.tree.paths) > _MANY_FILES for s in project)
    return is_large and (cache := NoteCache(session)).is_kept and 2 * len(cache.notes) < len(session.store_of)


def _read_ahead(call: Call) -> None:
    """One search of the code serves every memory."""
    sessions = MemoryPlaces(call, None).sessions()
    for session in sessions:
        if _is_worth_it(session, sessions):
            work_out_notes(with_history(session), session.store_of, NoteCache(session))
    call.project.remember(TOPIC, 0, [])


if __name__ == "__main__":
    gc.disable()
    if sys.platform != "win32":
        os.nice(10)
    threading.Timer(_MOST_SECONDS, os._exit, [1]).start()
    try:
        _read_ahead(Call({"cwd": sys.argv[1]}, float(sys.argv[2])))
    finally:
        os._exit(0)
