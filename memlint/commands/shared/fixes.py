"""Applying fixes. Each changes only its own bytes."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import itemgetter

from memlint.commands.shared.workspace import Workspace
from memlint.engine.report import Report, Result
from memlint.engine.session import Session
from memlint.memory.secrets import redact, without_secrets
from memlint.model import Fix
from memlint.text import UNREADABLE_LETTER, line_end_of, printable, readable, saved_lines, unix_lines


@dataclass(frozen=True)
class Edit:
    """The fixes to one file."""

    path: str
    fixes: Sequence[Fix]
    checked: str
    """The text in which the rules found them."""

    @property
    def count(self) -> int:
        return len(self.fixes)

    def apply(self, text: str) -> str:
        """A line that is no longer as it was checked is left alone."""
        lines, checked = saved_lines(text), self.checked.split("\n")
        by_line: dict[int, list[Fix]] = {}
        for fix in self.fixes:
            by_line.setdefault(fix.line - 1, []).append(fix)
        secret_lines = {fix.line for fix in self.fixes if fix.blanks_secrets}
        # That moves the line's columns, so its other fixes wait for the next round.
        if secret_lines and (blanked := without_secrets(text, secret_lines)) != text:
            lines = saved_lines(blanked)
        line_end = line_end_of(text)
        for index, fixes in by_line.items():
            line = lines[index].rstrip("\r\n") if 0 <= index < min(len(lines), len(checked)) else None
            if line is not None and readable(line) == checked[index]:
                is_dropped = any(fix.new is None for fix in fixes)
                lines[index] = (
                    "" if is_dropped else _replaced(line, fixes).replace("\n", line_end) + lines[index][len(line) :]
                )
        return "".join(lines)

    def diff(self) -> str:
        before, after = (
            redact(text).removesuffix("\n").split("\n") for text in (self.checked, self.apply(self.checked))
        )
        lines = difflib.unified_diff(before, after, f"a/{self.path}", f"b/{self.path}", lineterm="")
        return "".join("\t".join(map(printable, line.split("\t"))) + "\n" for line in lines)


def _replaced(line: str, fixes: Iterable[Fix]) -> str:
    """From right to left, so that columns hold. Of two fixes that overlap, only one is made."""
    limit, checked = len(line), readable(line)
    starts = [(checked.find(fix.old) if fix.column is None else fix.column, fix) for fix in fixes]
    for start, fix in sorted(starts, key=itemgetter(0))[::-1]:
        if start >= 0 and checked.startswith(fix.old, start, limit):
            end = start + len(fix.old)
            line, limit = line[:start] + _with_bytes_of(line[start:end], fix.new or "") + line[end:], start
    return line


def _with_bytes_of(old: str, new: str) -> str:
    """A rule sees each stray byte as U+FFFD. Where its fix keeps one, the file keeps the byte."""
    originals = (saved for saved, seen in zip(old, readable(old), strict=True) if seen == UNREADABLE_LETTER)
    return re.sub(UNREADABLE_LETTER, lambda letter: next(originals, letter[0]), new)


def edits_for(session: Session, findings: Iterable[Result], unsafe: bool = False) -> list[Edit]:
    by_path: dict[str, dict[Fix, None]] = {}
    for finding in findings:
        fix = finding.fix or (finding.unsafe_fix if unsafe else None)
        if fix and (path := fix.path or finding.path) in session.tree:
            by_path.setdefault(path, {})[fix] = None
    edits = (Edit(path, list(fixes), session.document(path).text) for path, fixes in sorted(by_path.items()))
    return [edit for edit in edits if unix_lines(edit.apply(edit.checked)) != edit.checked]


def planned_fixes(session: Session, report: Report, unsafe: bool = False) -> list[Edit]:
    """With a base, only for what the change caused: the rest would be a surprise in its diff."""
    return edits_for(session, report.new, unsafe)


def apply_fixes(session: Session, report: Report, unsafe: bool = False) -> list[Edit]:
    """The edits that were made."""
    workspace = Workspace(session)
    return [edit for edit in planned_fixes(session, report, unsafe) if workspace.edit(edit.path, edit.apply)]
