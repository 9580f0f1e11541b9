"""A text's words: what is left when Markdown's marks, punctuation and white space are taken away.

They are UTF-8 bytes, because translating and splitting those is several times quicker than any pattern.
"""

import re
import unicodedata

_ASCII = bytes(range(128))
_MARKS_TO_SPACES = bytes(byte if byte > 127 or byte == 10 or chr(byte).isalnum() else 32 for byte in range(256))
_FEW_MARKS = 30


def words_of(text: str) -> list[bytes]:
    return _without_marks(text).split()


def words_by_line(text: str) -> list[list[bytes]]:
    """Lines with no words are left out."""
    return list(filter(None, map(bytes.split, _without_marks(text).split(b"\n"))))


def worded_lines(text: str) -> list[bytes]:
    """The same, with a space between each line's words."""
    return list(map(b" ".join, words_by_line(text)))


def _without_marks(text: str) -> bytes:
    if not text.isascii():
        text = unicodedata.normalize("NFC", text)
        marks = [mark for mark in set(text.encode().translate(None, _ASCII).decode()) if not mark.isalnum()]
        if len(marks) > _FEW_MARKS:
            return re.sub(r"[^\w\n]", " ", text).encode().translate(_MARKS_TO_SPACES)
        for mark in marks:
            text = text.replace(mark, " ")
    return text.encode().translate(_MARKS_TO_SPACES)
