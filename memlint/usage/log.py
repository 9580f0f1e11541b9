"""What a usage reader gives back, whatever the format it read."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path
from typing import BinaryIO, Literal, NamedTuple

from memlint.text import plural

EventKind = Literal["read", "cited", "ignored", "surfaced", "edit"]
EVERY_STORE = "*"


class UsageEvent(NamedTuple):
    path: str
    """As the log has it: relative, absolute or from another machine."""
    time: datetime
    event: EventKind = "read"
    """An `edit` is no recall; it shows that the read before it was upkeep."""
    id: str = ""
    """The same in every log that records this event, so that it counts once."""
    session: str = ""
    query: str = ""
    turn: str = ""
    """Shared by memories that were shown together."""


class Fact(NamedTuple):
    """An active memory that lives in a database rather than a file."""

    id: int
    scope: str
    text: str
    created: datetime
    last_recalled: datetime | None


@dataclass
class UsageLog:
    events: list[UsageEvent] = field(default_factory=list)
    agent_days: set[date] | None = None
    """For a log of all that an agent did: the dates on which it ran. These cover every store."""
    times: list[datetime] = field(default_factory=list)
    """For any other log: times of records that are no events, which still widen what it covers."""
    dated_notes_only: bool = False
    """The log would not show the use of any other file."""
    facts: list[Fact] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    name: str = ""
    format: str = ""

    def warn_of_bad_lines(self, bad: BadLines) -> None:
        if bad.count:
            self.warnings.append(f"skipped {plural(bad.count, 'bad record')}; the first is at {bad.first}")


@dataclass
class BadLines:
    count: int = 0
    first: str = ""

    def add(self, number: int, cause: object, unit: str = "line") -> None:
        self.count += 1
        self.first = self.first or f"{unit} {number} ({cause})"


@dataclass(frozen=True)
class LogFile:
    name: str
    head: bytes
    """Its first 64 KB, to recognise it by."""
    open: Callable[[], BinaryIO]
    path: Path | None
    """Where it is on disk; None for a log read from a commit or the index."""
    project: Path
    """The repository whose memories are being checked."""


@dataclass(frozen=True)
class UsageReader:
    name: str
    recognises: Callable[[LogFile], bool]
    read: Callable[[LogFile], UsageLog]
    """A ValueError refuses the file; its message is the cause."""


def numbered(events: Iterable[UsageEvent]) -> list[UsageEvent]:
    """Give ids to events that have none: what the record says, and how many before it said the same."""
    seen: dict[UsageEvent, int] = {}
    result = []
    for event in events:
        if not event.id:
            repeat = seen[event] = seen.get(event, 0) + 1
            event = event._replace(id=f"{event.time.timestamp()} {event.event} {event.session} {event.query} {repeat}")
        result.append(event)
    return result
