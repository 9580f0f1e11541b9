"""The hook's spool, as a usage log."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from pathlib import Path

from memlint.records.spool import Spool
from memlint.usage.lines import as_record, json_value
from memlint.usage.log import BadRecords, UsageEvent, UsageLog, logged_time

_KEPT_DAYS = 30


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
