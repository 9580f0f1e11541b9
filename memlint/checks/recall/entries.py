"""From logs to ledger entries: matched to memories, less upkeep, each once, and with nothing private."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, timedelta

from memlint.checks.recall.log_paths import LogPaths
from memlint.engine.usage import UsageEvent, UsageLog
from memlint.records.ledger import EVERY_STORE, CoverScope, Entry, Ledger, Recorded, days_from, short_hash
from memlint.text import plural

# A later record may say what became of a memory that was shown. The most certain record of a recall wins.
_CERTAINTY = {"surfaced": 0, "ignored": 1, "read": 2, "cited": 2}
_BEFORE_EDIT = timedelta(minutes=10)
_SWEEP_GAP = timedelta(minutes=2)
_SWEEP_FILES, _SWEEP_SHARE = 5, 0.8


def as_ledger(logs: Sequence[UsageLog], paths: LogPaths, recorded: Recorded, today: date) -> Ledger:
    """What the logs say up to today. A log that names no memory gains a warning."""
    ledger = Ledger()
    by_agents: list[UsageEvent] = []
    estimates: list[Entry] = []
    for log in logs:
        events = [e._replace(path=path) for e in log.events if e.time.date() <= today and (path := paths.file(e.path))]
        if log.agent_days is not None:
            ledger.add_cover(CoverScope(EVERY_STORE), (day for day in log.agent_days if day <= today))
            by_agents += events
            continue
        stores = set(filter(None, map(paths.store, {event.path for event in log.events})))
        if log.events and not stores:
            warning = f"no memory here is named in its {plural(len(log.events), 'record')}, so it covers no days"
            log.warnings += [warning] if warning not in log.warnings else []
        times = [*log.times, *(event.time for event in log.events)]
        for store in stores:
            days = days_from(min(times).date(), min(max(times).date(), today))
            ledger.add_cover(CoverScope(store, log.dated_notes_only), days)
        (estimates if log.is_summary else ledger.entries).extend(_entry(e) for e in events if e.event != "edit")
    if estimates:
        known = (*recorded.entries(), *ledger.entries)
        shown = {(paths.renamed(entry.path), entry.time.date()) for entry in known if entry.turn}
        ledger.entries += (entry for entry in estimates if (entry.path, entry.time.date()) not in shown)
    ledger.entries += map(_entry, without_upkeep(by_agents, paths.store_of))
    return ledger


def _entry(event: UsageEvent) -> Entry:
    return Entry(event.path, event.time, event.event, *map(short_hash, (event.id, event.query, event.turn)))


def once_each(entries: Iterable[Entry], paths: LogPaths) -> dict[tuple[str, str], Entry]:
    """By present path and id. The first of each stays, unless a later one has judged it."""
    unique: dict[tuple[str, str], Entry] = {}
    for entry in entries:
        key = (paths.renamed(entry.path), entry.id)
        if key not in unique or _CERTAINTY[entry.event] > _CERTAINTY[unique[key].event]:
            unique[key] = entry
    return unique


def beyond(found: Ledger, recorded: Recorded, paths: LogPaths) -> Ledger:
    """What `found` adds to `recorded`."""
    known = once_each(recorded.entries(), paths)
    merged = once_each((*known.values(), *found.entries), paths)
    new = Ledger([entry for key, entry in merged.items() if entry is not known.get(key)])
    for scope, days in found.cover.items():
        new.add_cover(scope, days - recorded.cover.get(scope, set()))
    return new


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
