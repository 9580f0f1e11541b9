"""Reading a text log a line at a time, however it was saved."""

from __future__ import annotations

import codecs
import io
import json
from collections.abc import Iterator
from typing import Any

from memlint.text import decode
from memlint.usage.log import BadLines, LogFile

_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def head_text(file: LogFile) -> str:
    if file.head.startswith(_WIDE_MARKS):
        return file.head.decode("utf-16", "replace")
    return file.head.decode("utf-8-sig", "replace")


def text_lines(file: LogFile) -> Iterator[str]:
    is_wide = file.head.startswith(_WIDE_MARKS)
    encoding, errors = ("utf-16", "replace") if is_wide else ("utf-8-sig", "surrogateescape")
    with io.TextIOWrapper(file.open(), encoding, errors) as stream:
        for line in stream:
            yield line if is_wide or line.isascii() else _redecoded(line)


def _redecoded(line: str) -> str:
    data = line.encode("utf-8", "surrogateescape")
    try:
        return decode(data).text
    except ValueError:
        return data.decode("utf-8", "replace")


def json_object(text: str | bytes) -> dict[str, Any]:
    try:
        record = json.loads(text)
    except (ValueError, RecursionError):
        raise ValueError("not valid JSON") from None
    if not isinstance(record, dict):
        raise ValueError("not a JSON object")
    return record


def json_lines(file: LogFile, bad: BadLines) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in enumerate(text_lines(file), 1):
        if line.strip():
            try:
                yield number, json_object(line)
            except ValueError as error:
                bad.add(number, error)
