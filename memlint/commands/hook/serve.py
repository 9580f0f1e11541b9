"""`memlint hook`: what an agent runs when a conversation starts, and before and after a tool call.

Most calls touch no memory. Those end here, having imported little more than `json`.
"""

import _thread
import gc
import json
import os
import sys
import time

from memlint.commands.hook.call import Call, complain, say
from memlint.commands.hook.sieve import may_matter

_DEADLINE_SECONDS = 8  # `init` gives the hook ten
_SENDING = _thread.allocate_lock()


def serve_and_exit() -> None:
    """The agent is waiting, and a process this short has no need to tidy its memory."""
    gc.disable()
    try:
        serve(has_deadline=True)
    finally:
        os._exit(0)


def serve(now: float | None = None, *, has_deadline: bool = False) -> None:
    """Answer the call on standard input. Nothing that goes wrong here may get in the agent's way."""
    try:
        if sys.stdin.isatty():
            raise ValueError("an agent runs this, with JSON on standard input; `memlint init --agent` sets that up")
        call = Call(_read_fields(), time.time() if now is None else now)
        call.record(call.project, [])
        if not may_matter(call):
            return
        if has_deadline:
            seconds = float(os.environ.get("MEMLINT_HOOK_SECONDS") or _DEADLINE_SECONDS)
            _thread.start_new_thread(_give_up, (call, seconds))
        try:
            _answer(call)
        finally:
            _send(call)
    except Exception as error:
        complain(str(error))


def _answer(call: Call) -> None:
    """git lists the project's files while the engine loads."""
    from contextlib import suppress
    from pathlib import Path

    from memlint.errors import MemlintError
    from memlint.git.repository import find_repository

    repository = None
    with suppress(MemlintError):  # the memories may be elsewhere; if not, the engine gives the cause
        if repository := (call.project.is_in_git and find_repository(Path(call.project.root))) or None:
            repository.prepare("working tree", None)
    from memlint.commands.hook.answers import answer

    answer(call, repository)


def _read_fields() -> dict[str, object]:
    try:
        fields = json.loads(sys.stdin.buffer.read())
    except ValueError:
        fields = None
    if not isinstance(fields, dict):
        raise ValueError("standard input is not a JSON object")
    return fields


def _send(call: Call) -> None:
    """Only once, though the deadline may fall just as the work ends."""
    with _SENDING:
        reply, call.reply = call.reply, {}
        if reply:
            say(json.dumps(reply))


def _give_up(call: Call, seconds: float) -> None:
    time.sleep(seconds)
    try:
        _send(call)
        os.write(2, f"memlint hook: gave up after {seconds:g} s, so this call was not fully checked\n".encode())
    finally:
        os._exit(0)
