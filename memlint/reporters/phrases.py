"""What several formats say about a report, in the same words."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import pairwise
from textwrap import shorten

from memlint import Health, Report, Result, StoreCount, plural

_SOURCE_WIDTH, _SUBJECT_WIDTH = 160, 100
_MOST_PLACES = 2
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


def place_name(report: Report, place: str) -> str:
    """A bare `.` says little."""
    return f"{report.root.name} (the root)" if place == "." else place


def by_cause(findings: Iterable[Result]) -> list[list[Result]]:
    """Those of one rule, level and cause go together. Rules keep their order, and within one the largest is first."""
    groups: dict[tuple[str, str], dict[str | int, list[Result]]] = {}
    for number, finding in enumerate(findings):
        groups.setdefault((finding.rule, finding.level), {}).setdefault(finding.cause or number, []).append(finding)
    return [group for causes in groups.values() for group in sorted(causes.values(), key=len, reverse=True)]


def cause_of(finding: Result) -> str:
    """With the commit's subject, where there is one."""
    subject = shorten(str(finding.data.get("subject") or ""), _SUBJECT_WIDTH, placeholder="...")
    return f'{finding.cause} "{subject}"' if subject else finding.cause or ""


def the_others(group: Sequence[Result]) -> str:
    """What is said of a cause's findings after the first."""
    places = [finding.place for finding in group[1:]]
    files = plural(len({finding.path for finding in group[1:]}), "file")
    where = f"at {', '.join(places)}" if len(places) <= _MOST_PLACES else f"in {files}"
    # The remedy shown is the first one's.
    mended = sum(bool(finding.fix) for finding in group)
    in_part = f"; --fix mends {mended:,} of the {len(group):,}" * (0 < mended < len(group))
    return f"and {len(places):,} more from {cause_of(group[0])}, {where}{in_part}"


def what_fixes_mend(report: Report) -> str | None:
    safe, unsafe = sum(bool(f.fix) for f in report.new), sum(bool(f.unsafe_fix) for f in report.new)
    if safe:
        words = f"{check_command(report, '--fix')} mends {safe:,}"
        words += f"; adding `--unsafe-fixes` tries {unsafe:,} more" * bool(unsafe)
    else:
        words = f"{check_command(report, '--fix --unsafe-fixes')} tries to mend {unsafe:,}"
    return words + " (add `--diff` to look first)" * bool(unsafe) if safe or unsafe else None


def check_command(report: Report, flags: str) -> str:
    """A check of the same change, with these flags."""
    if report.subject.startswith("staged"):
        flags += " --staged"
    elif report.base:
        flags += f" --base-exact {report.base[:12]}"
    return report.pasteable(f"`memlint check {flags}`")


def cut(text: str, width: int) -> str:
    return text[:width] + "..." * (len(text) > width)


def excerpt(finding: Result) -> str | None:
    """The offending line, cut down to the part that the finding is about."""
    line = (finding.source or "").strip()
    if len(line) <= _SOURCE_WIDTH:
        return line or None
    indent = len(finding.source or "") - len((finding.source or "").lstrip())
    start = max(0, (finding.column or 0) - indent - _SOURCE_WIDTH // 2)
    end = start + _SOURCE_WIDTH
    return "..." * bool(start) + line[start:end] + "..." * (end < len(line))


def skips_by_reason(report: Report, only_loss: bool = False) -> list[tuple[str, str]]:
    """Rules that share a reason are named together."""
    rules: dict[str, list[str]] = {}
    guards = {rule.name for rule in report.rules if rule.loss}
    for skip in report.skipped:
        if skip.rule in guards or not only_loss:
            rules.setdefault(skip.reason, []).append(skip.rule)
    return [(", ".join(names), reason) for reason, names in rules.items()]


def age_spread(memories: Sequence[Health]) -> list[tuple[str, int]]:
    ages = [health.age_days for health in memories if health.age_days is not None]
    bands = [(f"{low + 1}-{high} days", sum(low < age <= high for age in ages)) for low, high in pairwise(_AGE_BANDS)]
    return [*bands, ("older", sum(age > _AGE_BANDS[-1] for age in ages))]
