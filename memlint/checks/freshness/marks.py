"""What people have said about each memory, in its front matter or with a recorded decision."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime
from functools import cache
from typing import NamedTuple

from memlint.dates import parse_time
from memlint.engine.fixtures import fixture
from memlint.engine.session import Session, per_session
from memlint.memory.memory import Memory
from memlint.records.decisions import Decision, archived_copy


class Marks(NamedTuple):
    verified: datetime | None = None
    pinned: bool | None = None
    snoozed_until: date | None = None


_UNMARKED = Marks()
_KEYS = ("last_verified", "pinned", "snoozed_until")


@dataclass(frozen=True)
class Standing:
    """What spares a memory from the rules of time and use."""

    pinned: bool
    snoozed_until: date | None
    """None once the snooze is over."""
    durable: bool
    exemption: str | None
    """Why it is never stale or faded; None if it can be."""


def with_other_marks(session: Session) -> Iterator[str]:
    """A decision follows a memory by its words, so a change to one memory can take a pin from another."""
    before, now = (recorded_marks(side or session) for side in (session.at_base, session))
    return (path for path in before.keys() | now.keys() if before.get(path) != now.get(path))


@fixture(replaceable=True, reach=with_other_marks)
def standing(memory: Memory, today: date, _session: Session) -> Standing:
    marks = marks_of(memory, _session)
    snoozed = marks.snoozed_until if marks.snoozed_until and marks.snoozed_until >= today else None
    durable = _session.config.type(memory.type).durable or memory.path in memory.store.durable
    if memory.store.holds_instructions:
        return Standing(bool(marks.pinned), snoozed, durable, "an instruction file")
    return _standing(memory.is_index, bool(marks.pinned), durable, memory.is_journal, memory.is_inactive, snoozed)


@cache
def _standing(
    is_index: bool, pinned: bool, durable: bool, journal: bool, inactive: bool, snoozed: date | None
) -> Standing:
    reasons = {"an index": is_index, "pinned": pinned, "durable": durable, "a journal": journal, "inactive": inactive}
    exemption = next((reason for reason, holds in reasons.items() if holds), "snoozed" if snoozed else None)
    return Standing(pinned, snoozed, durable, exemption)


@per_session
def recorded_marks(session: Session) -> dict[str, Marks]:
    """By present path; a memory that is gone stays under its recorded one."""

    @cache
    def by_former_name() -> dict[str, str]:
        return {name: path for path in session.store_of for name in session.history.names(path)}

    @cache
    def by_digest() -> dict[str, str]:
        return {session.document(memory.path).digest: memory.path for memory in session.memories()}

    def locate(path: str, digest: str) -> str | None:
        if path in session.store_of or archived_copy(path) in session.tree:
            return path
        return by_former_name().get(path) or by_digest().get(digest)

    by_path: dict[str, Marks] = {}
    for decision in session.decisions:
        for path, digest in decision.paths.items() if decision.kind not in ("accept", "archive") else ():
            present = locate(path, digest) or path
            by_path[present] = _after(decision, by_path.get(present, _UNMARKED))
    return by_path


def _after(decision: Decision, marks: Marks) -> Marks:
    if decision.kind == "verify":
        return marks._replace(verified=decision.time)
    if decision.kind == "snooze":
        return marks._replace(snoozed_until=decision.until)
    return marks._replace(pinned=decision.kind == "pin") if decision.kind in ("pin", "unpin") else marks


def marks_of(memory: Memory, session: Session) -> Marks:
    recorded = recorded_marks(session).get(memory.path)
    if recorded is None and memory.meta.keys().isdisjoint(_KEYS):
        return _UNMARKED
    recorded = recorded or _UNMARKED
    snoozed = time_key(memory, "snoozed_until")
    return Marks(
        verified=max(filter(None, (recorded.verified, time_key(memory, "last_verified"))), default=None),
        pinned=says_pinned(memory.meta.get("pinned")) if recorded.pinned is None else recorded.pinned,
        snoozed_until=recorded.snoozed_until or (snoozed.date() if snoozed else None),
    )


def says_pinned(value: object) -> bool:
    return isinstance(value, str) and value.strip().lower() in ("true", "yes", "1")


def time_key(memory: Memory, *keys: str) -> datetime | None:
    """The first of these keys that holds a date. The `front-matter` rule reports those that do not."""
    for key in keys:
        if key in memory.meta:
            try:
                return parse_time(memory.meta[key])
            except ValueError:
                continue
    return None
