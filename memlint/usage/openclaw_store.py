"""OpenClaw's `short-term-recall.json`, which has totals for each passage rather than events."""

from __future__ import annotations

import re
from collections.abc import Iterator

from memlint.usage.lines import Record, as_record, head_text, json_document
from memlint.usage.log import BadRecords, LogFile, UsageEvent, UsageLog, UsageReader, logged_time
from memlint.usage.openclaw import workspace_of
from memlint.usage.places import from_folder

_MOST_RECALLS = 10_000


def _is_store(file: LogFile) -> bool:
    head = head_text(file)
    return bool(re.match(r'\s*+\{[^{]*"entries": ?\{', head)) and ('"recallCount"' in head or head.count("{") == 2)


def _read(file: LogFile) -> UsageLog:
    log, bad, workspace = UsageLog(dated_notes_only=True, is_summary=True), BadRecords("entry"), workspace_of(file)
    for key, entry in as_record(as_record(json_document(file)).get("entries")).items():
        try:
            log.events += list(_recalls(key, as_record(entry), workspace))
        except ValueError as error:
            bad.add(key[:80], error)
    if not log.events:
        log.warnings.append("holds no recall, so it covers no days")
    return bad.reported_in(log)


def _recalls(key: str, entry: Record, workspace: str) -> Iterator[UsageEvent]:
    count = entry.get("recallCount") or 0
    if not isinstance(count, int) or not 0 <= count <= _MOST_RECALLS:
        raise ValueError(f"recallCount is not a number from 0 to {_MOST_RECALLS:,}")
    if not count:
        return  # only background work has touched it
    last = logged_time(entry.get("lastRecalledAt"))
    # These are local dates, so one may lie just past the last time in UTC.
    earlier = sorted({day for day in map(logged_time, _texts(entry, "recallDays")) if day.date() < last.date()})
    times = earlier[: count - 1]
    queries = _texts(entry, "queryHashes") or [""]
    path = from_folder(workspace, str(entry.get("path")))
    for number, time in enumerate([*times, *[last] * (count - len(times))]):
        # One search may hit several passages of a file. Their shared query makes that one showing.
        repeat, query = number // len(queries), queries[number % len(queries)]
        yield UsageEvent(path, time, "surfaced", f"{query or key} {repeat}", query=query)


def _texts(entry: Record, key: str) -> list[str]:
    return list(map(str, entry[key])) if isinstance(entry.get(key), list) else []


READER = UsageReader("openclaw-store", _is_store, _read)
