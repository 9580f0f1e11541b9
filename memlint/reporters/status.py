"""What `memlint status` shows."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from datetime import datetime
from functools import cached_property
from itertools import pairwise

from memlint.dates import iso
from memlint.engine.health import Health, survey
from memlint.engine.report import Report, StoreCount, Style
from memlint.evidence.loss.series import Sample, count_series
from memlint.memory.secrets import redact
from memlint.model import Skip
from memlint.reporters.charts import bar, sparkline, table
from memlint.reporters.json import SCHEMA, dump
from memlint.reporters.phrases import usage_cover
from memlint.reporters.text import NO_MEMORIES
from memlint.text import plural, printable

ORDERS: Mapping[str, Callable[[Health], tuple[float, ...]]] = {
    "salience": lambda health: (health.salience.value if health.salience else 1, -(health.age_days or 0)),
    "age": lambda health: (-(health.age_days or 0),),
    "recalls": lambda health: (-health.recall.count,),
    "last-used": lambda health: (health.last_used.timestamp() if health.last_used else 0,),
    "path": lambda health: (),
}
_AGE_BANDS = (-1, 7, 30, 90, 180, 365)


class Status:
    def __init__(self, report: Report, order: str = "path", limit: int | None = None) -> None:
        self._report = report
        self.memories = sorted(survey(report.session), key=lambda h: (ORDERS[order](h), h.memory.path))
        self._listed = self.memories[:limit]
        self._stale = {f.path for f in report.findings if f.rule == "stale" and f.path in report.session.store_of}

    @cached_property
    def _samples(self) -> Mapping[str, list[Sample]]:
        try:
            return count_series(self._report.session.fixtures.of()["losses"].timeline())
        except Skip:
            return {}

    def as_json(self) -> str:
        return dump(
            {
                "schema": SCHEMA,
                "now": iso(self._report.now),
                "covered_days": len(self._report.session.fixtures.of()["_usage"].covered),
                "notices": self._report.notices,
                "stale_count": len(self._stale),
                "stores": list(map(self._store_fields, self._report.stores)),
                "memories": list(map(memory_fields, self._listed)),
            }
        )

    def _store_fields(self, store: StoreCount) -> dict[str, object]:
        last = self._last_sample(store)
        sample = last and last.commit and {"commit": last.commit.id, "time": iso(last.commit.time), "count": last.files}
        fields = {"path": store.path, "layout": store.layout, "count": store.files}
        return fields | {"last_sample": sample, "alarm": self._loss_level(store) == "error"}

    def _last_sample(self, store: StoreCount) -> Sample | None:
        return next((sample for sample in reversed(self._samples.get(store.path, ())) if sample.commit), None)

    def _loss_level(self, store: StoreCount) -> str | None:
        store_of = self._report.session.store_of
        losses = (f for f in self._report.findings if f.is_loss and f.level != "note")
        own = (
            f
            for f in losses
            if f.path in (store.path, ".") or (f.path in store_of and store_of[f.path].path == store.path)
        )
        return next((finding.level for finding in own), None)

    def as_text(self, style: Style) -> str:
        if not self._report.stores:
            return f"memlint: {NO_MEMORIES}\n"
        headings = ("store", "layout", ">count", "recent counts", "last sample", "alarm")
        stores = table(headings, map(self._store_row, self._report.stores), style)
        return "\n".join(
            filter(None, (stores, "".join(f"{printable(x)}\n" for x in self._overview()), self._memory_table(style)))
        )

    def _store_row(self, store: StoreCount) -> list[str]:
        last = self._last_sample(store)
        counts = sparkline([sample.files for sample in self._samples.get(store.path, ())])
        alarm = {"error": "LOSS; see `memlint check`", "warning": "warning; see `memlint check`"}
        sample = f"{last.files:,} at {last.commit}" if last else "none"
        return [
            store.path,
            store.layout,
            f"{store.files:,}",
            counts,
            sample,
            alarm.get(self._loss_level(store) or "", "none"),
        ]

    def _overview(self) -> Iterator[str]:
        yield from (f"note: {notice}" for notice in self._report.notices)
        yield f"usage: {usage_cover(self._report.session)}"
        yield f"stale: {len(self._stale):,} of {plural(len(self.memories), 'memory', 'memories')}"
        for number, (label, count) in enumerate(age_spread(self.memories)):
            yield f"{'' if number else 'ages:':<7}{label:<12} {bar(count / max(len(self.memories), 1), 20)} {count:,}"

    def _memory_table(self, style: Style) -> str:
        if not self._listed:
            return ""
        has_usage = any(health.recall.covered for health in self.memories)
        use = ("salience", "last used", ">recalls", ">queries", ">days", ">diversity", ">spacing", ">ignored")
        rows = (
            [
                h.memory.path,
                redact(h.memory.type or "-")[:20],
                _or_dash(h.age_days, "{}d"),
                *(_use(h) if has_usage else ()),
                self._state(h),
            ]
            for h in self._listed
        )
        rest = len(self.memories) - len(self._listed)
        return table(
            ("memory", "type", ">age", *(use if has_usage else ()), "state"), rows, style
        ) + f"and {rest:,} more\n" * bool(rest)

    def _state(self, health: Health) -> str:
        is_expired = health.expiry and health.expiry.date < health.now.date()
        states = (
            health.memory.path in self._stale and "stale",
            is_expired and "expired",
            health.standing.exemption and health.standing.exemption.split()[-1],
            health.suggestion and f"suggest {health.suggestion}",
        )
        return ", ".join(str(state) for state in states if state)


def age_spread(memories: list[Health]) -> list[tuple[str, int]]:
    ages = [health.age_days for health in memories if health.age_days is not None]
    bands = [(f"{low + 1}-{high} days", sum(low < age <= high for age in ages)) for low, high in pairwise(_AGE_BANDS)]
    return [*bands, ("older", sum(age > _AGE_BANDS[-1] for age in ages))]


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


def _use(health: Health) -> list[str]:
    recall, salience = health.recall, health.salience
    score = f"{bar(salience.value)} {salience.value:.2f}" if salience else "-"
    counts = map(str, (recall.count, recall.queries, len(recall.days)))
    last = _or_dash(health.last_used and health.last_used.date())
    return [score, last, *counts, f"{recall.diversity:.2f}", f"{recall.spacing:.2f}", _or_dash(recall.ignored)]


def _time(moment: datetime | None) -> str | None:
    return iso(moment) if moment else None


def _or_dash(value: object, form: str = "{}") -> str:
    return "-" if value is None else form.format(value)
