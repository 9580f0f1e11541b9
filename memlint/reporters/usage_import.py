"""What `memlint usage import` says."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from memlint.actions.usage_import import Import
from memlint.text import plural

_MOST_WARNINGS = _MOST_MEMORIES = 10
_NO_LOGS = (
    "found no Claude Code transcript, ClawMem vault or OpenClaw log for this project",
    "name one with `memlint usage import LOG`, or record reads from now on with `memlint init --agent-hook`",
)


def warnings(plan: Import) -> Iterator[str]:
    lines = [f"warning: {log.name}: {warning}" for log in plan.logs for warning in log.warnings]
    yield from lines[:_MOST_WARNINGS]
    if len(lines) > _MOST_WARNINGS:
        yield f"and {plural(len(lines) - _MOST_WARNINGS, 'more warning')}"


def summary(plan: Import, *, is_dry_run: bool) -> Iterator[str]:
    formats = Counter(log.format for log in plan.logs if log.format)
    if not formats:
        yield from ["no log could be read"] if plan.logs else _NO_LOGS
        return
    yield f"read {plural(formats.total(), 'log')} ({', '.join(f'{n:,} {name}' for name, n in formats.items())})"
    known = f" ({plural(plan.known_recalls, 'recall')} already in the ledger)" if plan.known_recalls else ""
    if not plan.files:
        yield f"nothing new{known}"
        return
    counts = Counter(entry.path for entry in plan.new.entries)
    days = sorted(set().union(*plan.new.cover.values()))
    yield f"{plural(counts.total(), 'new recall')} of {plural(len(counts), 'memory', 'memories')}{known}"
    for path, count in counts.most_common(None if is_dry_run else _MOST_MEMORIES):
        yield f"{count:>7,}  {path}"
    if len(counts) > _MOST_MEMORIES and not is_dry_run:
        yield f"{'':>7}  and {len(counts) - _MOST_MEMORIES:,} more"
    if days:
        yield f"{plural(len(days), 'more day')} covered ({days[0]}{f' to {days[-1]}' * (len(days) > 1)})"
    target = plan.session.target
    for path, data in plan.files:
        shown = path if target.repository and not plan.session.request.claude else target.root / path
        yield f"{'would write' if is_dry_run else 'wrote'} {shown} ({plural(len(data), 'byte')})"
    if target.repository and not is_dry_run:
        yield "commit it, so that CI and your team see the same use; `memlint status` shows the result"
