"""`memlint status`: the health of each store and memory."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import click

from memlint.checks.integrity.start_load import RECENT_DAYS, StartLoad
from memlint.checks.recall.health import Health
from memlint.checks.recall.recall import usage_cover
from memlint.commands.shared import options, terminal
from memlint.commands.shared.charts import bar, sparkline, table
from memlint.commands.shared.projects import check_by_project
from memlint.commands.status.overview import ORDERS, STALE, Overview, StoreHealth, status_as_json
from memlint.engine.report import Report, Style
from memlint.engine.session import open_session
from memlint.engine.target import Request
from memlint.errors import ExitCode
from memlint.memory.secrets import redact
from memlint.reporters.phrases import age_spread
from memlint.reporters.text import NO_MEMORIES
from memlint.text import plural, printable

_STORE_HEADINGS = ("store", "layout", ">count", "recent counts", "last sample", "alarm")
_LOAD_HEADINGS = ("loaded at every start by", ">characters", ">files", "trend", f">in {RECENT_DAYS} days", "at first")
_USE_HEADINGS = ("salience", "last used", ">recalls", ">queries", ">days", ">diversity", ">spacing", ">ignored")
_ALARMS: dict[str | None, str] = {
    "error": "LOSS; see `memlint check`",
    "warning": "warning; see `memlint check`",
    None: "none",
}
_TYPE_WIDTH, _BAR_WIDTH = 20, 20


@click.command()
@options.paths
@options.rev
@options.evidence
@click.option(
    "--sort",
    type=click.Choice(list(ORDERS)),
    default="salience",
    help="Order memories by this: the faintest, oldest, most recalled or longest unused first.",
)
@click.option("--limit", metavar="N", type=click.IntRange(0), help="List only the first N memories.")
@options.text_or_json
def status(sort: str, limit: int | None, format_name: str, **flags: Any) -> int:
    """Show the health of each store and memory.

    For a store: its count, last sample and alarm. For an agent: how much it loads at every start, and how that has
    grown. For a memory: its age, use and salience.
    """
    with terminal.working("Reading memories"):
        session = open_session(Request(**flags))
        report = check_by_project(session, only=[STALE, *(rule.name for rule in session.plugins.rules if rule.loss)])
        overview = Overview(session, report, sort, limit)
        output = status_as_json(overview) if format_name == "json" else status_as_text(overview, terminal.style())
    terminal.emit(output)
    for crash in report.crashes:
        terminal.say(f"the rule {crash.rule} crashed; {report.pasteable('`memlint check`')} shows why", err=True)
    return ExitCode.PASSED if report.exit_code == ExitCode.FAILED else report.exit_code


def status_as_text(overview: Overview, style: Style) -> str:
    if not overview.stores:
        return f"memlint: {NO_MEMORIES}\n"
    parts = [
        table(_STORE_HEADINGS, (_store_row(store, overview.report) for store in overview.stores), style),
        table(_LOAD_HEADINGS, map(_load_row, overview.start_loads), style) if overview.start_loads else "",
        "".join(f"{printable(line)}\n" for line in _summary(overview)),
        _memory_table(overview, style) if overview.listed else "",
    ]
    return "\n".join(filter(None, parts))


def _store_row(health: StoreHealth, report: Report) -> list[str]:
    store, last = health.store, health.last_sample
    counts = sparkline([sample.files for sample in health.samples])
    sample = f"{last.files:,} at {last.commit}" if last else "none"
    return [store.path, store.layout, f"{store.files:,}", counts, sample, report.pasteable(_ALARMS[health.loss])]


def _load_row(load: StartLoad) -> list[str]:
    totals = [total for _, total in load.past]
    trend = sparkline(totals if totals[-1:] == [load.characters] else [*totals, load.characters])
    first = f"{totals[0]:,} on {load.past[0][0].time.date()}" if totals else "-"
    growth = _or_dash(load.recent_growth, "{:+,}")
    return [load.agent, f"{load.characters:,}", f"{len(load.files):,}", trend, growth, first]


def _summary(overview: Overview) -> Iterator[str]:
    total = len(overview.memories)
    yield from (f"note: {notice}" for notice in overview.report.notices)
    yield f"usage: {overview.report.pasteable(overview.session.value(usage_cover))}"
    yield f"stale: {len(overview.stale):,} of {plural(total, 'memory', 'memories')}"
    for number, (label, count) in enumerate(age_spread(overview.memories)):
        yield f"{'' if number else 'ages:':<7}{label:<12} {bar(count / max(total, 1), _BAR_WIDTH)} {count:,}"


def _memory_table(overview: Overview, style: Style) -> str:
    has_usage = any(health.recall.covered for health in overview.memories)

    def row(health: Health) -> list[str]:
        memory, use = health.memory, _use(health) if has_usage else []
        state = _state(health, is_stale=memory.path in overview.stale)
        return [memory.path, redact(memory.type or "-")[:_TYPE_WIDTH], _or_dash(health.age_days, "{}d"), *use, state]

    headings = ("memory", "type", ">age", *(_USE_HEADINGS if has_usage else ()), "state")
    rest = len(overview.memories) - len(overview.listed)
    return table(headings, map(row, overview.listed), style) + (f"and {rest:,} more\n" if rest else "")


def _state(health: Health, *, is_stale: bool) -> str:
    states = (
        is_stale and "stale",
        health.expiry and health.expiry.date < health.now.date() and "expired",
        (health.standing.exemption or "").removeprefix("an ").removeprefix("a "),
        health.suggestion and f"suggest {health.suggestion}",
    )
    return ", ".join(str(state) for state in states if state)


def _use(health: Health) -> list[str]:
    recall, salience = health.recall, health.salience
    score = f"{bar(salience.value)} {salience.value:.2f}" if salience else "-"
    counts = map(str, (recall.count, recall.queries, len(recall.days)))
    last = _or_dash(health.last_used and health.last_used.date())
    return [score, last, *counts, f"{recall.diversity:.2f}", f"{recall.spacing:.2f}", _or_dash(recall.ignored)]


def _or_dash(value: object, form: str = "{}") -> str:
    return "-" if value is None else form.format(value)
