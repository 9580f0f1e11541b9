"""Joining a memory's old text with what took its place, so that no line of either goes."""

from __future__ import annotations

import re
from collections.abc import Iterator, Set

from memlint.memory import front_matter
from memlint.patterns import regex
from memlint.text import decode, encode_like, line_end_of, readable, unix_lines

# Lines that mean something only together: a fenced block, a table, or else one line.
_PIECE = regex(r"^[ \t]*(`{3,}|~{3,}).*\n(?:.*\n)*?[ \t]*\1.*\n|(?:^[ \t]*\|.*\n)+|.*\n", re.MULTILINE)
_HEADING = regex(r"#{1,6} ")


def holds_nothing(data: bytes) -> bool:
    return not data.strip(b"\0 \t\r\n")


def merged(old: bytes, new: bytes | None) -> bytes | None:
    """The old text, then the newer lines that it lacks. None if one of the two is no text."""
    if new is None or new == old or holds_nothing(new):
        return old
    try:
        saved = decode(old)
        before, after = unix_lines(saved), unix_lines(decode(new))
    except ValueError:
        return None
    if _lines(after) <= _lines(before):
        return old
    if _lines(before) <= _lines(after):
        return new
    text = _joined(before, after).replace("\n", line_end_of(saved))
    try:
        return encode_like(old, text)
    except UnicodeEncodeError:
        return text.encode(errors="surrogateescape")


def _joined(before: str, after: str) -> str:
    """A file has one front matter. The newer wins, and what it lacks of the older is kept in a comment."""
    old_end, new_end = (front_matter.parse(readable(text)).end for text in (before, after))
    header, body = after[:new_end] or before[:old_end], before[old_end:].rstrip("\n")
    addition = re.sub(r"\n{3,}", "\n\n", "".join(_newer(after[new_end:], body, _lines(before)))).strip("\n")
    kept = _lines(header)
    replaced = [line for line in before[:old_end].split("\n") if line.strip() and line not in kept]
    comment = "\n".join(["<!-- earlier front matter:", *replaced, "-->"]) if replaced else ""
    return (header and header.rstrip("\n") + "\n") + "\n\n".join(filter(None, (body, comment, addition))) + "\n"


def _newer(text: str, old_body: str, known: Set[str]) -> Iterator[str]:
    """Each piece with a new line in it, below the heading that it had."""
    above = next(filter(_HEADING.match, reversed(old_body.split("\n"))), "") + "\n"
    heading = above
    for piece in (match[0] for match in _PIECE.finditer(f"{text}\n")):
        is_heading = bool(_HEADING.match(piece))
        heading = piece if is_heading else heading
        if not _lines(piece) <= known:
            if heading != above and not is_heading:
                yield from (heading, "\n")
            above = heading
            yield piece
        elif piece.isspace():
            yield "\n"


def _lines(text: str) -> set[str]:
    return {line for line in text.split("\n") if line.strip()}
