"""Reading a text log, however it was saved."""

from __future__ import annotations

import codecs
import io
import json
from collections.abc import Iterator
from typing import Any

from memlint.text import decode
from memlint.usage.log import BadRecords, LogFile

Record = dict[str, Any]


def _wide_encoding(head: bytes) -> str | None:
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    # With no mark, UTF-16 shows in the zero beside each ASCII character.
    zeros = "".join("x" if byte else "0" for byte in head[:4])
    return {"x0x0": "utf-16-le", "0x0x": "utf-16-be"}.get(zeros)


def head_text(file: LogFile) -> str:
    return file.head.decode(_wide_encoding(file.head) or "utf-8-sig", "replace")


def text_lines(file: LogFile) -> Iterator[str]:
    wide = _wide_encoding(file.head)
    with io.TextIOWrapper(file.open(), wide or "utf-8-sig", "replace" if wide else "surrogateescape") as stream:
        for line in stream:
            text = line if wide or line.isascii() else _decoded(line.encode("utf-8", "surrogateescape"))
            yield text.removeprefix("\ufeff")  # logs that were joined end to end have a mark at each seam


def byte_lines(file: LogFile) -> Iterator[bytes]:
    """Lines in UTF-8, for a log so large that most of it should not be decoded."""
    if _wide_encoding(file.head) or not file.head.startswith(b"{") or b"\r" in file.head:
        yield from (line.encode() for line in text_lines(file))
        return
    with file.open() as stream:
        yield from stream


def _decoded(data: bytes) -> str:
    try:
        return decode(data).text
    except ValueError:
        return data.decode("utf-8", "replace")


def json_value(text: str | bytes) -> Any:
    try:
        return json.loads(text if isinstance(text, str) else _decoded(text))
    except (ValueError, RecursionError):
        raise ValueError("not valid JSON") from None


def as_record(value: object) -> Record:
    if not isinstance(value, dict):
        raise ValueError("not a JSON object")
    return value


def records_in(value: object) -> list[Record]:
    """The objects in what should be a list of them."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def json_lines(file: LogFile, bad: BadRecords) -> Iterator[tuple[int, Record]]:
    for number, line in enumerate(text_lines(file), 1):
        if line.strip():
            try:
                yield number, as_record(json_value(line.strip()))
            except ValueError as error:
                bad.add(number, error)


def json_document(file: LogFile) -> Any:
    return json_value("".join(text_lines(file)))
