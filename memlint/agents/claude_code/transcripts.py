"""The uses of memories that Claude Code's tool calls and transcripts show."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from datetime import date, datetime
from typing import Any

from memlint import LogFile, UsageEvent, UsageLog
from memlint.agents.plain_log import starts_with_a_plain_record
from memlint.agents.serena import Serena
from memlint.agents.support.logs import byte_lines, head_text
from memlint.agents.support.shell import files_in_command
from memlint.engine.usage import BadRecords, Record, as_record, from_folder, json_value, logged_time, records_in
from memlint.model import is_markdown
from memlint.patterns import regex

_FILE_TOOLS = {"Read": "read", "Edit": "edit", "MultiEdit": "edit", "Write": "edit"}
_SIGNS = regex(
    r'"(?:parentUuid|leafUuid)":'
    r'|"type": ?"(?:user|assistant|attachment|summary|file-history-snapshot|queue-operation)"'
)
# These are searched for in every line. Starting with a rare character makes that fast.
_FAILURE_OR_SHOWING = regex(rb'_(?:error": ?true|memories")')
_MARKDOWN = regex(rb"\.(?:md|MD|markdown)")


def files_in_call(tool: str, arguments: Mapping[str, Any], cwd: str) -> list[tuple[str, str]]:
    path, command = arguments.get("file_path"), arguments.get("command")
    if tool in _FILE_TOOLS and isinstance(path, str):
        found: Iterable[tuple[str, str]] = [(path, _FILE_TOOLS[tool])]
    else:
        found = files_in_command(command) if tool == "Bash" and isinstance(command, str) else ()
    return list(dict.fromkeys((from_folder(cwd, path), event) for path, event in found if is_markdown(path)))


def is_transcript(file: LogFile) -> bool:
    return bool(_SIGNS.search(head_text(file))) and not starts_with_a_plain_record(file)


def read_transcript(file: LogFile) -> UsageLog:
    """Transcripts run to gigabytes, so only the lines that may matter are parsed."""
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
        tool, arguments = str(block.get("name")), block.get("input")
        if block.get("type") != "tool_use" or not isinstance(arguments, dict):
            continue
        for path, kind in (*files_in_call(tool, arguments, cwd), *Serena().touched_files(tool, arguments, cwd)):
            call = str(block.get("id") or "")
            yield UsageEvent(path, time, "edit" if kind == "edit" else "read", call, session)
    attachment = record.get("attachment")
    if isinstance(attachment, dict) and attachment.get("type") == "relevant_memories":
        showing = str(record.get("uuid") or time)
        for memory in records_in(attachment.get("memories")):
            yield UsageEvent(str(memory.get("path")), time, "surfaced", showing, session, turn=showing)
