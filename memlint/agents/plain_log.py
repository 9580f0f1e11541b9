"""Plain usage logs: JSON Lines or CSV, with a path and a time."""

from __future__ import annotations

import csv
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import islice
from typing import Any

from memlint import Agent, LogFile, UsageEvent, UsageLog, UsageReader
from memlint.agents.support.logs import head_text, json_document, json_lines, text_lines
from memlint.engine.usage import BadRecords, EventKind, as_record, json_value, logged_time
from memlint.patterns import regex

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
_NUMERIC_DATE = regex(r"\A\s*+(\d\d?)[-/.](\d\d?)[-/.](\d{4})")
Row = tuple[int, object]


@lru_cache(256)
def _plain_name(key: str) -> str:
    return re.sub(r"[\W_]", "", key.lower())


def _fields(record: Mapping[str, Any]) -> dict[str, Any]:
    given = {_plain_name(key): value for key, value in record.items() if value is not None}
    if "date" in given and re.match(r"\s*\d\d?:", str(given.get("time"))):
        given["time"] = f"{given['date']} {given['time']}"
    return {
        name: given[spelling]
        for name, spellings in _SPELLINGS.items()
        if (spelling := next((s for s in spellings if s in given), None))
    }


def _has_path_and_time(record: Mapping[str, Any]) -> bool:
    return {"path", "time"} <= _fields(record).keys()


def _date_template(times: Iterable[object]) -> str | None:
    """How to rewrite a date such as 03/04/2026, if the log's other dates show whether the day comes first."""
    pairs = [(int(match[1]), int(match[2])) for time in times if (match := _NUMERIC_DATE.match(str(time)))]
    has_day_first, has_month_first = (any(pair[place] > 12 for pair in pairs) for place in (0, 1))
    return None if has_day_first == has_month_first else r"\3-\2-\1" if has_day_first else r"\3-\1-\2"


def _event(fields: Mapping[str, Any], date_template: str | None) -> UsageEvent:
    path = fields.get("path")
    if not isinstance(path, str) or not path.strip():
        raise ValueError("no path")
    when = fields.get("time")
    time = logged_time(_NUMERIC_DATE.sub(date_template, when) if date_template and isinstance(when, str) else when)
    word, session, query = (str(fields.get(name, "")).strip() for name in ("event", "session", "query"))
    kind = _EVENTS.get(word.lower())
    if kind is None:
        raise ValueError("the event is not read, cited, ignored or surfaced")
    turn = f"{session} {query} {time.timestamp()}" if kind != "read" else ""
    return UsageEvent(path.strip(), time, kind, session=session, query=unicodedata.normalize("NFC", query), turn=turn)


def _log(rows: Iterable[Row], bad: BadRecords) -> UsageLog:
    log = UsageLog()
    records = [(number, _fields(row) if isinstance(row, dict) else {}) for number, row in rows]
    date_template = _date_template(fields.get("time") for _, fields in records)
    for number, fields in records:
        try:
            log.events.append(_event(fields, date_template))
        except ValueError as error:
            bad.add(number, error)
    if not log.events and not bad.count:
        log.warnings.append("holds no records, so it covers no days")
    return bad.reported_in(log)


def _first_lines(file: LogFile) -> list[str]:
    return re.split(r"\r\n?|\n", head_text(file), maxsplit=_TITLE_LINES)[:_TITLE_LINES]


def starts_with_a_plain_record(file: LogFile) -> bool:
    try:
        return _has_path_and_time(as_record(json_value(head_text(file).lstrip().partition("\n")[0])))
    except ValueError:
        return False


def _is_json(file: LogFile) -> bool:
    return any(line.lstrip(" \t[").startswith("{") for line in _first_lines(file))


def _read_json(file: LogFile) -> UsageLog:
    if re.match(r"\s*+\[\s*+\{", head_text(file)):
        return _log(enumerate(json_document(file), 1), BadRecords("item"))
    bad = BadRecords()
    return _log(json_lines(file, bad), bad)


def _find_header(file: LogFile) -> tuple[int, str] | None:
    """The header's line number and the delimiter. A title may stand above it."""
    for number, line in enumerate(_first_lines(file), 1):
        for delimiter in _DELIMITERS:
            if _has_path_and_time(dict.fromkeys(line.split(delimiter), "")):
                return number, delimiter
    return None


def _csv_rows(file: LogFile, bad: BadRecords) -> Iterator[Row]:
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
    bad = BadRecords()
    return _log(_csv_rows(file, bad), bad)


class PlainLog(Agent):
    rank = 100  # its readers accept almost anything
    usage_readers = (
        UsageReader("csv", lambda file: _find_header(file) is not None and not _is_json(file), _read_csv),
        UsageReader("jsonl", _is_json, _read_json),
    )
