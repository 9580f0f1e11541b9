"""Writing the comment that ignores a finding."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from memlint.commands.shared.fixes import Edit
from memlint.engine.report import Result
from memlint.engine.session import Session
from memlint.memory.memory import Memory
from memlint.model import Fix


def ignore_edits(session: Session, findings: Iterable[Result]) -> list[Edit]:
    rules: dict[Memory, dict[tuple[int, str], set[str]]] = {}
    for finding in findings:
        if finding.level != "error" and (memory := session.memory(finding.path)):
            rules.setdefault(memory, {}).setdefault(_place(memory, finding), set()).add(finding.rule)
    return [Edit(memory.path, _fixes(memory, places), memory.text) for memory, places in rules.items()]


def extent_of_ignoring(memory: Memory, asked: Sequence[Result], findings: Iterable[Result]) -> str:
    """What else the comments would cover, in words. One covers the next line too."""
    if any(_covers_the_file(memory, finding) for finding in asked):
        return " in the whole file"
    covered = {(finding.rule, (finding.line or 0) + step) for finding in asked for step in (0, 1)}
    lines = sorted({f.line for f in findings if f.line and f not in asked and (f.rule, f.line) in covered})
    return f" (also hides a finding on line {', '.join(map(str, lines))})" if lines else ""


def _covers_the_file(memory: Memory, finding: Result) -> bool:
    """In the header or in a code block, a comment would be part of the text."""
    return finding.line is None or not _takes_a_comment(memory, finding.line)


def _takes_a_comment(memory: Memory, line: int) -> bool:
    text = memory.lines[line - 1].strip()
    is_markup = not text.strip("-=|:*_ ") or (text.startswith("[") and "]: " in text)
    is_fence = text.startswith(("```", "~~~"))
    return line >= memory.body_line and line not in memory.markdown.code_lines and not (is_markup or is_fence)


def _place(memory: Memory, finding: Result) -> tuple[int, str]:
    if finding.line and not _covers_the_file(memory, finding):
        return finding.line, "ignore"
    lines = range(len(memory.lines), 0, -1)
    return next((line for line in lines if _takes_a_comment(memory, line)), 0), "ignore-file"


def _fixes(memory: Memory, places: dict[tuple[int, str], set[str]]) -> list[Fix]:
    comments: dict[int, str] = {}
    for (line, word), rules in sorted(places.items()):
        comments[line] = f"{comments.get(line, '')} <!-- memlint: {word} {', '.join(sorted(rules))} -->"
    # The comment goes before a table row's last bar, and before what makes a line break.
    return [Fix(n, "", comment, len(memory.lines[n - 1].rstrip(" \t|\\"))) for n, comment in comments.items() if n]
