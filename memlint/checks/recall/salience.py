"""The default salience model: decay over covered days, slowed by spaced use."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

from memlint.checks.freshness.ages import UNKNOWN_AGE, Age
from memlint.checks.freshness.marks import Standing
from memlint.checks.recall.recall import NO_COVER, Recall
from memlint.engine.fixtures import fixture
from memlint.engine.session import Session
from memlint.memory.memory import Memory
from memlint.model import Skip
from memlint.text import plural


@dataclass(frozen=True)
class Salience:
    value: float
    """From 0 to 1."""
    half_life_days: float | None
    """None for a memory that does not decay."""
    reason: str = ""


def decay(memory: Memory, age: Age, recall: Recall, base_half_life: float | None, today: date) -> Salience:
    if base_half_life is None:
        return Salience(1.0, None, "it does not fade")
    if age.modified is None:
        raise Skip(UNKNOWN_AGE)
    half_life = base_half_life
    last = age.created.date() if age.created else date.min
    uses = sorted({time.date() for time in recall.uses if time.date() <= today})
    for day in uses:
        remaining = 2 ** (-recall.covered_days(last, day) / half_life)
        half_life = min(half_life * (1 + 2 * (1 - remaining)), 10 * base_half_life)
        last = max(last, day)
    renewals = [moment.date() for moment in (age.modified, age.verified) if moment and moment.date() <= today]
    since = max([last, *renewals])
    idle = recall.covered_days(since, today)
    use = f"last used on {uses[-1]}" if uses else "never used"
    reason = f"{use}; idle for {plural(idle, 'logged day')} since {since}, with a half-life of {half_life:.0f} days"
    return Salience(2 ** (-idle / half_life), half_life, reason)


@fixture(replaceable=True)
def salience(memory: Memory, age: Age, recall: Recall, standing: Standing, today: date, _session: Session) -> Salience:
    if not recall.covered:
        raise Skip(NO_COVER)
    is_lasting = standing.durable or standing.pinned or memory.is_index or memory.path in memory.store.always_loaded
    half_life = None if is_lasting else _session.config.type(memory.type).half_life_days
    model: Callable[..., Salience] | None = _session.plugins.salience_models.get(_session.config.salience_model)
    if model is None:
        raise Skip(f"the salience_model {_session.config.salience_model} is not installed")
    return model(memory, age, recall, half_life, today)
