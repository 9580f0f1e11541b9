"""Reading one log: a file, through the reader that recognises it, or the hook's spool."""

from __future__ import annotations

import io
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path

from memlint.engine.usage import (
    BadRecords,
    LogFile,
    UsageEvent,
    UsageLog,
    UsageReader,
    as_record,
    json_value,
    logged_time,
    numbered,
)
from memlint.errors import MemlintError
from memlint.model import Tree
from memlint.records.spool import Spool
from memlint.text import UNREADABLE_LETTER

_HEAD_BYTES = 65_536
_BUFFER_BYTES = 1 << 18
_KEPT_DAYS = 30


class UnreadableLog(MemlintError):
    def __init__(self, name: str, cause: str) -> None:
        super().__init__(f"cannot read the usage log {name}: {cause}")
        self._name, self._cause = name, cause

    def as_warning(self) -> UsageLog:
        """For a log that nobody asked for, which must not stop the run."""
        return UsageLog(name=self._name, warnings=[f"left out, since it cannot be read: {self._cause}"])


def log_on_disk(path: Path, name: str, project: Path, tree: Tree) -> LogFile:
    try:
        with path.open("rb") as stream:
            if not stream.seekable():  # a pipe can be read only once
                return log_in_memory(stream.read(), name, project, tree)
            return LogFile(name, stream.read(_HEAD_BYTES), lambda: open(path, "rb", _BUFFER_BYTES), path, project, tree)
    except (OSError, ValueError) as error:
        raise UnreadableLog(name, str(getattr(error, "strerror", error))) from None


def log_in_memory(data: bytes, name: str, project: Path, tree: Tree) -> LogFile:
    return LogFile(name, data[:_HEAD_BYTES], lambda: io.BytesIO(data), None, project, tree)


def read_log(file: LogFile, readers: Sequence[UsageReader]) -> UsageLog:
    if len(file.head) < _HEAD_BYTES and not file.head.strip(b" \t\r\n\xef\xbb\xbf\xff\xfe"):
        return UsageLog(name=file.name, format="empty", warnings=["is empty, so it covers no days"])
    reader = None
    try:
        reader = next((reader for reader in readers if reader.recognises(file)), None)
        log = reader.read(file) if reader else None
    except (OSError, ValueError) as error:
        raise UnreadableLog(file.name, f"as {reader.name}, {error}" if reader else str(error)) from None
    if reader is None or log is None:
        formats = ", ".join(dict.fromkeys(reader.name for reader in readers))
        raise UnreadableLog(file.name, f"it is in no known format ({formats}); a plain log needs a path and a time")
    if misread := next((event.path for event in log.events if UNREADABLE_LETTER in event.path), None):
        log.warnings.append(
            f"the path {misread[-80:]} has a byte that is not UTF-8, so it may be misread; save it as UTF-8"
        )
    log.name, log.format, log.events = file.name, reader.name, numbered(log.events)
    return log


def read_spool(spool: Spool, root: Path) -> UsageLog:
    """The events on files under `root`."""
    days, events, bad = set(), [], BadRecords("the file for")
    for day, file in _dated_files(spool):
        try:
            events += [event for event in _events(spool, file, day, bad) if _is_under(event, root)]
            days.add(day)
        except OSError as error:
            bad.add(day, error.strerror)
    log = UsageLog(events, agent_days=days, name="the agent's hook", format="spool")
    return bad.reported_in(log) if days else log


def trim_spool(spool: Spool, root: Path, today: date) -> None:
    """Drop old days that an import has folded in. Recent ones stay, in case its file is never committed."""
    for day, file in _dated_files(spool):
        with suppress(OSError):
            is_old = (today - day).days > _KEPT_DAYS
            if is_old and all(_is_under(event, root) for event in _events(spool, file, day, BadRecords())):
                os.unlink(file)


def _dated_files(spool: Spool) -> Iterator[tuple[date, str]]:
    for name, file in spool.files().items():
        with suppress(ValueError):
            yield date.fromisoformat(name), file


def _is_under(event: UsageEvent, root: Path) -> bool:
    return event.path.startswith(os.path.join(root, ""))


def _events(spool: Spool, file: str, day: date, bad: BadRecords) -> Iterator[UsageEvent]:
    for line in filter(None, Path(file).read_bytes().splitlines()):
        try:
            record = as_record(json_value(line))
            path = os.path.normpath(os.path.join(spool.root, str(record.get("path"))))
            time, call, session = logged_time(record.get("time")), str(record.get("id")), str(record.get("session"))
            yield UsageEvent(path, time, "edit" if record.get("event") == "edit" else "read", call, session)
        except ValueError as error:
            bad.add(day, error)
