"""What the writing tools that several agents share would do to a file."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial, reduce
from typing import Any

from memlint.engine.agent_hook import Write
from memlint.engine.usage import records_in
from memlint.patterns import regex

_PATCHED_FILE = regex(r"^[ \t]*\*\*\* (Add|Update|Delete) File: (.+)\n(?:\*\*\* Move to: (.+)\n)?", re.MULTILINE)
_END_OF_FILE = "*** End of File"


def denial(reason: str) -> Mapping[str, object]:
    decision = {"permissionDecision": "deny", "permissionDecisionReason": reason}
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **decision}}


def whole_file(arguments: Mapping[str, Any]) -> Iterator[Write]:
    yield Write(_text(arguments, "file_path"), lambda _: _text(arguments, "content"))


def replacements(arguments: Mapping[str, Any]) -> Iterator[Write]:
    edits = records_in(arguments.get("edits")) or (arguments,)
    yield Write(_text(arguments, "file_path"), partial(reduce, _replaced, edits))


def _text(arguments: Mapping[str, Any], name: str) -> str:
    if isinstance(value := arguments.get(name), str):
        return value
    raise ValueError(f"the tool's input has no `{name}` as text, so this call was not checked")


def _replaced(text: str, edit: Mapping[str, Any]) -> str:
    old, new = _text(edit, "old_string"), _text(edit, "new_string")
    is_everywhere = edit.get("replace_all") or edit.get("allow_multiple")
    if old and old in text:
        return text.replace(old, new, -1 if is_everywhere else 1)
    # An agent may match loosely. Where the place is unknown, the new text is still judged.
    return "\n".join(_spliced(text.split("\n"), old.strip("\n").split("\n"), new.split("\n"), 0)[0]) if text else new


def patch(arguments: Mapping[str, Any]) -> Iterator[Write]:
    """The format of `apply_patch`, in which adding a file that is there overwrites it."""
    _, *fields = _PATCHED_FILE.split(_text(arguments, "command").replace("\r\n", "\n").rpartition("*** End Patch")[0])
    for action, name, moved_to, body in zip(*[iter(fields)] * 4, strict=True):
        path, lines = name.strip(), body.split("\n")[:-1]
        if action == "Add":
            yield Write(path, partial(_added, lines))
        elif action == "Update":
            yield Write((moved_to or path).strip(), partial(_updated, lines), source=path)
        if action == "Delete" or (moved_to and moved_to.strip() != path):
            yield Write(path, lambda _: None)


def _added(changes: Sequence[str], _: str) -> str:
    return "".join(f"{line[1:]}\n" for line in changes)


def _updated(changes: Sequence[str], text: str) -> str:
    lines, position = text.removesuffix("\n").split("\n") if text else [], 0
    for hunk in re.split(r"^(?=@@)", "".join(f"{line}\n" for line in changes), flags=re.MULTILINE):
        body = hunk.split("\n")[:-1]
        if hunk.startswith("@@") and (landmark := body.pop(0)[2:].strip()):
            position = _find(lines, [landmark], position) or position
        old, new = ([x[1:] for x in body if not x.startswith((sign, _END_OF_FILE))] for sign in "+-")
        if old or new:
            lines, position = _spliced(lines, old, new, len(lines) - len(old) if _END_OF_FILE in body else position)
    return "".join(f"{line}\n" for line in lines)


def _spliced(lines: list[str], old: list[str], new: list[str], start: int) -> tuple[list[str], int]:
    """The lines with `new` in place of `old`, or else at their end; and where `new` ends."""
    found = _find(lines, old, start) if old else None
    first = len(lines) if found is None else found
    return [*lines[:first], *new, *lines[first + len(old) :]], first + len(new)


def _find(lines: Sequence[str], wanted: Sequence[str], start: int) -> int | None:
    bare, wanted = [line.strip() for line in lines], [line.strip() for line in wanted]
    places = (n for n in range(max(0, start), len(lines)) if bare[n] == wanted[0])
    return next((n for n in places if bare[n : n + len(wanted)] == wanted), None)
