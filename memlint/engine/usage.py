"""What a usage reader is given and gives back, whatever the format that it reads."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path
from typing import Any, BinaryIO, Literal, NamedTuple

from memlint.dates import parse_time
from memlint.model import Tree, is_on_a_drive
from memlint.text import plural

EventKind = Literal["read", "cited", "ignored", "surfaced", "edit"]
_FIRST_YEAR = 2000
Record = dict[str, Any]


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
    is_summary: bool = False
    """Its events are worked out from totals, so they give way to another log's for that memory and date."""
    facts: list[Fact] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    name: str = ""
    format: str = ""


@dataclass
class BadRecords:
    unit: str = "line"
    count: int = 0
    first: str = ""
    _first_place: object = None

    def add(self, place: object, cause: object) -> None:
        self.count += 1
        # A reader may go over its lines twice.
        is_earlier = isinstance(place, int) and isinstance(self._first_place, int) and place < self._first_place
        if is_earlier or not self.first:
            self._first_place, self.first = place, f"{self.unit} {place} ({cause})"

    def reported_in(self, log: UsageLog) -> UsageLog:
        """A log with nothing but bad records is refused, since it would pass for one with no recalls."""
        if self.count and not (log.events or log.agent_days or log.times or log.facts):
            raise ValueError(f"no record can be used; the first is at {self.first}")
        if self.count:
            log.warnings.append(f"skipped {plural(self.count, 'bad record')}; the first is at {self.first}")
        return log


@dataclass(frozen=True)
class LogFile:
    name: str
    head: bytes
    """Its first 64 KB, to recognise it by."""
    open: Callable[[], BinaryIO]
    path: Path | None
    """Where it is on disk; None for a log read from a commit or the index."""
    project: Path
    """The root of the repository or folder whose memories are being checked."""
    tree: Tree
    """That project's files."""


@dataclass(frozen=True)
class UsageReader:
    name: str
    recognises: Callable[[LogFile], bool]
    read: Callable[[LogFile], UsageLog]
    """A ValueError refuses the file; its message is the cause."""


def logged_time(value: object) -> datetime:
    if value is None or value == "":
        raise ValueError("no time")
    try:
        time = parse_time(value)
    except ValueError as error:
        raise ValueError(f"the time {str(value)[:40]!r} {error}") from None
    # An unset clock says 1970, and one such record would make the log cover every day since.
    if time.year < _FIRST_YEAR:
        raise ValueError(f"the time {time.date()} is before {_FIRST_YEAR}")
    return time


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


def is_absolute(path: str) -> bool:
    return path.startswith(("/", "\\", "~", "$", "file:")) or is_on_a_drive(path)


def from_folder(folder: str, path: str) -> str:
    return f"{folder}/{path}" if folder and not is_absolute(path) else path


def as_record(value: object) -> Record:
    if not isinstance(value, dict):
        raise ValueError("not a JSON object")
    return value


def records_in(value: object) -> list[Record]:
    """The objects in what should be a list of them."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def json_value(text: str | bytes) -> Any:
    try:
        return json.loads(text if isinstance(text, str) else text.decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError):
        raise ValueError("not valid JSON") from None
