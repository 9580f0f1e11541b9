"""Claude Code's transcripts. They run to gigabytes, so only the lines that may matter are parsed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import date

from memlint.usage.lines import Record, as_record, byte_lines, head_text, json_value, records_in
from memlint.usage.log import BadRecords, LogFile, UsageEvent, UsageLog, UsageReader, logged_time
from memlint.usage.plain import starts_with_a_plain_record
from memlint.usage.tool_calls import touched_files

_SIGNS = re.compile(
    r'"(?:parentUuid|leafUuid)":'
    r'|"type": ?"(?:user|assistant|attachment|summary|file-history-snapshot|queue-operation)"'
)
# Quotes inside a JSON string are escaped, so these match a record's own keys and values, never its prose.
_TIME = re.compile(rb'"timestamp": ?"?(([^",}]{10})[^",}]{0,30})')
_CALL = re.compile(rb'"(?:tool_use"|relevant_memories"|is_error": ?true)')
_MAY_MATTER = re.compile(rb'\.(?:md|MD|markdown)\b|_memor|"is_error"')


def _is_transcript(file: LogFile) -> bool:
    return bool(_SIGNS.search(head_text(file))) and not starts_with_a_plain_record(file)


def _read(file: LogFile) -> UsageLog:
    events: list[UsageEvent] = []
    days: set[date] = set()
    known_dates: set[bytes] = set()
    failed: set[str] = set()
    bad, latest = BadRecords(), None
    for number, line in enumerate(byte_lines(file), 1):
        stamp = _TIME.search(line)
        is_whole = line.endswith(b"}\n") and line.startswith(b"{")
        is_routine = is_whole and (not stamp or stamp[2] in known_dates)
        if is_routine and not (_CALL.search(line) and _MAY_MATTER.search(line)):
            latest = stamp or latest
            continue
        if not line.strip():
            continue
        try:
            record = as_record(json_value(line))
            # A tool's result may hold a `timestamp` of its own, so a new date is taken from the parsed record.
            if record.get("timestamp") is not None:
                days.add(logged_time(record["timestamp"]).date())
                known_dates.add(str(record["timestamp"])[:10].encode("ascii", "replace"))
                latest = stamp
            failed.update(str(block.get("tool_use_id")) for block in _blocks(record) if block.get("is_error"))
            events += _events(record, record.get("timestamp") or (latest and latest[1].decode("ascii", "replace")))
        except ValueError as error:
            bad.add(number, error)
    return bad.reported_in(UsageLog([event for event in events if event.id not in failed], agent_days=days))


def _blocks(record: Record) -> list[Record]:
    message = record.get("message")
    return records_in(message.get("content")) if isinstance(message, dict) else []


def _events(record: Record, when: object) -> Iterator[UsageEvent]:
    session, cwd = str(record.get("sessionId") or ""), str(record.get("cwd") or "")
    for block in _blocks(record):
        calls = touched_files(block.get("name"), block.get("input"), cwd) if block.get("type") == "tool_use" else ()
        for path, kind in calls:
            call = str(block.get("id") or "")
            yield UsageEvent(path, logged_time(when), "edit" if kind == "edit" else "read", call, session)
    attachment = record.get("attachment")
    if isinstance(attachment, dict) and attachment.get("type") == "relevant_memories":
        showing = str(record.get("uuid") or when)
        for memory in records_in(attachment.get("memories")):
            yield UsageEvent(str(memory.get("path")), logged_time(when), "surfaced", showing, session, turn=showing)


READER = UsageReader("claude-code", _is_transcript, _read)
