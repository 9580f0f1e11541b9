"""Opening a log and handing it to the reader that recognises it."""

from __future__ import annotations

import io
from collections.abc import Sequence
from pathlib import Path

from memlint.errors import MemlintError
from memlint.usage.lines import head_text
from memlint.usage.log import LogFile, UsageLog, UsageReader, numbered

_HEAD_BYTES = 65_536


def builtin_readers() -> Sequence[UsageReader]:
    """Most particular first: the plain readers accept almost anything."""
    from memlint.usage import plain

    return (plain.CSV, plain.JSON_LINES)


def log_on_disk(path: Path, name: str, project: Path) -> LogFile:
    try:
        with path.open("rb") as stream:
            return LogFile(name, stream.read(_HEAD_BYTES), lambda: path.open("rb"), path, project)
    except OSError as error:
        raise MemlintError(f"cannot read the usage log {name}: {error.strerror}") from None


def log_in_memory(data: bytes, name: str, project: Path) -> LogFile:
    return LogFile(name, data[:_HEAD_BYTES], lambda: io.BytesIO(data), None, project)


def read_log(file: LogFile, readers: Sequence[UsageReader]) -> UsageLog:
    if not head_text(file).strip():
        return UsageLog(name=file.name, format="empty", warnings=["is empty, so it covers no days"])
    reader = next((reader for reader in readers if reader.recognises(file)), None)
    if reader is None:
        formats = ", ".join(reader.name for reader in readers)
        raise MemlintError(
            f"{file.name} is no usage log in a known format ({formats}); a plain one needs a path and a time"
        )
    try:
        log = reader.read(file)
    except (OSError, ValueError) as error:
        raise MemlintError(f"cannot read the usage log {file.name} (as {reader.name}): {error}") from None
    log.name, log.format, log.events = file.name, reader.name, numbered(log.events)
    return log
