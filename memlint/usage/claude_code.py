"""Claude Code's transcripts. They run to gigabytes, so only the lines that may matter are parsed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import date, datetime

from memlint.usage.lines import Record, as_record, byte_lines, head_text, json_value, records_in
from memlint.usage.log import BadRecords, LogFile, UsageEvent, UsageLog, UsageReader, logged_time
from memlint.usage.plain import starts_with_a_plain_record
from memlint.usage.tool_calls import touched_files

_SIGNS = re.compile(
    r'"(?:parentUuid|leafUuid)":'
    r'|"type": ?"(?:user|assistant|attachment|summary|file-history-snapshot|queue-operation)"'
)
# These are searched for in every line. Starting with a rare character makes that fast.
_FAILURE_OR_SHOWING = re.compile(rb'_(?:error": ?true|memories")')
_MARKDOWN = re.compile(rb"\.(?:md|MD|markdown)")


def _is_transcript(file: LogFile) -> bool:
    return bool(_SIGNS.search(head_text(file))) and not starts_with_a_plain_record(file)


def _read(file: LogFile) -> UsageLog:
    events: list[UsageEvent] = []
    days: set[date] = set()
    failed: set[str] = set()
    bad, latest, same_day = BadRecords(), None, b"\0"
    for number, line in enumerate(byte_lines(file), 1):
        is_routine = (
            line.endswith(b"}\n")
            and line.startswith(b"{")
            and (same_day in line or b'"timestamp"' not in line)
            and not (b'"tool_use"' in line and (_MARKDOWN.search(line) or b"_memory" in line))
            and not _FAILURE_OR_SHOWING.search(line)
        )
        if is_routine or line.isspace():
            continue
        try:
            record = as_record(json_value(line))
            if record.get("timestamp") is not None:
                latest = logged_time(record["timestamp"])
                days.add(latest.date())
                same_day = f'"{latest.date()}T'.encode()
            failed.update(str(block.get("tool_use_id")) for block in _blocks(record) if block.get("is_error"))
            events += _events(record, latest) if latest else ()
        except ValueError as error:
            bad.add(number, error)
    return bad.reported_in(UsageLog([event for event in events if event.id not in failed], agent_days=days))


def _blocks(record: Record) -> list[Record]:
    message = record.get("message")
    return records_in(message.get("content")) if isinstance(message, dict) else []


def _events(record: Record, time: datetime) -> Iterator[UsageEvent]:
    session, cwd = str(record.get("sessionId") or ""), str(record.get("cwd") or "")
    for block in _blocks(record):
        calls = touched_files(block.get("name"), block.get("input"), cwd) if block.get("type") == "tool_use" else ()
        for path, kind in calls:
            call = str(block.get("id") or "")
            yield UsageEvent(path, time, "edit" if kind == "edit" else "read", call, session)
    attachment = record.get("attachment")
    if isinstance(attachment, dict) and attachment.get("type") == "relevant_memories":
        showing = str(record.get("uuid") or time)
        for memory in records_in(attachment.get("memories")):
            yield UsageEvent(str(memory.get("path")), time, "surfaced", showing, session, turn=showing)


READER = UsageReader("claude-code", _is_transcript, _read)
