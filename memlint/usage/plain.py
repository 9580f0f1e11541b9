"""Plain usage logs: JSON Lines or CSV, with a path and a time."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

from memlint.dates import parse_time
from memlint.usage.lines import head_text, json_lines, text_lines
from memlint.usage.log import BadLines, EventKind, LogFile, UsageEvent, UsageLog, UsageReader

_SPELLINGS = {
    "path": ("path", "file", "filepath", "filename", "memory", "memorypath"),
    "time": ("time", "timestamp", "ts", "datetime", "date", "at", "when"),
    "event": ("event", "action", "kind"),
    "session": ("session", "sessionid"),
    "query": ("query", "queryhash"),
}
_EVENTS: Mapping[str, EventKind] = {
    **dict.fromkeys(("", "read", "recall", "recalled", "access", "accessed", "open"), "read"),
    **dict.fromkeys(("cited", "cite", "used", "referenced"), "cited"),
    **dict.fromkeys(("ignored", "unused"), "ignored"),
    **dict.fromkeys(("surfaced", "shown", "retrieved"), "surfaced"),
}
_DELIMITERS = ",;\t|"
_TITLE_LINES = 20
Row = tuple[int, Mapping[str, Any]]


def _plain_name(key: str) -> str:
    return re.sub(r"[\W_]", "", key.lower())


def _fields(record: Mapping[str, Any]) -> dict[str, Any]:
    given = {_plain_name(key): value for key, value in record.items() if value is not None}
    return {
        name: given[spelling]
        for name, spellings in _SPELLINGS.items()
        if (spelling := next((s for s in spellings if s in given), None))
    }


def _event(record: Mapping[str, Any]) -> UsageEvent:
    fields = _fields(record)
    path = fields.get("path")
    if not isinstance(path, str) or not path.strip():
        raise ValueError("no path")
    if "time" not in fields:
        raise ValueError("no time")
    try:
        time = parse_time(fields["time"])
    except ValueError as error:
        raise ValueError(f"the time {str(fields['time'])[:40]!r} {error}") from None
    kind, session, query = (str(fields.get(name, "")).strip() for name in ("event", "session", "query"))
    if kind.lower() not in _EVENTS:
        raise ValueError("the event is not read, cited, ignored or surfaced")
    turn = f"{session} {query} {time.timestamp()}" if _EVENTS[kind.lower()] != "read" else ""
    return UsageEvent(path.strip(), time, _EVENTS[kind.lower()], session=session, query=query, turn=turn)


def _log(rows: Iterable[Row], bad: BadLines) -> UsageLog:
    log = UsageLog()
    for number, record in rows:
        try:
            log.events.append(_event(record))
        except ValueError as error:
            bad.add(number, error)
    if bad.count and not log.events:
        raise ValueError(f"no line is a record with a path and a time; see {bad.first}")
    log.warn_of_bad_lines(bad)
    return log


def _is_json_lines(file: LogFile) -> bool:
    return any(line.lstrip().startswith("{") for line in head_text(file).splitlines()[:_TITLE_LINES])


def _read_json_lines(file: LogFile) -> UsageLog:
    bad = BadLines()
    return _log(json_lines(file, bad), bad)


def _find_header(file: LogFile) -> tuple[int, str] | None:
    """The header's line number and the delimiter. A title may stand above it."""
    for number, line in enumerate(re.split(r"\r\n?|\n", head_text(file))[:_TITLE_LINES], 1):
        for delimiter in _DELIMITERS:
            if {"path", "time"} <= _fields(dict.fromkeys(line.split(delimiter), "")).keys():
                return number, delimiter
    return None


def _csv_rows(file: LogFile, bad: BadLines) -> Iterator[Row]:
    first, delimiter = _find_header(file) or (1, ",")
    rows = csv.reader(islice(text_lines(file), first - 1, None), delimiter=delimiter, skipinitialspace=True)
    header: list[str] = []
    while True:
        try:
            row = next(rows, None)
        except csv.Error as error:
            bad.add(first - 1 + rows.line_num, error)
            continue
        if row is None:
            return
        if not header:
            header = row
        elif any(cell.strip() for cell in row) and row != header:
            yield first - 1 + rows.line_num, dict(zip(header, row, strict=False))


def _read_csv(file: LogFile) -> UsageLog:
    bad = BadLines()
    return _log(_csv_rows(file, bad), bad)


CSV = UsageReader("csv", lambda file: _find_header(file) is not None and not _is_json_lines(file), _read_csv)
JSON_LINES = UsageReader("jsonl", _is_json_lines, _read_json_lines)
