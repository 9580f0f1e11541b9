"""Bytes to text as people save it, and text to something safe to print."""

import codecs
import re
from collections.abc import Sequence
from typing import NamedTuple

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_ANY_MARK = tuple(mark for mark, _ in _MARKS)


class Decoded(NamedTuple):
    """Text with its line ends as saved, and what it takes to save it the same way."""

    text: str
    encoding: str
    mark: bytes = b""

    def encode(self, text: str) -> bytes:
        return self.mark + text.encode(self.encoding)


def decode(data: bytes) -> Decoded:
    """Read UTF-8, UTF-16 or UTF-32 with a mark, or Windows-1252. A ValueError gives the cause."""
    for mark, encoding in _MARKS if data.startswith(_ANY_MARK) else ():
        if data.startswith(mark):
            try:
                return Decoded(data[len(mark) :].decode(encoding), encoding, mark)
            except UnicodeDecodeError as error:
                raise ValueError(f"is marked as {encoding}, but byte {error.start} is not") from None
    if b"\0" in data:
        raise ValueError("holds NUL bytes, so it is binary or UTF-16 without a byte-order mark")
    try:
        return Decoded(data.decode("utf-8"), "utf-8")
    except UnicodeDecodeError as error:
        try:
            return Decoded(data.decode("cp1252"), "cp1252")
        except UnicodeDecodeError:
            raise ValueError(f"is neither UTF-8 nor Windows-1252 (byte {error.start})") from None


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def saved_lines(text: str) -> list[str]:
    """Lines with their own ends, numbered as in `unix_lines`."""
    return re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", text)


def printable(text: str) -> str:
    """One line in which nothing is obeyed: not by a terminal, nor by a CI runner that reads the log."""
    if not text.isprintable():
        text = "".join(c if c.isprintable() else " " if c == "\t" else ascii(c)[1:-1] for c in text)
    text = text.replace("##[", "#\\#[").replace("##vso[", "#\\#vso[")
    return text.replace("::", "\\::", 1) if text.lstrip().startswith("::") else text


def plural(count: int, noun: str, many: str = "") -> str:
    return f"{count:,} {noun if count == 1 else many or f'{noun}s'}"


def first_few(names: Sequence[str], most: int = 3) -> str:
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def nearest(word: str, choices: Sequence[str]) -> str:
    """The end of an "unknown X" message: the closest choice, or else all of them."""
    from difflib import get_close_matches

    close = get_close_matches(word, choices, n=1, cutoff=0.5)
    return f"did you mean {close[0]}?" if close else f"the choices are: {', '.join(choices) or 'none'}"


def shell_word(path: str) -> str:
    """A path as it should be typed in a command that a message suggests."""
    from shlex import quote

    return quote(f"./{path}" if path.startswith("-") else path)
