"""The usage ledger, `.memlint/usage/`: which memory was recalled on which date, and nothing private."""

from __future__ import annotations

import base64
import hashlib
import posixpath
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime
from typing import Any, NamedTuple

from memlint.git.trees import ObjectTree
from memlint.records.format import encode_record, read_records

FOLDER = ".memlint/usage"
EVERY_STORE = "*"
_EVENTS = ("read", "cited", "ignored", "surfaced")
_COVER_KEYS = {False: "covered", True: "covered_dated_notes"}
# Even with long names, this keeps a file well under the 5 MB that a tree will read.
_ENTRIES_A_FILE = 10_000


class Entry(NamedTuple):
    """One recall. The id, the query and the turn are short hashes."""

    path: str
    time: datetime
    event: str
    id: str
    query: str = ""
    turn: str = ""


class CoverScope(NamedTuple):
    """The memories that some covered dates speak for."""

    store: str
    dated_notes_only: bool = False


Cover = dict[CoverScope, set[date]]
Batch = tuple[datetime, str, str]
"""One memory's recalls of one kind on one date, with their hashes as written."""


class Ledger:
    """Recalls and cover that are, or could be, about to be written."""

    def __init__(self, entries: Iterable[Entry] = (), cover: Cover | None = None) -> None:
        self.entries, self.cover = list(entries), cover or {}

    def add_cover(self, scope: CoverScope, days: Iterable[date]) -> None:
        if new := set(days):
            self.cover.setdefault(scope, set()).update(new)

    def encode(self, time: datetime) -> list[tuple[str, bytes]]:
        """New files' paths and bytes. The cover comes last, so a crash cannot leave days without their recalls."""
        entries = sorted(self.entries, key=lambda entry: (entry.time, entry))
        parts = [Ledger(entries[n : n + _ENTRIES_A_FILE]) for n in range(0, len(entries) or 1, _ENTRIES_A_FILE)]
        parts[-1].cover = self.cover
        return [part._as_record(time) for part in parts]

    def _as_record(self, time: datetime) -> tuple[str, bytes]:
        recalls: dict[str, dict[str, str]] = {}
        for entry in sorted(self.entries):
            folder, name = posixpath.split(entry.path)
            names = recalls.setdefault(f"{entry.time.date()} {entry.event} {folder or '.'}", {})
            hashes = f"{entry.id}.{entry.query}.{entry.turn}".rstrip(".")
            names[name] = f"{names.get(name, '')} {hashes}".lstrip()
        fields: dict[str, Any] = {"covered": {}, "recalls": dict(sorted(recalls.items()))}
        for scope, days in sorted(self.cover.items()):
            fields.setdefault(_COVER_KEYS[scope.dated_notes_only], {})[scope.store] = list(_ranges(days))
        return encode_record(FOLDER, "usage", time, fields)


def short_hash(text: str) -> str:
    """36 bits tell one memory's recalls apart. Part of the format: a change would make old recalls count again."""
    if not text:
        return ""
    return base64.urlsafe_b64encode(hashlib.sha256(text.encode("utf-8", "surrogatepass")).digest()).decode()[:6]


def days_from(first: date, last: date) -> Iterator[date]:
    return map(date.fromordinal, range(first.toordinal(), last.toordinal() + 1))


class Recorded:
    """The ledger on disk. A year of it is 100,000 recalls, so a memory's are unpacked only when asked for."""

    def __init__(self, tree: ObjectTree) -> None:
        self.batches: dict[str, list[Batch]] = {}
        self.cover: Cover = {}
        read_records(tree, FOLDER, self._add)

    def entries(self, paths: Iterable[str] | None = None) -> Iterator[Entry]:
        for path in self.batches if paths is None else paths:
            for time, event, recalls in self.batches[path]:
                yield from (Entry(path, time, event, *hashes.split(".", 2)) for hashes in recalls.split())

    def _add(self, file: str, fields: dict[str, Any]) -> None:
        for heading, names in fields["recalls"].items():
            day, event, folder = heading.split(" ", 2)
            if event not in _EVENTS:
                raise ValueError(f"{event[:20]!r} is no kind of recall")
            time, prefix = datetime.fromisoformat(day).replace(tzinfo=UTC), "" if folder == "." else f"{folder}/"
            for name, recalls in names.items():
                self.batches.setdefault(prefix + name, []).append((time, event, str(recalls)))
        for dated_notes_only, key in _COVER_KEYS.items():
            for store, ranges in fields.get(key, {}).items():
                for text in ranges:
                    days = days_from(date.fromisoformat(text[:10]), date.fromisoformat(text[-10:]))
                    self.cover.setdefault(CoverScope(store, dated_notes_only), set()).update(days)


def _ranges(days: set[date]) -> Iterator[str]:
    numbers = {day.toordinal() for day in days}
    starts = sorted(n for n in numbers if n - 1 not in numbers)
    ends = sorted(n for n in numbers if n + 1 not in numbers)
    for start, end in zip(starts, ends, strict=True):
        yield f"{date.fromordinal(start)}" + (f"/{date.fromordinal(end)}" if end > start else "")
