"""Reading another tool's log: lines of JSON however they were saved, or a SQLite database."""

from __future__ import annotations

import io
import json
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Any

from memlint import LogFile
from memlint.engine.usage import BadRecords, Record, as_record, json_value

if TYPE_CHECKING:
    from sqlite3 import Connection


_MAGIC = b"SQLite format 3\0"
_JOURNAL_MODE = slice(18, 20)
_WRITE_AHEAD, _ROLLBACK = b"\2\2", b"\1\1"
_PATIENCE_SECONDS = 2


def head_text(file: LogFile) -> str:
    return file.head.decode(json.detect_encoding(file.head), "replace")


def text_lines(file: LogFile) -> Iterator[str]:
    with io.TextIOWrapper(file.open(), json.detect_encoding(file.head), "replace") as stream:
        # Logs that were joined end to end have a byte-order mark at each seam.
        yield from (line.removeprefix("\ufeff") for line in stream)


def byte_lines(file: LogFile) -> Iterator[bytes]:
    """Lines in UTF-8, for a log so large that most of it should not be decoded."""
    if not file.head.startswith(b'{"') or b"\r" in file.head:
        yield from (line.encode() for line in text_lines(file))
        return
    with file.open() as stream:
        yield from stream


def json_lines(file: LogFile, bad: BadRecords) -> Iterator[tuple[int, Record]]:
    for number, line in enumerate(text_lines(file), 1):
        if line.strip():
            try:
                yield number, as_record(json_value(line.strip()))
            except ValueError as error:
                bad.add(number, error)


def json_document(file: LogFile) -> Any:
    return json_value("".join(text_lines(file)))


@contextmanager
def opened(file: LogFile) -> Iterator[Connection]:
    """Whatever SQLite complains of becomes a ValueError."""
    import sqlite3

    try:
        with closing(sqlite3.connect(_address(file), timeout=_PATIENCE_SECONDS, uri=True)) as database:
            if file.path is None:
                with file.open() as stream:
                    image = bytearray(stream.read())
                image[_JOURNAL_MODE] = _ROLLBACK  # a database in memory cannot have a write-ahead log
                database.deserialize(image)
            database.text_factory = lambda data: data.decode("utf-8", "replace")
            database.execute("BEGIN")  # so that every query sees the same moment
            yield database
    except (sqlite3.Error, MemoryError) as error:
        advice = "; try again when its owner has finished writing" if "locked" in str(error) else ""
        raise ValueError(f"SQLite says: {error or 'the file is damaged'}{advice}") from None


def _address(file: LogFile) -> str:
    if file.path is None:
        return ":memory:"
    path = file.path.resolve()
    # With no write-ahead log, nobody has it open. Even a read-only connection would leave one behind.
    is_at_rest = file.head[_JOURNAL_MODE] == _WRITE_AHEAD and not os.path.exists(f"{path}-wal")
    return f"{path.as_uri()}?mode=ro{'&immutable=1' * is_at_rest}"


def columns(database: Connection, table: str) -> set[str]:
    """Empty if there is no such table."""
    if not database.execute("SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = ?", [table]).fetchone():
        return set()
    return {name for (name,) in database.execute("SELECT name FROM pragma_table_info(?)", [table])}


def has_columns(file: LogFile, table: str, *names: str) -> bool:
    if not file.head.startswith(_MAGIC):
        return False
    with opened(file) as database:
        return columns(database, table).issuperset(names)
