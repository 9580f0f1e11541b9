"""The terminal's format, after pytest's."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path

from memlint import ExitCode, Report, Result, StoreCount, plural, printable
from memlint.reporters.phrases import (
    by_cause,
    cause_of,
    excerpt,
    file_count,
    memory_count,
    place_name,
    skips_by_reason,
    the_others,
    totals,
    what_fixes_mend,
)

NO_MEMORIES = (
    "no memories found; name their folder (`memlint check DIR`), set `stores` in memlint.toml, "
    "or add --claude for Claude Code's own"
)
_MOST_TO_A_RULE = 10
_MOST_STORES = 20
_COLOURS = {"error": "31", "warning": "33", "note": "36", "passed": "32", "bold": "1", "faint": "2"}
_MARKS = {"error": "E", "warning": "w", "passed": "."}


def render(report: Report, usage_cover: str | None) -> str:
    return "".join(f"{line}\n" for line in _Writer(report, usage_cover).lines())


class _Writer:
    def __init__(self, report: Report, usage_cover: str | None) -> None:
        self._report, self._style, self._usage_cover = report, report.style, usage_cover
        is_verbose = report.style.verbosity > 0
        self._shown = [
            f for f in report.findings if is_verbose or (not f.existing and (f.level != "note" or f.is_loss))
        ]

    def lines(self) -> Iterator[str]:
        report, verbosity = self._report, self._style.verbosity
        if report.exit_code == ExitCode.NO_MEMORIES:
            yield from self._notices()
            yield self._paint(f"memlint: {NO_MEMORIES}", "warning")
        elif report.is_about_a_change and not (self._shown or report.crashes or verbosity > 0):
            yield self._one_line()
            yield from self._skips() if verbosity == 0 else ()
        else:
            yield from self._header() if verbosity >= 0 else self._notices()
            yield from self._findings()
            yield from self._deleted() if verbosity > 0 else ()
            yield from self._crashes()
            yield from self._short_summary() if verbosity >= 0 else ()
            yield self._banner(f"{totals(report)} in {report.seconds:.2f}s", self._outcome())

    def _one_line(self) -> str:
        report = self._report
        count = file_count(report.stores) + f"; {len(report.deleted):,} deleted, which -v names" * bool(report.deleted)
        line = f"memlint: {totals(report)} ({count}; {report.subject})"
        return self._paint("; ".join([line, *report.notices]), "passed")

    def _header(self) -> Iterator[str]:
        report = self._report
        yield self._banner(f"memlint: {report.subject}", "bold")
        if report.root != Path.cwd():
            yield printable(f"root: {report.typed_root}")
        if report.scope == "change":
            yield "scope: only what this change can affect (-v checks everything)"
        elif self._usage_cover:
            yield printable(f"usage: {self._usage_cover}")
        yield from self._notices()
        worst = {f.path: level for level in ("warning", "error") for f in report.new if f.level == level}
        stores = sorted(report.stores, key=lambda s: s.at_base in (None, s.files))
        most = len(stores) if self._style.verbosity > 0 else _MOST_STORES
        yield from (self._progress(store, worst) for store in sorted(stores[:most], key=lambda store: store.path))
        if rest := stores[most:]:
            yield f"and {plural(len(rest), 'more store')} with {file_count(rest)}"
        if report.scope == "all" and any(path in worst for store in stores[:most] for path in store.selected):
            yield self._paint(
                "marks: E error, w warning, . nothing found (a mark may stand for several files)", "faint"
            )

    def _notices(self) -> Iterator[str]:
        return (self._paint(f"note: {notice}", "warning") for notice in self._report.notices)

    def _progress(self, store: StoreCount, worst: Mapping[str, str]) -> str:
        """A mark for each memory, or where the line has no room for that, the worst of each few."""
        name = f"{self._report.root.name}, at its root" if store.path == "." else store.path
        label = printable(
            f"store: {name} ({f'{store.layout}, ' * (not store.holds_instructions)}{memory_count(store)})"
        )
        outcomes = [worst.get(path, "passed") for path in store.selected if self._report.scope == "all"]
        step = -(-len(outcomes) // max(self._style.width - len(label) - 1, 20)) or 1
        marks = (min(outcomes[n : n + step], key=list(_MARKS).index) for n in range(0, len(outcomes), step))
        runs = (self._paint(_MARKS[mark] * len(list(run)), mark) for mark, run in groupby(marks))
        return f"{label} {''.join(runs)}".rstrip()

    def _findings(self) -> Iterator[str]:
        for title, section in groupby(self._shown, key=_section):
            findings = list(section)
            yield self._banner(title, "faint" if findings[0].existing else findings[0].level)
            for number, (_, group) in enumerate(groupby(findings, key=lambda finding: finding.rule)):
                yield from [""] if number else []
                yield from self._one_rule(list(group))

    def _one_rule(self, findings: Sequence[Result]) -> Iterator[str]:
        """A cause is shown by its first finding. Those with the same remedy are listed together, above it."""
        causes = by_cause(findings)
        listed = [[f] for cause in causes for f in cause] if self._style.verbosity > 0 else causes[:_MOST_TO_A_RULE]
        for remedy in dict.fromkeys(cause[0].remedy for cause in listed):
            alike = [cause for cause in listed if cause[0].remedy == remedy]
            for cause in alike:
                yield from self._one_cause(cause)
            if remedy:
                is_shared = len({finding.own_remedy for cause in alike for finding in cause[:1]}) > 1
                yield printable(f"  fix: {alike[0][0].own_remedy}{' (and likewise for the others)' * is_shared}")
        hidden = len(findings) - sum(map(len, listed))
        if hidden or any(len(cause) > 3 for cause in listed):
            rest = f"and {hidden:,} more; " * bool(hidden)
            yield f"  {rest}add `-v -k {printable(findings[0].rule)}` to list all {len(findings):,}"

    def _one_cause(self, findings: Sequence[Result]) -> Iterator[str]:
        first, is_quiet = findings[0], self._style.verbosity < 0
        place, rule = place_name(self._report, first.place), self._paint(first.rule, first.level)
        yield f"{self._paint(place, 'bold')}: {rule}: {printable(first.fact)}"
        if (source := excerpt(first)) and not is_quiet:
            yield self._paint(f"  {first.line:>4} | {source}", "faint")
        if len(findings) > 1:
            yield self._paint(f"  {the_others(findings)}", "bold")
        elif first.cause and first.data.get("subject") and not is_quiet:
            yield self._paint(f"  from {cause_of(first)}", "faint")

    def _deleted(self) -> Iterator[str]:
        if self._report.deleted:
            yield self._banner("deleted", "bold")
        yield from map(printable, self._report.deleted)

    def _crashes(self) -> Iterator[str]:
        for crash in self._report.crashes:
            yield self._banner(f"the rule {crash.rule} crashed on {crash.path}", "error")
            yield from map(printable, crash.traceback.rstrip().split("\n"))

    def _short_summary(self) -> Iterator[str]:
        report = self._report
        lines = []
        for (level, rule), count in Counter((f.level, f.rule) for f in report.new).items():
            hint = " (-v lists notes)" if not any(f.rule == rule and f.level == level for f in self._shown) else ""
            lines.append(self._paint(f"{level.upper()} {rule}: {count:,}{hint}", level))
        lines += self._skips()
        if report.deleted and self._style.verbosity == 0:
            lines.append(f"DELETED: {len(report.deleted):,} (-v names them)")
        if fixes := what_fixes_mend(report):
            lines.append(printable(fixes))
        if report.summary["warnings"] > _MOST_TO_A_RULE and not report.is_about_a_change:
            lines.append(printable(report.pasteable("`memlint review` takes you through these, one memory at a time")))
        if lines:
            yield self._banner("short summary", "bold")
        yield from lines

    def _skips(self) -> list[str]:
        """A check of a change names only the skipped loss rules, since other skips are the same on every commit."""
        skips = skips_by_reason(self._report, only_loss=self._report.is_about_a_change and self._style.verbosity <= 0)
        return [self._paint(f"SKIPPED {rules}: {reason}", "faint") for rules, reason in skips]

    def _outcome(self) -> str:
        return "error" if self._report.exit_code else "warning" if self._report.summary["warnings"] else "passed"

    def _banner(self, title: str, colour: str) -> str:
        return self._paint(f"== {title} ==".center(self._style.width, "="), colour)

    def _paint(self, text: str, colour: str) -> str:
        return f"\x1b[{_COLOURS[colour]}m{printable(text)}\x1b[0m" if self._style.colour else printable(text)


def _section(finding: Result) -> str:
    if finding.existing:
        return "already so at the base"
    return f"loss: {finding.level}s" if finding.is_loss else f"{finding.level}s"
