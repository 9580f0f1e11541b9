"""Joining a memory's lost text with what was written in its place."""

from __future__ import annotations

from itertools import groupby

from memlint.errors import MemlintError
from memlint.evidence.loss.overwrites import is_stub_line
from memlint.memory import front_matter
from memlint.text import decode, unix_lines


def merged(path: str, old: bytes, new: bytes | None) -> bytes:
    """The old text, then each newer line that it lacks. Newer front matter wins; "rest unchanged" lines go."""
    if new is None or new == old or not new.strip():
        return old
    try:
        saved = decode(old)
        before, after = unix_lines(saved.text), unix_lines(decode(new).text)
    except ValueError as error:
        raise MemlintError(f"cannot restore {path} beside what is there now: one version {error}") from None
    old_end, new_end = front_matter.parse(before).end, front_matter.parse(after).end
    known = {line.strip() for line in before.split("\n")} - {"", "```"}
    newer = [line for line in after[new_end:].split("\n") if line.strip() not in known and not is_stub_line(line)]
    addition = "\n".join(line for line, run in groupby(newer) for line in (run if line else [line])).strip("\n")
    header = after[:new_end] or before[:old_end]
    if not addition.replace("```", "").strip() and header == before[:old_end]:
        return old
    text = f"{header}{before[old_end:].rstrip()}\n\n{addition}".rstrip("\n") + "\n"
    text = text.replace("\n", "\r\n") if "\r\n" in saved.text else text
    try:
        return saved.encode(text)
    except UnicodeEncodeError:
        return text.encode()
