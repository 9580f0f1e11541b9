"""From logs to ledger entries: matched to memories, less upkeep, each once, and with nothing private."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from datetime import date

from memlint.evidence.log_paths import LogPaths
from memlint.evidence.upkeep import without_upkeep
from memlint.records.ledger import EVERY_STORE, Entry, Ledger, Recorded, Scope, days_from, short_hash
from memlint.text import plural
from memlint.usage.log import UsageEvent, UsageLog

# A log may judge a showing later, and only ever upward.
_CERTAINTY = {"surfaced": 0, "ignored": 1, "read": 2, "cited": 2}


def as_ledger(logs: Sequence[UsageLog], paths: LogPaths, recorded: Recorded, today: date) -> Ledger:
    """What the logs say up to today. A log that names no memory gains a warning."""
    ledger = Ledger()
    by_agents: list[UsageEvent] = []
    estimates: list[Entry] = []
    for log in logs:
        events = [e._replace(path=path) for e in log.events if e.time.date() <= today and (path := paths.file(e.path))]
        if log.agent_days is not None:
            ledger.add_cover(Scope(EVERY_STORE), (day for day in log.agent_days if day <= today))
            by_agents += events
            continue
        stores = set(filter(None, map(paths.store, {event.path for event in log.events})))
        if log.events and not stores:
            warning = f"no memory here is named in its {plural(len(log.events), 'record')}, so it covers no days"
            log.warnings += [warning] if warning not in log.warnings else []
        times = [*log.times, *(event.time for event in log.events)]
        for store in stores:
            days = days_from(min(times).date(), min(max(times).date(), today))
            ledger.add_cover(Scope(store, log.dated_notes_only), days)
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
