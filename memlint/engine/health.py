"""Each memory's dates, use and salience in one place, for `status`, `explain`, `review` and the HTML report."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from memlint.engine.focus import focus_of
from memlint.engine.injection import Values
from memlint.engine.session import Session
from memlint.evidence.ages import Age
from memlint.evidence.expiry import Expiry
from memlint.evidence.marks import Standing
from memlint.evidence.recall import Recall
from memlint.evidence.salience import Salience
from memlint.model import Memory, Skip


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
    values = session.fixtures.of(memory)
    expiry, salience = _if_known(values, "expiry"), _if_known(values, "salience")
    return Health(memory, values["age"], values["standing"], values["recall"], expiry, salience, session.now)


def survey(session: Session) -> list[Health]:
    return [health_of(session, memory) for memory in focus_of(session).memories]


def _if_known(values: Values, name: str) -> Any:
    try:
        return values[name]
    except Skip:
        return None
