"""What several formats say about a report, in the same words."""

from __future__ import annotations

from memlint.engine.report import Report, Result, StoreCount
from memlint.engine.session import Session
from memlint.text import first_few, plural

_SOURCE_WIDTH = 160


def what_was_checked(session: Session) -> str:
    target = session.target
    tree = f"commit {str(target.head)[:7]}" if target.kind == "commit" else target.kind
    return f"{tree} against {target.base[:7]}" if target.base else tree


def totals(report: Report) -> str:
    summary = report.summary
    parts = [plural(summary[f"{noun}s"], noun) for noun in ("error", "warning", "note") if summary[f"{noun}s"]]
    parts.append(f"{summary['passed']:,} passed")
    parts += [f"{summary[name]:,} {name}" for name in ("existing", "skipped") if summary[name]]
    return ", ".join([*parts, plural(len(report.crashes), "rule") + " crashed"] if report.crashes else parts)


def memory_count(store: StoreCount) -> str:
    count = plural(store.files, "memory", "memories")
    return count if store.at_base in (None, store.files) else f"{count}, was {store.at_base:,}"


def usage_cover(session: Session) -> str:
    values = session.fixtures.of()
    days, names = values["_usage"].covered, [log.name for log in values["_logs"]]
    if not days:
        return f"no days covered by {first_few(names)}" if names else "no log"
    sources = f", from {first_few(names)}" if names else ""
    return f"logs cover {plural(len(days), 'day')} ({days[0]} to {days[-1]}){sources}"


def excerpt(finding: Result) -> str | None:
    """The offending line, cut down to the part that the finding is about."""
    line = (finding.source or "").strip()
    if len(line) <= _SOURCE_WIDTH:
        return line or None
    start = max(0, line.find(str(finding.data.get("cited", ""))) - _SOURCE_WIDTH // 2)
    end = start + _SOURCE_WIDTH
    return "..." * bool(start) + line[start:end] + "..." * (end < len(line))


def skips_by_reason(report: Report) -> list[tuple[str, str]]:
    """Rules that share a reason are named together."""
    rules: dict[str, list[str]] = {}
    for skip in report.skipped:
        rules.setdefault(skip.reason, []).append(skip.rule)
    return [(", ".join(names), reason) for reason, names in rules.items()]
