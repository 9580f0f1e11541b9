"""OpenClaw's memory events, from `memory/.dreams/events.jsonl` or from its state database."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Iterable, Iterator

from memlint.usage.database import has_columns, opened
from memlint.usage.lines import Record, as_record, head_text, json_lines, json_value, records_in
from memlint.usage.log import BadRecords, LogFile, UsageEvent, UsageLog, UsageReader, logged_time
from memlint.usage.places import from_folder

_RECORDED, _SKIPPED = "memory.recall.recorded", "memory.recall.skipped"
_BACKGROUND = "__dreaming_"
Event = tuple[object, str, Record]
"""Where in the log it is, its workspace's folder in the project, and the event."""


def workspace_of(file: LogFile) -> str:
    """The folder, from the project's root, that a log in `memory/.dreams/` gives its paths from."""
    place = file.name
    if file.path:
        real = file.path.resolve()
        place = real.relative_to(file.project).as_posix() if real.is_relative_to(file.project) else ""
    return place.rpartition("/memory/.dreams/")[0]


def _log(events: Iterable[Event], bad: BadRecords) -> UsageLog:
    log = UsageLog(dated_notes_only=True)
    for place, workspace, event in events:
        try:
            time = logged_time(event.get("timestamp"))
        except ValueError as error:
            bad.add(place, error)
            continue
        log.times.append(time)
        query = str(event.get("query") or "")
        if event.get("type") == _SKIPPED:
            log.dated_notes_only = False  # only this kind of event shows a hit on an undated file
        if event.get("type") in (_RECORDED, _SKIPPED) and not query.startswith(_BACKGROUND):
            search = f"{time.timestamp()} {query}"
            # A search that hits several passages of one file shows that memory once.
            for path in dict.fromkeys(str(result.get("path")) for result in records_in(event.get("results"))):
                asked = query.strip().lower()
                log.events.append(UsageEvent(from_folder(workspace, path), time, "surfaced", search, "", asked, search))
    if not log.events:
        log.warnings.append("holds no search in this workspace but background work, so it covers no days")
    return bad.reported_in(log)


def _is_events(file: LogFile) -> bool:
    return bool(re.search(r'"type": ?"memory\.(?:recall|dream|promotion)\.', head_text(file)))


def _read_events(file: LogFile) -> UsageLog:
    bad, workspace = BadRecords(), workspace_of(file)
    return _log(((number, workspace, event) for number, event in json_lines(file, bad)), bad)


def _stored_events(file: LogFile, bad: BadRecords) -> Iterator[Event]:
    """The database holds logins too, so only this project's memory events are asked for."""
    nested = {path.partition("/memory/")[0] for path in file.tree.markdown() if "/memory/" in path}
    with opened(file) as database:
        for workspace in sorted({"", *nested}):
            folder = (file.project / workspace).as_posix()
            prefix = hashlib.sha256(os.fsencode(folder.lower() if os.name == "nt" else folder)).hexdigest()[:24]
            rows = database.execute(
                "SELECT entry_key, value_json FROM plugin_state_entries WHERE plugin_id = 'memory-core' "
                "AND namespace = 'memory-host.events' AND entry_key LIKE ?",
                [f"{prefix}%"],
            )
            for key, text in rows:
                try:
                    value = as_record(json_value(text if isinstance(text, bytes) else str(text)))
                    if value.get("kind") == "event":
                        yield key, workspace, as_record(value.get("event"))
                except ValueError as error:
                    bad.add(key, error)


def _read_database(file: LogFile) -> UsageLog:
    bad = BadRecords("entry")
    return _log(_stored_events(file, bad), bad)


EVENTS = UsageReader("openclaw", _is_events, _read_events)
DATABASE = UsageReader("openclaw", lambda file: has_columns(file, "plugin_state_entries", "namespace"), _read_database)
