"""Reads that maintain memories rather than use them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from datetime import timedelta

from memlint.usage.log import UsageEvent

_BEFORE_EDIT = timedelta(minutes=10)
_SWEEP_GAP = timedelta(minutes=2)
_SWEEP_FILES, _SWEEP_SHARE = 5, 0.8


def without_upkeep(events: Iterable[UsageEvent], store_of: Mapping[str, str]) -> Iterator[UsageEvent]:
    """An agent's recalls, less each read just before an edit of that file and each sweep of a store."""
    sizes = Counter(store_of.values())
    groups: dict[tuple[str, str], list[UsageEvent]] = {}
    # The hook and the transcript both record an event, and a branched conversation repeats it.
    for event in sorted({(e.path, e.id, e.event): e for e in events}.values(), key=lambda e: e.time):
        groups.setdefault((event.session, store_of.get(event.path, "")), []).append(event)
    for (_, store), group in groups.items():
        reads = [event for event in group if event.event == "read"]
        upkeep = {*_before_edits(group), *_swept(reads, max(_SWEEP_FILES, _SWEEP_SHARE * sizes[store]))}
        yield from (event for event in group if event.event != "edit" and event not in upkeep)


def _before_edits(events: list[UsageEvent]) -> Iterator[UsageEvent]:
    last_read: dict[str, UsageEvent] = {}
    for event in events:
        if event.event == "read":
            last_read[event.path] = event
        elif event.event == "edit" and (read := last_read.pop(event.path, None)):
            yield from [read] if event.time - read.time <= _BEFORE_EDIT else []


def _swept(reads: list[UsageEvent], least_files: float) -> Iterator[UsageEvent]:
    bursts: list[list[UsageEvent]] = []
    for read in reads:
        if not bursts or read.time - bursts[-1][-1].time > _SWEEP_GAP:
            bursts.append([])
        bursts[-1].append(read)
    for burst in bursts:
        if len({read.path for read in burst}) >= least_files:
            yield from burst
