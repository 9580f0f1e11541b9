"""Bytes to text as people save it, and text to something safe to print."""

import codecs
import json
import re
import unicodedata
from collections.abc import Iterable, Sequence

STRAY_BYTE = re.compile("[\udc80-\udcff]")
"""What `decode` makes of a byte that is not UTF-8. `encode_like` turns it back into that byte."""
UNREADABLE_LETTER = "\ufffd"


def decode(data: bytes) -> str:
    """UTF-8, or what a byte-order mark says, with line ends as saved. A ValueError says why it is no text."""
    encoding = json.detect_encoding(data)
    try:
        text = data.decode(encoding, "surrogateescape")
    except UnicodeDecodeError as error:
        raise ValueError(f"starts like {encoding}, but byte {error.start} is not; it may be binary") from None
    # A byte order that was guessed from NULs is as likely to be a binary file's.
    if "\0" in text or encoding.endswith(("-le", "-be")):
        raise ValueError("holds NUL bytes, so it is binary or UTF-16 without a byte-order mark")
    return text


def encode_like(original: bytes, text: str) -> bytes:
    """The text, saved as `original` was."""
    encoding = json.detect_encoding(original)
    if encoding in ("utf-16", "utf-32"):
        return f"\ufeff{text}".encode(encoding + ("-le" if original.startswith(codecs.BOM_LE) else "-be"))
    return text.encode(encoding, "surrogateescape")


def readable(text: str) -> str:
    """Decoded text with Unix line ends, and one U+FFFD for each stray byte."""
    return unix_lines(STRAY_BYTE.sub(UNREADABLE_LETTER, text) if _has_stray_bytes(text) else text)


def _has_stray_bytes(text: str) -> bool:
    """Encoding a text is many times quicker than searching it."""
    try:
        return not (text.isascii() or text.encode())
    except UnicodeEncodeError:
        return True


def by_misread_name(paths: Iterable[str]) -> dict[str, str]:
    """Each path with accents, by how it reads in a file of a one-byte encoding, unless another reads the same."""
    found: dict[str, list[str]] = {}
    for path in paths:
        if not path.isascii():
            found.setdefault(re.sub(r"[^\0-\x7f]", UNREADABLE_LETTER, unicodedata.normalize("NFC", path)), []).append(
                path
            )
    return {misread: same[0] for misread, same in found.items() if len(same) == 1}


def stray_bytes_in(text: str) -> str | None:
    """What was not read rightly in decoded text, in words."""
    found = STRAY_BYTE.search(text) if _has_stray_bytes(text) else None
    if found is None:
        return None
    line, more = unix_lines(text[: found.start()]).count("\n") + 1, len(STRAY_BYTE.findall(text)) - 1
    cause = f"has a byte that is not UTF-8 (0x{ord(found[0]) - 0xDC00:02X} on line {line})"
    return f"{cause}, and {more:,} more; it may be in an older encoding, such as Windows-1252" if more else cause


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def line_end_of(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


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
