"""Each store's count, commit by commit."""

from __future__ import annotations

from typing import NamedTuple

from memlint.evidence.loss.timeline import Timeline
from memlint.git.history import Commit


class Sample(NamedTuple):
    commit: Commit | None
    """None for what is not committed yet."""
    files: int
    change: int


def count_series(timeline: Timeline) -> dict[str, list[Sample]]:
    """For each store, its count after each commit that touched it, oldest first."""
    owner = timeline.owner
    before = {store: dict(counts[1:]) for store, counts in timeline.counts.items()}
    count = {store: counts[0][1] for store, counts in timeline.counts.items()}
    series: dict[str, list[Sample]] = {store: [] for store in count}
    for position in reversed(range(len(timeline.steps))):
        step = timeline.steps[position]
        for store in {owner[path] for path in step.edits if path in owner}:
            after, count[store] = count[store], before[store].get(position, count[store])
            # A merge can take two steps.
            if series[store] and series[store][-1].commit is step.commit:
                after = series[store].pop().files
            series[store].append(Sample(step.commit, after, after - count[store]))
    return {store: samples[::-1] for store, samples in series.items()}
