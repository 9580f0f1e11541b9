"""`memlint hook`: what Claude Code runs when a conversation starts and after a tool call.

Most calls touch no memory. Those end here, having imported little more than `json`.
"""

import gc
import json
import os
import sys
import time

from memlint.records.spool import Spool

_FOLDERS_TRUSTED_SECONDS = 3600
_MARKDOWN = (".md", ".MD", ".markdown")  # as in the model, which is slow to import


def serve_and_exit() -> None:
    """The agent is waiting, and a process this short has no need to tidy its memory."""
    gc.disable()
    try:
        serve()
    finally:
        os._exit(0)


def serve(now: float | None = None) -> None:
    """Answer the call on standard input. Nothing that goes wrong here may get in the agent's way."""
    try:
        if sys.stdin.isatty():
            raise ValueError("Claude Code runs this, with JSON on standard input; `memlint init` sets that up")
        call = _read_call()
        event = call.get("hook_event_name") or "PostToolUse"
        if note := _answer(call, str(event), time.time() if now is None else now):
            _print(json.dumps({"hookSpecificOutput": {"hookEventName": event, "additionalContext": note}}))
    except Exception as error:
        _complain(str(error))


def _print(line: str, *, err: bool = False) -> None:
    from memlint.commands.shared.outlet import guarded_streams

    with guarded_streams():
        print(line, file=sys.stderr if err else sys.stdout)


def _complain(cause: str) -> None:
    from memlint.text import printable

    _print(printable(f"memlint hook: {cause}"), err=True)


def _read_call() -> dict[str, object]:
    try:
        call = json.loads(sys.stdin.buffer.read())
    except ValueError:
        call = None
    if not isinstance(call, dict):
        raise ValueError("standard input is not a JSON object")
    return call


def _answer(call: dict[str, object], event: str, now: float) -> str:
    cwd = str(call.get("cwd") or os.getcwd())
    project = Spool(cwd)
    if not project.is_in_git:
        project = Spool(os.environ.get("CLAUDE_PROJECT_DIR") or cwd)
    if event == "SessionStart":
        _record(project, now, [])
        if call.get("source") == "compact":
            return ""
        from memlint.commands.hook.notes import opening_note

        return opening_note(project, now)
    if event != "PostToolUse":
        return ""
    call_id = str(call.get("tool_use_id") or os.urandom(8).hex())
    read = _record_touches(call, call_id, project, cwd, now)
    if not read:
        return ""
    from memlint.commands.hook.notes import freshness_notes

    return freshness_notes(read, project, now, call_id)


def _record_touches(call: dict[str, object], call_id: str, project: Spool, cwd: str, now: float) -> list[str]:
    """Spool each touch of what may be a memory, before any slow work. Returns the files that were read."""
    read = []
    _record(project, now, [])
    for path, event in _touched_files(call, project, cwd, now):
        file, owner = _located(path, project)
        if not os.path.isfile(file) or not _may_be_memory(file, owner, now):
            continue
        record = {"time": now, "event": event, "id": call_id, "session": call.get("session_id") or ""}
        # Memories that live in a repository of their own may be checked from either side.
        for spool in {owner.folder: owner, project.folder: project}.values():
            name = (owner if spool.folder == owner.folder else spool).relative(file)
            _record(spool, now, [{**record, "path": name}])
        read += [file] if event == "read" else []
    return read


def _touched_files(call: dict[str, object], project: Spool, cwd: str, now: float) -> list[tuple[str, str]]:
    """The agents know their own tools, but loading them is slow, so most calls are ruled out first."""
    tool, arguments = str(call.get("tool_name")), call.get("tool_input")
    if not isinstance(arguments, dict):
        return []
    paths = (
        os.path.join(cwd, text) for text in arguments.values() if isinstance(text, str) and text.endswith(_MARKDOWN)
    )
    is_in_a_command = any(ending in str(arguments.get("command")) for ending in _MARKDOWN)
    if not ("memory" in tool or is_in_a_command or any(_may_be_memory(*_located(p, project), now) for p in paths)):
        return []
    from memlint.engine.plugins import load_plugins

    return list(dict.fromkeys(t for agent in load_plugins().agents for t in agent.touched_files(tool, arguments, cwd)))


def _located(path: str, project: Spool) -> tuple[str, Spool]:
    """The real file, and the spool of the project that holds it."""
    file = os.path.realpath(os.path.join(project.root, os.path.expanduser(os.path.expandvars(path))))
    owner = Spool(os.path.dirname(file))
    return file, owner if owner.is_in_git else project


def _record(spool: Spool, now: float, records: list[dict[str, object]]) -> None:
    try:
        spool.append(now, records)
    except OSError as error:
        _complain(f"cannot write to {spool.folder}: {error.strerror}")


def _may_be_memory(file: str, owner: Spool, now: float) -> bool:
    """Only the engine knows for sure, so it leaves a list of the folders in which it last found memories."""
    path = owner.relative(file)
    if "memor" in os.path.dirname(path).lower() or os.path.exists(os.path.join(os.path.dirname(file), "MEMORY.md")):
        return True
    if os.path.isabs(path) or not owner.is_a_project:
        return False
    listed, folders = owner.remembered("folders")
    configs = (os.path.join(owner.root, name) for name in ("memlint.toml", "pyproject.toml"))
    is_outdated = abs(now - listed) > _FOLDERS_TRUSTED_SECONDS or any(
        os.path.exists(config) and os.path.getmtime(config) > listed for config in configs
    )
    return is_outdated or os.path.dirname(path) in folders
