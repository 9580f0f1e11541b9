"""The geometry of the report's charts. Both axes run from 0 to 100, with y downward."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import accumulate
from typing import NamedTuple

from memlint import Commit, Health, PastLoss, Sample, StartLoad, StoreHistory, plural

_POINTS_A_CURVE = 60
_MOST_MARKS = 100


class Mark(NamedTuple):
    x: float
    y: float
    kind: str
    label: str


@dataclass(frozen=True)
class Plot:
    title: str
    caption: str
    start: date
    end: date
    top: str
    """The label of the y axis' upper end."""
    line: str
    """As the `points` of an SVG polyline."""
    marks: Sequence[Mark]
    threshold: float | None = None


def count_plots(history: StoreHistory, now: datetime) -> list[Plot]:
    """Stores with losses come first, then the largest."""
    losses = {store: [past for past in history.losses if _is_in(past, store)] for store in history.series}
    order = sorted(history.series, key=lambda store: (not losses[store], -history.series[store][-1].files))
    return [_count_plot(store, history.series[store], losses[store], now) for store in order]


def _is_in(past: PastLoss, store: str) -> bool:
    return past.loss.path == store or any(store == "." or path.startswith(f"{store}/") for path in past.loss.lost)


def _count_plot(store: str, samples: Sequence[Sample], losses: Sequence[PastLoss], now: datetime) -> Plot:
    # Author dates can run backward, and a line must not.
    times: dict[Commit | None, float] = {}
    for sample in samples:
        time = (sample.commit.time if sample.commit else now).timestamp()
        times[sample.commit] = max(time, next(reversed(times.values()), time))
    start, end = min(times.values()), max(*times.values(), now.timestamp())
    peak = max(max(sample.files, sample.files - sample.change) for sample in samples) or 1

    def place(sample: Sample, files: int) -> tuple[float, float]:
        return 100 * (times[sample.commit] - start) / (end - start or 1), 100 - 100 * files / peak

    steps = [place(s, files) for s in samples if s.change for files in (s.files - s.change, s.files)]
    after = {sample.commit: sample for sample in samples}
    marks = [
        Mark(*place(hit, hit.files), "error" if past.loss.is_error else "warning", _loss_label(past))
        for past in losses
        if (hit := after.get(past.commit))
    ]
    caption = f"{samples[-1].files:,} now" + (f", {plural(len(marks), 'loss', 'losses')}" if marks else "")
    line = _polyline([*steps, (100, 100 - 100 * samples[-1].files / peak)])
    first_day = now.date() - timedelta(seconds=now.timestamp() - start)
    return Plot(store, caption, first_day, now.date(), f"{peak:,}", line, marks)


def _loss_label(past: PastLoss) -> str:
    return f"{past.rule} in {past.commit or 'uncommitted changes'}: {past.in_brief} ({past.outcome})"


def load_plots(loads: Sequence[StartLoad], now: datetime) -> list[Plot]:
    """They share one scale, so that agents can be compared."""
    peak = max((total for load in loads for total in (load.characters, *dict(load.past).values())), default=0)
    return [_load_plot(load, now, peak or 1) for load in loads]


def _load_plot(load: StartLoad, now: datetime, peak: int) -> Plot:
    points = [*((commit.time, total) for commit, total in load.past), (now, load.characters)]
    times = list(accumulate((time for time, _ in points), max))
    span = (times[-1] - times[0]) or timedelta(1)
    places = [(100 * ((t - times[0]) / span), 100 - 100 * n / peak) for t, (_, n) in zip(times, points, strict=True)]
    marks = [Mark(*at, "sample", f"{n:,} in {commit}") for at, (commit, n) in zip(places, load.past, strict=False)]
    caption = f"{load.characters:,} in {plural(len(load.files), 'file')}"
    caption += f", {load.recent_growth:+,} in 30 days" if load.recent_growth else ""
    line = _polyline([*places, (100, places[-1][1])])
    return Plot(load.agent, caption, times[0].date(), now.date(), f"{peak:,}", line, marks)


def salience_plots(memories: Sequence[Health], threshold: float, most: int) -> list[Plot]:
    """The faintest memories and the most used, among those that can fade."""
    scores = {h.memory.path: h.salience.value for h in memories if h.salience and h.salience.half_life_days}
    fading = sorted((h for h in memories if h.memory.path in scores), key=lambda h: scores[h.memory.path])
    busiest = sorted(fading[most // 2 :], key=lambda health: -len(health.recall.uses))
    return [_salience_plot(health, threshold) for health in [*fading[: most // 2], *busiest[: most // 2]]]


def _salience_plot(health: Health, threshold: float) -> Plot:
    today, created = health.now.date(), health.age.created or health.age.modified
    start = min(created.date() if created else today, today - timedelta(1))
    span = (today - start).days
    uses = sorted({day for time in health.recall.uses if (day := time.date()) >= start})[-_MOST_MARKS:]
    days = {start + timedelta(round(span * n / _POINTS_A_CURVE)) for n in range(_POINTS_A_CURVE + 1)}
    days |= {max(start, day - timedelta(before)) for day in uses for before in (0, 1)}
    scores = {day: health.salience_on(day) for day in sorted(days)}

    def place(day: date) -> tuple[float, float]:
        return 100 * (day - start).days / span, 100 - 100 * scores[day]

    marks = [Mark(*place(day), "use", f"used on {day}") for day in uses]
    caption = f"{scores[today]:.2f} now, {plural(len(health.recall.uses), 'use')}"
    line = _polyline(map(place, scores))
    return Plot(health.memory.path, caption, start, today, "1", line, marks, 100 - 100 * threshold)


def _polyline(points: Iterable[tuple[float, float]]) -> str:
    return " ".join(dict.fromkeys(f"{x:.1f},{y:.1f}" for x, y in points))
