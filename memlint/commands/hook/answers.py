"""What to do at each moment of a conversation, and the reply in the agent's own format."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import chdir
from pathlib import Path

from memlint.commands.hook.call import Call
from memlint.commands.hook.places import MemoryPlaces
from memlint.commands.hook.reads import freshness_notes
from memlint.commands.hook.sieve import may_be_memory
from memlint.engine.agent_hook import HookFormat, Write
from memlint.engine.plugins import load_plugins
from memlint.git.repository import Repository
from memlint.memory.secrets import redact
from memlint.model import is_markdown
from memlint.text import printable

_MOST_CHARACTERS = 10_000


def answer(call: Call, repository: Repository | None = None) -> None:
    """Fills in `call.reply` as it goes, so that what is known by the deadline can still be told."""
    # A remedy is written for the folder that the agent's shell is in.
    with chdir(call.cwd if os.path.isdir(call.cwd) else os.sep):
        places = MemoryPlaces(call, repository)
        formats = [agent.hook for agent in load_plugins().agents if agent.hook]
        before = [hook for hook in formats if call.event == hook.before]
        if call.is_start:
            from memlint.commands.hook.start import opening_note

            places.snapshot_all()
            _tell(call, () if call.follows_compaction else opening_note(places))
        elif after := [hook for hook in formats if call.event in hook.after]:
            _tell(call, _after(call, after, places))
        elif any(call.tool in hook.shells for hook in before):
            places.snapshot_changed()  # what changed until now is not this command's doing
        elif hook := next((hook for hook in before if call.tool in hook.writers), None):
            from memlint.commands.hook.before import objections

            reason = _text(objections(_writes(call, hook), places))
            call.reply = dict(hook.refusal(reason)) if reason else {}


def _after(call: Call, formats: list[HookFormat], places: MemoryPlaces) -> Iterator[str]:
    hook = next((hook for hook in formats if call.tool in (*hook.writers, *hook.shells)), formats[0])
    written = [str(file) for file in _writes(call, hook)] if call.tool in hook.writers else []
    touched = _record_touches(call, written) if call.event == hook.after[0] else {}
    is_a_command = call.tool in hook.shells
    edited = dict.fromkeys([*written, *(file for file, event in touched.items() if event == "edit")])
    if changed := places.changed_files() if is_a_command else list(map(Path, edited)):
        from memlint.commands.hook.after import aftermath

        yield from aftermath(changed, places, is_a_command=is_a_command)
    elif is_a_command:
        places.snapshot_changed()
    read = [Path(file) for file, event in touched.items() if event == "read" and os.path.isfile(file)]
    yield from freshness_notes(read, places)


def _writes(call: Call, hook: HookFormat) -> dict[Path, Write]:
    """By the real file, those that may be to a memory."""
    found = {}
    for write in hook.writers[call.tool](call.arguments):
        file, owner = call.locate(os.path.abspath(os.path.join(call.cwd, os.path.expanduser(write.path))))
        if is_markdown(file) and (may_be_memory(file, owner, call.now) or write.source not in (None, write.path)):
            found[Path(file)] = write
    return found


def _record_touches(call: Call, written: Iterable[str]) -> dict[str, str]:
    """Spool each touch of what may be a memory, before any slow work. Gives each file's `read` or `edit`."""
    touches = [t for agent in load_plugins().agents for t in agent.touched_files(call.tool, call.arguments, call.cwd)]
    touched: dict[str, str] = {}
    for path, event in [*touches, *((file, "edit") for file in written)]:
        file, owner = call.locate(path)
        if touched.get(file) == event or not may_be_memory(file, owner, call.now):
            continue
        touched[file] = event
        record = {"time": call.now, "event": event, "id": call.id, "session": call.conversation}
        # Memories that live in a repository of their own may be checked from either side.
        for spool in {owner.folder: owner, call.project.folder: call.project}.values() if os.path.isfile(file) else ():
            call.record(spool, [{**record, "path": (owner if spool.folder == owner.folder else spool).relative(file)}])
    return touched


def _tell(call: Call, lines: Iterable[str]) -> None:
    told = []
    for line in lines:
        told.append(line)
        call.reply = {"hookSpecificOutput": {"hookEventName": call.event, "additionalContext": _text(told)}}


def _text(lines: Iterable[str]) -> str:
    return "\n".join(printable(redact(line)) for line in lines)[:_MOST_CHARACTERS]
