"""`memlint status --format json`."""

from __future__ import annotations

from datetime import datetime

from memlint.dates import iso
from memlint.engine.health import Health
from memlint.memory.secrets import redact
from memlint.reporters.json import SCHEMA, dump
from memlint.reporters.status.overview import Overview, StoreHealth


def status_as_json(overview: Overview) -> str:
    report = overview.report
    return dump(
        {
            "schema": SCHEMA,
            "now": iso(report.now),
            "covered_days": len(report.session.fixtures.of()["_usage"].covered),
            "notices": report.notices,
            "stale_count": len(overview.stale),
            "stores": list(map(_store_fields, overview.stores)),
            "memories": list(map(memory_fields, overview.listed)),
        }
    )


def _store_fields(health: StoreHealth) -> dict[str, object]:
    store, last = health.store, health.last_sample
    sample = last and last.commit and {"commit": last.commit.id, "time": iso(last.commit.time), "count": last.files}
    return {
        "path": store.path,
        "layout": store.layout,
        "count": store.files,
        "last_sample": sample,
        "alarm": health.loss == "error",
    }


def memory_fields(health: Health) -> dict[str, object]:
    age, recall, salience = health.age, health.recall, health.salience
    use = {
        "recall_count": recall.count,
        "unique_queries": recall.queries,
        "recall_days": len(recall.days),
        "diversity": round(recall.diversity, 4),
        "spacing": round(recall.spacing, 4),
        "negative_count": recall.ignored,
    }
    return {
        "path": health.memory.path,
        "type": health.memory.type and redact(health.memory.type),
        "created": _time(age.created),
        "modified": _time(age.modified),
        "verified": _time(age.verified),
        "last_used": _time(health.last_used),
        "expires": health.expiry and health.expiry.date.isoformat(),
        "salience": salience and round(salience.value, 4),
        "half_life_days": salience and salience.half_life_days and round(salience.half_life_days, 2),
        **(use if recall.covered or recall.count else dict.fromkeys(use)),
        "suggest": health.suggestion,
    }


def _time(moment: datetime | None) -> str | None:
    return iso(moment) if moment else None
