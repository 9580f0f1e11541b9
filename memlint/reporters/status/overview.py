"""The facts that `memlint status` shows, in either format."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from memlint.engine.health import Health, survey
from memlint.engine.report import Report, StoreCount
from memlint.evidence.loss.series import Sample, count_series
from memlint.model import Level, Skip

ORDERS: Mapping[str, Callable[[Health], tuple[float, ...]]] = {
    "salience": lambda health: (health.salience.value if health.salience else 1, -(health.age_days or 0)),
    "age": lambda health: (-(health.age_days or 0),),
    "recalls": lambda health: (-health.recall.count,),
    "last-used": lambda health: (health.last_used.timestamp() if health.last_used else 0,),
    "path": lambda health: (),
}
_AGE_BANDS = (-1, 7, 30, 90, 180, 365)


class StoreHealth(NamedTuple):
    store: StoreCount
    samples: Sequence[Sample]
    loss: Level | None
    """The level of its worst open loss."""

    @property
    def last_sample(self) -> Sample | None:
        return next((sample for sample in reversed(self.samples) if sample.commit), None)


class Overview:
    def __init__(self, report: Report, order: str, limit: int | None) -> None:
        self.report, samples = report, _recent_samples(report)
        self.stores = [StoreHealth(s, samples.get(s.path, ()), _worst_loss(report, s.path)) for s in report.stores]
        self.memories = sorted(survey(report.session), key=lambda health: (ORDERS[order](health), health.memory.path))
        self.listed = self.memories[:limit]
        self.stale = {f.path for f in report.findings if f.rule == "stale" and f.path in report.session.store_of}


def _recent_samples(report: Report) -> Mapping[str, Sequence[Sample]]:
    try:
        return count_series(report.session.fixtures.of()["losses"].timeline())
    except Skip:
        return {}


def _worst_loss(report: Report, store: str) -> Level | None:
    for finding in report.findings:
        if finding.is_loss and finding.level != "note":
            owner = report.session.store_of.get(finding.path)
            if (owner.path if owner else finding.path) in (store, "."):
                return finding.level
    return None


def age_spread(memories: Sequence[Health]) -> list[tuple[str, int]]:
    ages = [health.age_days for health in memories if health.age_days is not None]
    bands = [(f"{low + 1}-{high} days", sum(low < age <= high for age in ages)) for low, high in pairwise(_AGE_BANDS)]
    return [*bands, ("older", sum(age > _AGE_BANDS[-1] for age in ages))]
