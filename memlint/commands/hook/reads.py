"""After a read of a memory: its age, and what in it may no longer hold."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import timedelta
from pathlib import Path

from memlint.commands.hook.note_cache import Note, NoteCache
from memlint.commands.hook.places import MemoryPlaces
from memlint.commands.hook.sessions import audible_settings, members, with_history
from memlint.commands.hook.wording import listed
from memlint.dates import from_epoch
from memlint.engine.execution import Execution
from memlint.engine.report import Result
from memlint.engine.session import Session
from memlint.memory.memory import Memory
from memlint.text import plural

FADED = "low-salience"
_FRESH = timedelta(days=2)
_CAUTION = "It is a point-in-time record, so its claims about code need verifying before they are relied on."


def freshness_notes(files: Sequence[Path], places: MemoryPlaces) -> Iterator[str]:
    """The age comes first, as it is told even if the rules run out of time."""
    for disk, paths in places.holding(files):
        cache = NoteCache(disk)
        unknown = [path for path in paths if path not in cache.notes and path in members(disk)]
        session = with_history(disk).about(unknown) if unknown else disk
        for path in paths:
            if note := cache.notes.get(path):
                yield from _age(path, note, disk)
            elif path in unknown and (memory := session.memory(path)):
                yield from _age(path, _dates(memory, session), disk)
                note = work_out_notes(session, [path], cache)[path]
            if note and note.findings:
                yield from () if _age(path, note, disk) else [f"memlint: parts of {path} may no longer hold."]
                yield from listed(note.findings)


def work_out_notes(session: Session, paths: Collection[str], cache: NoteCache) -> dict[str, Note]:
    """Of these memories. Those that will hold for the next read go into the cache."""
    rules = [setting for setting in audible_settings(session) if setting.rule.tell_agent]
    outcome = Execution(session, rules, lambda subject, _: subject in paths or subject not in session.store_of).run()
    found: defaultdict[str, list[Result]] = defaultdict(list)
    for result in outcome.results:
        if result.level != "note" and (result.subject == result.path or result.subject not in session.store_of):
            found[result.path].append(result)
    notes = {
        memory.path: _dates(memory, session)._replace(findings=list(map(_in_words, found[memory.path])))
        for memory in session.memories(paths)
    }
    # A read revives a memory that had faded.
    faded = {result.path for result in outcome.results if result.rule == FADED}
    if not (outcome.crashes or outcome.refusal):
        cache.keep({path: note for path, note in notes.items() if path not in faded})
    return notes


def _in_words(finding: Result) -> str:
    return f"{f'line {finding.line}: ' if finding.line else ''}{finding.rule}: {finding.fact}"


def _dates(memory: Memory, session: Session) -> Note:
    from memlint.checks.freshness.ages import age

    if memory.store.holds_instructions:
        return Note(None, None, [])
    dates = session.value(age, memory)
    signs = [(moment, what) for what, moment in (("changed", dates.modified), ("verified", dates.verified)) if moment]
    return Note(max(signs)[1], max(signs)[0].timestamp(), []) if signs else Note("changed", None, [])


def _age(path: str, note: Note, session: Session) -> list[str]:
    """Nothing for a fresh memory."""
    if note.event is None:
        return []
    if note.time is None:
        return [f"memlint: the memory {path} is of unknown age, as this clone is shallow. {_CAUTION}"]
    moment = from_epoch(note.time)
    days = plural((session.now.date() - moment.date()).days, "day")
    age = f"memlint: the memory {path} was last {note.event} {days} ago, on {moment.date()}. {_CAUTION}"
    return [] if session.now - moment < _FRESH else [age]
