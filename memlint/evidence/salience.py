"""The default salience model: decay over covered days, slowed by spaced use."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

from memlint.evidence.ages import UNKNOWN_AGE, Age
from memlint.evidence.recall import Recall
from memlint.model import Memory, Skip
from memlint.text import plural

NO_COVER = "no usage log covers these memories; run `memlint usage import`, or pass --usage LOG"


@dataclass(frozen=True)
class Salience:
    value: float
    """From 0 to 1."""
    half_life_days: float | None
    """None for a memory that does not decay."""
    reason: str = ""


SalienceModel = Callable[[Memory, Age, Recall, float | None, date], Salience]
"""Takes the memory, its dates, its recalls, its type's half-life (None if it does not fade) and the day."""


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


def builtin_models() -> dict[str, SalienceModel]:
    from memlint.evidence.clawmem_salience import clawmem

    return {"decay": decay, "clawmem": clawmem}
