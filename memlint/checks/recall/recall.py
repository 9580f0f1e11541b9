"""How each memory has been recalled, and on which dates a log would have shown it."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from itertools import chain
from operator import attrgetter

from memlint.checks.recall.entries import as_ledger, once_each
from memlint.checks.recall.log_paths import LogPaths, log_paths_of
from memlint.checks.recall.logs import logs_to_check
from memlint.engine.fixtures import fixture
from memlint.engine.session import Session, per_session
from memlint.engine.usage import Fact
from memlint.memory.memory import Memory, is_dated
from memlint.model import Skip
from memlint.records.ledger import EVERY_STORE, CoverScope, Entry, Ledger, Recorded
from memlint.text import first_few, plural

_NOISY_SHOWINGS, _NOISY_PERCENT = 5, 80
NO_COVER = "no usage log covers these memories; run `memlint usage import`, or pass --usage LOG"
_VERDICTS = ("cited", "ignored")


@dataclass(frozen=True)
class Recall:
    """One memory's recalls, oldest first, and the dates that the logs cover for it."""

    entries: Sequence[Entry]
    covered: Sequence[date]
    is_judged: bool
    """Whether any log of its store tells a showing that was used from one that was not."""
    together: Callable[[], int]
    """The times it was shown with another memory, and again the times that they were cited together."""

    @property
    def count(self) -> int:
        return len(self.entries)

    @property
    def last(self) -> datetime | None:
        return self.entries[-1].time if self.entries else None

    @property
    def uses(self) -> list[datetime]:
        return [entry.time for entry in self.entries if entry.event != "ignored"]

    @property
    def shown(self) -> int:
        return sum(entry.event != "read" for entry in self.entries)

    @property
    def ignored(self) -> int | None:
        return sum(entry.event == "ignored" for entry in self.entries) if self.is_judged else None

    @property
    def queries(self) -> int:
        return len({entry.query for entry in self.entries} - {""})

    @property
    def days(self) -> list[date]:
        return sorted({entry.time.date() for entry in self.entries})

    @property
    def diversity(self) -> float:
        return min(1, max(self.queries, len(self.days)) / 5)

    @property
    def spacing(self) -> float:
        days = self.days
        if len(days) < 2:
            return 0.2 * len(days)
        return 0.55 * min(1, math.log(len(days), 5)) + 0.45 * min(1, (days[-1] - days[0]).days / 7)

    @property
    def suggestion(self) -> str | None:
        if self.count >= _NOISY_SHOWINGS and 100 * (self.ignored or 0) > _NOISY_PERCENT * self.count:
            return "snooze"
        return "pin" if self.count >= 3 and self.diversity >= 0.4 and self.spacing >= 0.5 else None

    def covered_days(self, after: date, through: date) -> int:
        return max(0, bisect_right(self.covered, through) - bisect_right(self.covered, after))


_NO_EVIDENCE = Recall((), (), False, lambda: 0)


