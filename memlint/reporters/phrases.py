"""What several formats say about a report, in the same words."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from memlint import Health, Report, Result, StoreCount, plural

_SOURCE_WIDTH = 160
_AGE_BANDS = (-1, 7, 30, 90, 180, 365)


def totals(report: Report) -> str:
    summary = report.summary
    parts = [plural(summary[f"{noun}s"], noun) for noun in ("error", "warning", "note") if summary[f"{noun}s"]]
    parts.append(f"{summary['passed']:,} passed")
    parts += [f"{summary[name]:,} {name}" for name in ("existing", "skipped") if summary[name]]
    return ", ".join([*parts, plural(len(report.crashes), "rule") + " crashed"] if report.crashes else parts)


def file_count(stores: Sequence[StoreCount]) -> str:
    """Such as "12 memories and 2 instruction files"."""
    memories = [store.files for store in stores if not store.holds_instructions]
    instructions = [store.files for store in stores if store.holds_instructions]
    parts = [plural(sum(memories), "memory", "memories")] if memories or not instructions else []
    return " and ".join([*parts, plural(sum(instructions), "instruction file")] if instructions else parts)


def memory_count(store: StoreCount) -> str:
    count = file_count([store])
    return count if store.at_base in (None, store.files) else f"{count}, was {store.at_base:,}"


def excerpt(finding: Result) -> str | None:
    """The offending line, cut down to the part that the finding is about."""
    line = (finding.source or "").strip()
    if len(line) <= _SOURCE_WIDTH:
        return line or None
    indent = len(finding.source or "") - len((finding.source or "").lstrip())
    start = max(0, (finding.column or 0) - indent - _SOURCE_WIDTH // 2)
    end = start + _SOURCE_WIDTH
    return "..." * bool(start) + line[start:end] + "..." * (end < len(line))


def skips_by_reason(report: Report) -> list[tuple[str, str]]:
    """Rules that share a reason are named together."""
    rules: dict[str, list[str]] = {}
    for skip in report.skipped:
        rules.setdefault(skip.reason, []).append(skip.rule)
    return [(", ".join(names), reason) for reason, names in rules.items()]


def age_spread(memories: Sequence[Health]) -> list[tuple[str, int]]:
    ages = [health.age_days for health in memories if health.age_days is not None]
    bands = [(f"{low + 1}-{high} days", sum(low < age <= high for age in ages)) for low, high in pairwise(_AGE_BANDS)]
    return [*bands, ("older", sum(age > _AGE_BANDS[-1] for age in ages))]
