"""Front matter that does not parse, or that parses and loses part of what was written."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from memlint.checks.freshness.expiry import unreadable_values
from memlint.engine.fixtures import fixture
from memlint.engine.session import Session
from memlint.memory import front_matter
from memlint.memory.front_matter import FrontMatter, KeyLine, SyntaxProblem
from memlint.memory.memory import Memory
from memlint.model import Fix
from memlint.patterns import regex
from memlint.text import first_few

_TEXT_KEYS = frozenset({"name", "description", "title", "summary"})
_MOST_QUOTED = 50
_OBEYED = regex("[#!&]")


@dataclass(frozen=True)
class HeaderFault:
    line: int | None
    key: str
    """The front-matter key; empty for the header as a whole."""
    cause: str
    is_fatal: bool = False
    """The header does not parse."""
    fix: Fix | None = None


@fixture(replaceable=True)
def header_faults(memory: Memory, _session: Session) -> Sequence[HeaderFault]:
    header = _session.document(memory.path).header
    faults = list(_faults(memory, header))
    if faults and "template" in memory.path.lower() and "{{" in memory.text:
        return []  # its header is for another tool to fill in
    if faults and header.end and (keys := _session.plugins.agent_of(memory.store).lenient_keys):
        # Their values need not be YAML, so the header is judged without them.
        values = rf"(?m)^((?:{'|'.join(map(re.escape, keys))}):).*(?:\n(?:[ \t]|- ).*)*"
        text = re.sub(values, lambda match: match[1] + "\n" * match[0].count("\n"), memory.text[: header.end])
        return list(_faults(replace(memory, text=text + memory.body), front_matter.parse(text)))
    return faults


def _faults(memory: Memory, header: FrontMatter) -> Iterator[HeaderFault]:
    if header.error and header.error.is_past_a_limit:
        yield HeaderFault(header.error.line, "", header.error.cause, is_fatal=True)
    elif header.error or header.end:
        lines = memory.lines[: memory.body_line - 1]
        entries = list(front_matter.key_lines_of(lines, 1)) if header.error or _may_lose_text(header, lines) else []
        losses = list(_losses(lines, entries))
        fixes = [fault.fix for fault in losses if fault.fix]
        if header.error:
            yield from _syntax(header.error, lines, entries, fixes)
        elif fixes and not _parses_after(fixes, lines):
            losses = [replace(fault, fix=None) for fault in losses]
        yield from losses
        yield from _hidden_header(memory)
    for key, cause in unreadable_values(memory):
        yield HeaderFault(memory.key_lines.get(key), key, f"`{key}` {cause}")


def _may_lose_text(header: FrontMatter, lines: Sequence[str]) -> bool:
    """Only a sign that YAML obeys, or a key that is given twice, can do that."""
    return bool(_OBEYED.search("".join(lines))) or len(header.key_lines) < sum(":" in line for line in lines)


def _hidden_header(memory: Memory) -> Iterator[HeaderFault]:
    """A tool that adds its own header above the author's turns that one into text. A log may fence each entry."""
    second = front_matter.parse(memory.body)
    is_next_entry = "date" in second.meta and "date" in memory.meta and second.meta.keys().isdisjoint(_TEXT_KEYS)
    if second.end and not (is_next_entry or second.meta.keys().isdisjoint({*_TEXT_KEYS, "type", *memory.meta})):
        line = memory.body_line + memory.body.count("\n", 0, memory.body.index("---"))
        keys = first_few([f"`{key}`" for key in second.meta if key != "metadata"])
        yield HeaderFault(line, "", f"the header above hides this second one, whose keys are read as text: {keys}")


def _syntax(
    error: SyntaxProblem, lines: Sequence[str], entries: Sequence[KeyLine], other_fixes: Sequence[Fix]
) -> list[HeaderFault]:
    suspects = [e for e in entries if e.value and not front_matter.is_plain_value(e.value) and _is_whole(e, lines)]
    culprits = [e for e in suspects[:_MOST_QUOTED] if front_matter.parse(f"---\nkey: {e.value}\n---\n").error]
    fixes = {entry.line: _quoting(entry, lines) for entry in culprits}
    if not (culprits and _parses_after([*other_fixes, *fixes.values()], lines)):
        return [HeaderFault(error.line, "", error.cause, is_fatal=True)]
    return [HeaderFault(e.line, e.key, f"`{e.key}` {_why_quoted(e.value)}", True, fixes[e.line]) for e in culprits]


def _parses_after(fixes: Sequence[Fix], lines: Sequence[str]) -> bool:
    quoted = {fix.line: f"{lines[fix.line - 1][: fix.column]}{fix.new}" for fix in fixes}
    return not front_matter.parse("".join(f"{quoted.get(n, line)}\n" for n, line in enumerate(lines, 1))).error


def _why_quoted(value: str) -> str:
    return "holds a colon, and is not in quotes" if re.search(r":(?:\s|$)", value) else "needs quotes around all of it"


def _losses(lines: Sequence[str], entries: Sequence[KeyLine]) -> Iterator[HeaderFault]:
    seen: set[tuple[str, str]] = set()
    parent, aliases = "", set(re.findall(r"\*[\w-]++", "\n".join(lines)))
    for entry in entries:
        parent = parent if entry.indent else entry.key
        place = (parent if entry.indent else "", entry.key)
        if place in seen:
            yield HeaderFault(entry.line, entry.key, f"`{entry.key}` is given twice, and only the last one counts")
        seen.add(place)
        is_aliased = entry.value.startswith("&") and f"*{entry.value[1:].partition(' ')[0]}" in aliases
        if (cause := _cut(entry)) and _is_whole(entry, lines) and not is_aliased:
            yield HeaderFault(entry.line, entry.key, f"`{entry.key}` {cause}", fix=_quoting(entry, lines))


def _cut(entry: KeyLine) -> str | None:
    value, is_text = entry.value, entry.key.lower() in _TEXT_KEYS
    if re.match(r"#[^\s#]", value) or (is_text and value.startswith("#")):
        return "is read as empty, because `#` starts a comment"
    if is_text and re.match(r"[!&]\w++ [^\"'|>]", value):
        return f"loses its first word, because `{value[0]}` starts a YAML {'tag' if value[0] == '!' else 'anchor'}"
    # A comment that is meant as one has a space after its `#`, or stands well apart from the value.
    comment = re.search(r"\s#", value)
    if comment and front_matter.is_plain_value(value[: comment.start() + 1].rstrip()):
        after, is_apart = value[comment.end() :][:1], value[: comment.start()].endswith(" ")
        if after.isdigit() or (is_text and (after.strip() or not is_apart)):
            return "is cut off at ` #`, which starts a comment"
    return None


def _is_whole(entry: KeyLine, lines: Sequence[str]) -> bool:
    """Whether the value ends on its own line."""
    line = lines[entry.line - 1]
    following = next((lines[n] for n in range(entry.line, len(lines)) if lines[n].strip(" ")[:1] not in "#"), "")
    is_a_list = entry.value.startswith("#") and re.match(r" *+-(?!--)", following)
    return not is_a_list and len(following) - len(following.lstrip()) <= len(line) - len(line.lstrip())


def _quoting(entry: KeyLine, lines: Sequence[str]) -> Fix:
    column = len(lines[entry.line - 1].rstrip(" \t")) - len(entry.value)
    return Fix(entry.line, entry.value, json.dumps(entry.value, ensure_ascii=False), column)