class Usage:
    """All the usage evidence up to today: the ledger's, and that of logs not folded into it."""

    def __init__(self, recorded: Recorded, logged: Ledger, paths: LogPaths, today: date) -> None:
        self._recorded, self._paths, self._today = recorded, paths, today
        covers = (*recorded.cover.items(), *logged.cover.items())
        self._cover = [(scope, {day for day in days if day <= today}) for scope, days in covers]
        self._covered: dict[CoverScope, list[date]] = {}
        self._logged: dict[str, list[Entry]] = {}
        for entry in logged.entries:
            self._logged.setdefault(entry.path, []).append(entry)
        self._recorded_names: dict[str, list[str]] = {}
        for name in recorded.batches:
            self._recorded_names.setdefault(paths.renamed(name), []).append(name)

    @property
    def covered(self) -> list[date]:
        """The dates that any log covers."""
        return sorted({day for _, days in self._cover for day in days})

    def count(self, path: str) -> int:
        """How often a memory was used, even one that is gone."""
        return sum(entry.event != "ignored" for entry in self._entries(path))

    def of(self, memory: Memory) -> Recall:
        if not (self._cover or self._recorded_names or self._logged):
            return _NO_EVIDENCE
        entries = self._entries(memory.path)
        scope = CoverScope(memory.store.path, is_dated(memory.path))
        if scope not in self._covered:
            speaking = (days for logged, days in self._cover if self._speaks_for(logged, scope))
            self._covered[scope] = sorted(set().union(*speaking))
        is_judged = memory.store.path in self._judged_stores
        return Recall(entries, self._covered[scope], is_judged, lambda: self._together(entries))

    def _entries(self, path: str) -> list[Entry]:
        entries = chain(self._recorded.entries(self._recorded_names.get(path, ())), self._logged.get(path, ()))
        past = (entry for entry in once_each(entries, self._paths).values() if entry.time.date() <= self._today)
        return sorted(past, key=attrgetter("time"))

    def _speaks_for(self, logged: CoverScope, memory: CoverScope) -> bool:
        is_store = logged.store in (EVERY_STORE, memory.store) or self._paths.store_now(logged.store) == memory.store
        return is_store and logged.dated_notes_only <= memory.dated_notes_only

    @cached_property
    def _judged_stores(self) -> set[str | None]:
        judged = {path for path, entries in self._logged.items() for entry in entries if entry.event in _VERDICTS}
        judged |= {path for path, own in self._recorded.batches.items() for _, event, _ in own if event in _VERDICTS}
        return {self._paths.store_of.get(self._paths.renamed(path)) for path in judged}

    @cached_property
    def _turns(self) -> Counter[tuple[str, bool]]:
        entries = [e for path in {*self._recorded_names, *self._logged} for e in self._entries(path) if e.turn]
        return Counter([*((e.turn, False) for e in entries), *((e.turn, True) for e in entries if e.event == "cited")])

    def _together(self, entries: Sequence[Entry]) -> int:
        shown = sum(self._turns[entry.turn, False] > 1 for entry in entries)
        return shown + sum(self._turns[entry.turn, True] > 1 for entry in entries if entry.event == "cited")


@per_session
def usage_of(session: Session) -> Usage:
    recorded, today, paths = Recorded(session.tree), session.now.date(), log_paths_of(session)
    return Usage(recorded, as_ledger(logs_to_check(session), paths, recorded, today), paths, today)


def log_warnings(session: Session) -> Iterator[str]:
    usage_of(session)  # matching the logs to memories adds to their warnings
    return (f"{log.name}: {warning}" for log in logs_to_check(session) for warning in log.warnings)


@fixture(replaceable=True)
def recall(memory: Memory, _session: Session) -> Recall:
    # The base is judged by the same evidence, or adding a log would make old findings look new.
    return usage_of(_session.checked).of(_session.as_checked(memory))


@fixture(replaceable=True)
def facts(_session: Session) -> Sequence[Fact]:
    return list(dict.fromkeys(fact for log in logs_to_check(_session.checked) for fact in log.facts))


@fixture(replaceable=True)
def times_ignored(recall: Recall) -> int:
    if recall.ignored is None:
        raise Skip("no usage log says whether a memory that was shown got used" if recall.covered else NO_COVER)
    return recall.ignored


@fixture()
def usage_cover(_session: Session) -> str:
    """What the logs cover, in words."""
    days, names = usage_of(_session).covered, [log.name for log in logs_to_check(_session)]
    if not names and any(agent.projects_in(_session.target.root) for agent in _session.plugins.agents):
        return "each project's findings go by its own transcripts"
    if not days:
        return f"no days covered by {first_few(names)}" if names else "no log"
    sources = f", from {first_few(names)}" if names else ""
    return f"logs cover {plural(len(days), 'day')} ({days[0]} to {days[-1]}){sources}"
