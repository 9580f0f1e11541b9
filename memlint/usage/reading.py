"""Opening a log and handing it to the reader that recognises it."""

from __future__ import annotations

import io
from collections.abc import Sequence
from pathlib import Path

from memlint.errors import MemlintError
from memlint.model import Tree
from memlint.usage.log import LogFile, UsageLog, UsageReader, numbered

_HEAD_BYTES = 65_536
_BUFFER_BYTES = 1 << 18


class UnreadableLog(MemlintError):
    def __init__(self, name: str, cause: str) -> None:
        super().__init__(f"cannot read the usage log {name}: {cause}")
        self._name, self._cause = name, cause

    def as_warning(self) -> UsageLog:
        """For a log that nobody asked for, which must not stop the run."""
        return UsageLog(name=self._name, warnings=[f"left out, since it cannot be read: {self._cause}"])


def builtin_readers() -> Sequence[UsageReader]:
    """Most particular first: the plain readers accept almost anything. A check with no log loads none."""
    from memlint.usage import claude_code, claude_memory, clawmem, openclaw, openclaw_store, plain

    databases = (clawmem.READER, claude_memory.READER, openclaw.DATABASE)
    return (*databases, openclaw.EVENTS, openclaw_store.READER, claude_code.READER, plain.CSV, plain.JSON_LINES)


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
    log.name, log.format, log.events = file.name, reader.name, numbered(log.events)
    return log
