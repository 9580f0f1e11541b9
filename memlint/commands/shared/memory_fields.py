"""A memory's health in JSON, as `status`, `review` and `explain` all give it."""

from __future__ import annotations

from datetime import datetime

from memlint.checks.recall.health import Health
from memlint.dates import iso_time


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
        "type": health.memory.type,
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
    return iso_time(moment) if moment else None
