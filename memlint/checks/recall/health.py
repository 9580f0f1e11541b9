"""Each memory's dates, use and salience in one place, for `status`, `explain`, `review` and the HTML report."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, datetime

from memlint.checks.freshness.ages import Age, age
from memlint.checks.freshness.expiry import Expiry, expiry
from memlint.checks.freshness.marks import Standing, standing
from memlint.checks.recall.recall import Recall, recall
from memlint.checks.recall.salience import Salience, salience
from memlint.engine.fixtures import fixture
from memlint.engine.session import Session, Value
from memlint.memory.memory import Memory
from memlint.model import Skip


@dataclass(frozen=True)
class Health:
    memory: Memory
    age: Age
    standing: Standing
    recall: Recall
    expiry: Expiry | None
    salience: Salience | None
    """None without the evidence for it."""
    now: datetime
    salience_on: Callable[[date], float]

    @property
    def age_days(self) -> int | None:
        return (self.now.date() - self.age.modified.date()).days if self.age.modified else None

    @property
    def last_used(self) -> datetime | None:
        return max(self.recall.uses, default=None)

    @property
    def suggestion(self) -> str | None:
        """Nothing that has been done already."""
        is_done = self.standing.pinned if self.recall.suggestion == "pin" else self.standing.snoozed_until
        return None if is_done else self.recall.suggestion


def health_of(session: Session, memory: Memory) -> Health:
    known_age = session.value(age, memory)
    known_standing = session.value(standing, memory)
    known_recall = session.value(recall, memory)

    def salience_on(day: date) -> float:
        return salience(memory, known_age, known_recall, known_standing, day, session).value

    ends, score = _if_known(session, expiry, memory), _if_known(session, salience, memory)
    return Health(memory, known_age, known_standing, known_recall, ends, score, session.now, salience_on)


@fixture()
def survey(memories: Sequence[Memory], _session: Session) -> list[Health]:
    """Of the memories that the run is about."""
    return [health_of(_session, memory) for memory in memories if _session.is_selected(memory.path)]


def _if_known(session: Session, wanted: Callable[..., Value], memory: Memory) -> Value | None:
    try:
        return session.value(wanted, memory)
    except Skip:
        return None
