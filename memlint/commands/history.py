"""`memlint history`: each store's count commit by commit, and every past loss."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from memlint.checks.loss.losses import has_samples
from memlint.checks.loss.replay import PastLoss, store_history
from memlint.checks.loss.snapshot_steps import Snapshot
from memlint.checks.loss.timeline import Sample
from memlint.commands.shared import options, terminal
from memlint.commands.shared.charts import sparkline, table
from memlint.commands.shared.open_losses import loss_evidence
from memlint.commands.shared.projects import separate_projects
from memlint.dates import iso_time
from memlint.engine.report import Style
from memlint.engine.session import Session, open_session
from memlint.engine.target import Request
from memlint.errors import ExitCode
from memlint.git.log import Commit
from memlint.memory.secrets import redact
from memlint.reporters.json import SCHEMA, dump
from memlint.reporters.phrases import cut
from memlint.reporters.text import NO_MEMORIES
from memlint.text import plural, printable

_CHANGES_LISTED = 12
_OUTCOMES = {
    "restored": "recovered",
    "accepted": "accepted",
    "refilled": "count recovered, text not",
    "open": "not recovered",
}
_SUBJECT_WIDTH = 60


@click.command()
@options.paths
@options.rev
@options.claude
@options.settings
@click.option("-v", "--verbose", is_flag=True, help="List every change of count.")
@options.text_or_json
def history(verbose: bool, format_name: str, **flags: Any) -> int:
    """Show counts commit by commit, and every past loss."""
    with terminal.working("Replaying history"):
        view = _View(open_session(Request(**flags, may_fork=True)))
    if format_name == "json":
        terminal.emit(view.as_json())
    elif view.series:
        terminal.emit(view.as_text(terminal.style(), None if verbose else _CHANGES_LISTED))
    else:
        terminal.say(f"memlint: {NO_MEMORIES}")
    return ExitCode.PASSED if view.series else ExitCode.NO_MEMORIES


class _View:
    def __init__(self, whole: Session) -> None:
        self._session = whole
        self._layouts: dict[str, str] = {}
        self.series: dict[str, Sequence[Sample]] = {}
        self.losses: list[PastLoss] = []
        projects = list(filter(has_samples, separate_projects(whole)))
        if has_samples(whole) or not projects:
            loss_evidence(whole)  # outside git, this says why there is no history
            self._add(whole)
        for project in projects:
            self._add(project)

    def _add(self, session: Session) -> None:
        def from_root(path: str) -> str:
            return Path(os.path.relpath(session.target.root / path, self._session.target.root)).as_posix()

        stores, series, losses = session.value(store_history)
        self._layouts |= {from_root(path): stores[path].layout for path in series}
        self.series |= {from_root(path): samples for path, samples in series.items()}
        for past in losses:
            loss = replace(past.loss, path=from_root(past.loss.path), lost=list(map(from_root, past.loss.lost)))
            self.losses.append(replace(past, loss=loss))

    def as_json(self) -> str:
        stores = [
            {
                "path": store,
                "layout": self._layouts[store],
                "count": samples[-1].files,
                "samples": [{**_commit_fields(s.commit), "count": s.files, "change": s.change} for s in samples],
            }
            for store, samples in self.series.items()
        ]
        losses = list(map(_loss_fields, self.losses))
        return dump({"schema": SCHEMA, "now": iso_time(self._session.now), "stores": stores, "losses": losses})

    def as_text(self, style: Style, limit: int | None) -> str:
        parts = [part for store, samples in self.series.items() for part in self._store(store, samples, style, limit)]
        if self.losses:
            headings = ("date", "commit", "level", "rule", "where", "loss", "outcome")
            parts.append(table(headings, map(_loss_row, self.losses), style))
        errors = sum(past.loss.is_error for past in self.losses)
        tally = f"{plural(errors, 'error')} and {plural(len(self.losses) - errors, 'warning')} for loss"
        shallow = "; this clone is shallow, so earlier ones are unknown" * self._session.log.is_shallow
        commits = {sample.commit for samples in self.series.values() for sample in samples} - {None}
        kinds = Counter("snapshot" if isinstance(commit, Snapshot) else "commit" for commit in commits)
        seen = " and ".join(plural(count, kind) for kind, count in sorted(kinds.items())) or "0 commits"
        return "\n".join([*parts, f"{tally} in {seen} that changed memories{shallow}\n"])

    def _store(self, store: str, samples: Sequence[Sample], style: Style, limit: int | None) -> Iterator[str]:
        counts = [sample.files for sample in samples]
        heading = f"{store} ({self._layouts[store]})  {sparkline(counts, 40)}  now {counts[-1]:,}, peak {max(counts):,}"
        changes = [sample for sample in samples if sample.change]
        shown = changes if limit is None else changes[max(0, len(changes) - limit) :]
        pending = "(not committed)" if self._session.target.repository else "(since the last snapshot)"
        rows = (
            [*_commit_cells(s.commit), f"{s.files:,}", f"{s.change:+,}", _subject(s.commit, pending)] for s in shown
        )
        hidden = len(changes) - len(shown)
        earlier = f"({plural(hidden, 'earlier change')} of count; -v lists them)\n" * bool(hidden)
        listing = table(("date", "commit", ">count", ">change", "subject"), rows, style) if shown else ""
        yield f"{printable(heading)}\n{earlier}{listing}"


def _commit_fields(commit: Commit | None) -> dict[str, object]:
    return {"commit": commit.id if commit else None, "time": iso_time(commit.time) if commit else None}


def _commit_cells(commit: Commit | None) -> list[str]:
    return [str(commit.time.date()), commit.id[:7]] if commit else ["now", "-"]


def _subject(commit: Commit | None, pending: str) -> str:
    """Blanked before it is cut, since half a secret is not recognised."""
    return cut(redact(commit.subject), _SUBJECT_WIDTH) if commit else pending


def _loss_fields(past: PastLoss) -> dict[str, object]:
    loss = past.loss
    return {
        "rule": past.rule,
        "level": "error" if loss.is_error else "warning",
        "path": loss.path,
        **_commit_fields(past.commit),
        "previous": loss.previous,
        "current": loss.current,
        "drop_percent": loss.percent,
        "lost": loss.lost,
        "recovered": past.outcome in ("restored", "refilled"),
        "outcome": past.outcome,
    }


def _loss_row(past: PastLoss) -> list[str]:
    level = "error" if past.loss.is_error else "warning"
    return [*_commit_cells(past.commit), level, past.rule, past.loss.path, past.in_brief, _OUTCOMES[past.outcome]]
