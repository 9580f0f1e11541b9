"""The claim that a numbered decision record, such as ADR-005, is in force."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from functools import cache, cached_property

from memlint.checks.claims.claim import Broken, ClaimKind, Reading, Unbroken
from memlint.checks.claims.codebase import when
from memlint.checks.claims.file_past import ending, present
from memlint.checks.claims.mentions import Mention, lines_with
from memlint.engine.change import Change
from memlint.engine.session import Session
from memlint.memory.memory import Memory
from memlint.patterns import regex

_CITED = regex(r"ADR(?<![\w/]ADR)[- ]?(\d{1,4})\b(?!-)")
_RECORD = regex(r"(?:^|/)(?:adr[-_]?|(?:adrs?|decisions)/)(\d{1,4})[-_][^/]*\.md$", re.IGNORECASE)
_STATUS = regex(rb"^\W*+status\W++(\w[^\n]*+)", re.IGNORECASE | re.MULTILINE)
_HEAD_BYTES = 2000
_DECIDED = regex(rb"accepted|proposed|superseded|deprecated", re.IGNORECASE)
_OF_ITS_TIME = "the line may tell why something was done at the time"
_ENDED = regex(rb"(?:superseded|deprecated)\b(?!.*\bpart)", re.IGNORECASE)


class DecisionClaims(ClaimKind[str]):
    precedence = 93

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._records = cache(self._with_a_status)
        self._end = cache(lambda path: _end_in(present(self.code, path) or b""))

    def find(self, memory: Memory) -> Iterable[tuple[Mention, str]]:
        for number, line in lines_with(memory.text, _CITED):
            for match in _CITED.finditer(line):
                paths = self._records(int(match[1]))
                if len(paths) == 1 and paths != [memory.path]:
                    yield Mention(match[0], number, match.start()), paths[0]

    @staticmethod
    def affected_by(session: Session, change: Change) -> Iterable[str]:
        is_changed = any(map(_RECORD.search, change.edits))
        return [path for path in session.store_of if is_changed and "ADR" in session.document(path).text]

    def test(self, reading: Reading, mention: Mention, path: str) -> Unbroken | Broken:
        if not (status := self._end(path)):
            return Unbroken(f"is in force in {path}")
        cited = {int(number) for number in _CITED.findall(reading.memory.text)}
        successor = _CITED.search(status)
        if successor and int(successor[1]) in cited:
            return Unbroken("was superseded, and the memory also cites its successor")
        change = ending(self.code, path, reading.authorship.cited_since(mention), lambda data: not _end_in(data))
        if change is None:
            return Unbroken("was not in force when the line was written", self.code.blind_spot_in([path]))
        now = successor[0] if successor else None
        event = f"superseded by {now}" if now else status.split()[0].strip("*.,\"'").lower()
        return Broken(path, f"was marked {event} {when(change.commit)}", change.commit, doubt=_OF_ITS_TIME, now=now)

    def _with_a_status(self, number: int) -> list[str]:
        """Reviews of a record are often named after it, but have no status such as a decision has."""
        records = self.code.read_present(self._numbered.get(number, ()))
        return [path for path, data in records if _DECIDED.match(_status_of(data or b""))]

    @cached_property
    def _numbered(self) -> Mapping[int, list[str]]:
        records: dict[int, list[str]] = {}
        for path in self.code.tree.ids:
            if path.endswith(".md") and (match := _RECORD.search(path)):
                records.setdefault(int(match[1]), []).append(path)
        return records


def _end_in(record: bytes) -> str | None:
    """Its status, if that says that it no longer holds."""
    status = _status_of(record)
    return status.decode(errors="replace") if _ENDED.match(status) else None


def _status_of(record: bytes) -> bytes:
    return status[1] if (status := _STATUS.search(record, 0, _HEAD_BYTES)) else b""
