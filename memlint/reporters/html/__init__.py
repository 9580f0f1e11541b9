"""One self-contained page about the health of the stores."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined

from memlint import Health, Report, Result, StartLoad, StoreHistory, plural, printable
from memlint.reporters.html.plots import count_plots, load_plots, salience_plots
from memlint.reporters.phrases import age_spread, by_cause, cause_of, skips_by_reason, what_fixes_mend

_MOST_PLOTS, _MOST_CAUSES = 12, 8


def render(
    report: Report,
    survey: Sequence[Health] | None,
    store_history: StoreHistory | None,
    usage_cover: str | None,
    start_loads: Sequence[StartLoad] | None,
) -> str:
    memories, stores = survey or (), count_plots(store_history, report.now) if store_history else []
    templates = Environment(
        loader=PackageLoader(__name__), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    templates.filters.update(plural=plural, printable=printable, cause=cause_of)
    readable = {health.memory.path for health in memories}
    shown = [finding for finding in report.findings if finding.level != "note" or finding.is_loss]
    return templates.get_template("report.html").render(
        report=report,
        name=report.root.name,
        checked=report.subject,
        usage=usage_cover or "unknown",
        skips=skips_by_reason(report),
        total=sum(store.files for store in report.stores),
        unflagged=len(readable - {finding.path for finding in shown}),
        alarms=[finding for finding in shown if finding.is_loss or finding.path not in readable],
        causes=sorted((cause for cause in by_cause(shown) if len(cause) > 1), key=len, reverse=True),
        most_causes=_MOST_CAUSES,
        fixes=what_fixes_mend(report),
        stores=stores,
        loads=load_plots(start_loads or (), report.now),
        most_plots=_MOST_PLOTS,
        ages=age_spread(memories),
        rules=Counter(finding.rule for finding in shown if finding.path in readable).most_common(),
        curves=salience_plots(memories, report.options["low-salience"]["threshold"], _MOST_PLOTS),
        rows=_rows(memories, report.findings),
    )


def _rows(memories: Sequence[Health], findings: Sequence[Result]) -> list[dict[str, object]]:
    by_path: dict[str, list[dict[str, object]]] = {}
    for finding in findings:
        fields = {"rule": finding.rule, "level": finding.level, "line": finding.line, "existing": finding.existing}
        by_path.setdefault(finding.path, []).append(fields | {"message": printable(finding.message)})
    return [
        {
            "path": printable(health.memory.path),
            "type": printable(health.memory.type or ""),
            "age": health.age_days,
            "uses": len(health.recall.uses) if health.recall.covered else None,
            "salience": round(health.salience.value, 2) if health.salience else None,
            "findings": by_path.get(health.memory.path, []),
        }
        for health in memories
    ]
