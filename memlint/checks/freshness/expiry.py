"""The lifetime that a memory's author, or its type, gave it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from memlint.checks.freshness.ages import CREATED_KEYS, UNKNOWN_AGE, Age
from memlint.checks.freshness.marks import time_key
from memlint.dates import means_none, parse_days, parse_time
from memlint.engine.fixtures import fixture
from memlint.engine.session import Session
from memlint.memory.memory import Memory
from memlint.model import Skip
from memlint.text import plural

TTL_KEYS = ("ttl_days", "ttl")
FIXED_KEYS = ("expires", "expires_at", "valid_until", "review_by")
_DECIDING_KEYS = frozenset((*TTL_KEYS, *FIXED_KEYS, "stale_after_days", "last_verified", "snoozed_until"))


@dataclass(frozen=True)
class Expiry:
    date: date
    """The last day on which the memory is good."""
    reason: str
    line: int | None
    is_fixed: bool
    """A date, which verifying does not move, rather than a lifetime, which it restarts."""


def _days_key(memory: Memory, key: str) -> int | None:
    try:
        return parse_days(memory.meta[key]) if key in memory.meta else None
    except ValueError:
        return None


@fixture(replaceable=True)
def stale_after_days(memory: Memory) -> int | None:
    return _days_key(memory, "stale_after_days")


@fixture(replaceable=True)
def expiry(memory: Memory, age: Age, _session: Session) -> Expiry | None:
    """The earliest of the memory's ends."""
    type_days = _session.config.type(memory.type).ttl_days
    if type_days is None and memory.meta.keys().isdisjoint((*TTL_KEYS, *FIXED_KEYS)):
        return None
    ends = [
        Expiry(moment.date(), key, memory.key_lines.get(key), is_fixed=True)
        for key in FIXED_KEYS
        if (moment := time_key(memory, key))
    ]
    lifetimes = [(days, key) for key in TTL_KEYS if (days := _days_key(memory, key)) is not None]
    if type_days and not ends and not memory.is_index and memory.meta.keys().isdisjoint(TTL_KEYS):
        lifetimes = [(int(type_days), "type")]
    created = time_key(memory, *CREATED_KEYS)
    start, event = (created, "creation") if created else (age.modified, "last change")
    if age.verified and (start is None or age.verified > start):
        start, event = age.verified, "verification"
    if lifetimes and start is None and not ends:
        raise Skip(UNKNOWN_AGE)
    if lifetimes and start:
        days, key = min(lifetimes)
        last_day = date.fromordinal(min(start.toordinal() + days, date.max.toordinal()))
        reason = f"a TTL of {plural(days, 'day')} from its {event} on {start.date()}"
        ends.append(Expiry(last_day, reason, memory.key_lines.get(key), is_fixed=False))
    return min(ends, key=lambda end: end.date, default=None)


def unreadable_values(memory: Memory) -> Iterator[tuple[str, str]]:
    """Each key that should hold a date or a lifetime and does not, with the cause."""
    for key, value in () if memory.meta.keys().isdisjoint(_DECIDING_KEYS) else memory.meta.items():
        is_lifetime = key in TTL_KEYS or key == "stale_after_days"
        is_date = key in _DECIDING_KEYS
        # `created` decides nothing unless a TTL runs from it.
        is_date |= key in CREATED_KEYS and not memory.meta.keys().isdisjoint(TTL_KEYS)
        if (is_lifetime or is_date) and not means_none(value):
            try:
                parse_days(value) if is_lifetime else parse_time(value)
            except ValueError as error:
                yield key, str(error)
