"""The facts that `memlint status` shows, and their JSON."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from memlint.checks.integrity.start_load import StartLoad, start_loads
from memlint.checks.loss.losses import losses
from memlint.checks.loss.timeline import Sample, count_series
from memlint.checks.recall.health import Health, survey
from memlint.checks.recall.recall import usage_of
from memlint.commands.shared.memory_fields import memory_fields
from memlint.dates import iso_time
from memlint.engine.report import Report, StoreCount
from memlint.engine.session import Session
from memlint.model import Level, Skip
from memlint.reporters.json import SCHEMA, dump

STALE = "stale"
"""The rule whose findings `status` counts."""
ORDERS: Mapping[str, Callable[[Health], tuple[float, ...]]] = {
    "salience": lambda health: (health.salience.value if health.salience else 1, -(health.age_days or 0)),
    "age": lambda health: (-(health.age_days or 0),),
    "recalls": lambda health: (-health.recall.count,),
    "last-used": lambda health: (health.last_used.timestamp() if health.last_used else 0,),
    "path": lambda health: (),
}


class StoreHealth(NamedTuple):
    store: StoreCount
    samples: Sequence[Sample]
    loss: Level | None
    """The level of its worst open loss."""

    @property
    def last_sample(self) -> Sample | None:
        return next((sample for sample in reversed(self.samples) if sample.commit), None)


class Overview:
    def __init__(self, session: Session, report: Report, order: str, limit: int | None) -> None:
        self.session, self.report, samples = session, report, _recent_samples(session)
        self.stores = [
            StoreHealth(s, () if s.holds_instructions else samples.get(s.path, ()), _worst_loss(session, report, s))
            for s in report.stores
        ]
        self.memories = sorted(session.value(survey), key=lambda health: (ORDERS[order](health), health.memory.path))
        self.start_loads = session.value(start_loads)
        self.listed = self.memories[:limit]
        self.stale = {f.path for f in report.findings if f.rule == STALE and f.path in session.store_of}


def _recent_samples(session: Session) -> Mapping[str, Sequence[Sample]]:
    try:
        return count_series(session.value(losses).timeline())
    except Skip:
        return {}


def _worst_loss(session: Session, report: Report, store: StoreCount) -> Level | None:
    for finding in report.findings:
        if finding.is_loss and finding.level != "note" and _is_about(finding.path, store, session):
            return finding.level
    return None


def _is_about(path: str, store: StoreCount, session: Session) -> bool:
    """A loss names a file, a store, or `.` for all but the instructions. A blanked file is still its store's."""
    if owner := next((found for found in session.found_stores if path in found.files), None):
        return (owner.path, owner.layout) == (store.path, store.layout)
    return path in (store.path, ".") and not store.holds_instructions


def status_as_json(overview: Overview) -> str:
    report = overview.report
    return dump(
        {
            "schema": SCHEMA,
            "now": iso_time(report.now),
            "covered_days": len(usage_of(overview.session).covered),
            "notices": report.notices,
            "stale_count": len(overview.stale),
            "stores": list(map(_store_fields, overview.stores)),
            "start_loads": list(map(_load_fields, overview.start_loads)),
            "memories": list(map(memory_fields, overview.listed)),
        }
    )


def _store_fields(health: StoreHealth) -> dict[str, object]:
    store, last = health.store, health.last_sample
    sample = (
        last and last.commit and {"commit": last.commit.id, "time": iso_time(last.commit.time), "count": last.files}
    )
    return {
        "path": store.path,
        "layout": store.layout,
        "count": store.files,
        "last_sample": sample,
        "alarm": health.loss == "error",
    }


def _load_fields(load: StartLoad) -> dict[str, object]:
    return {
        "agent": load.agent,
        "characters": load.characters,
        "files": dict(load.files),
        "growth_30_days": load.recent_growth,
        "history": [{"commit": c.id, "time": iso_time(c.time), "characters": total} for c, total in load.past],
    }
