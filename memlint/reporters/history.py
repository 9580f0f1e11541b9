"""What `memlint history` shows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from memlint.dates import iso
from memlint.engine.run import active_settings
from memlint.engine.session import Session
from memlint.engine.settings import configure
from memlint.engine.style import Style
from memlint.evidence.loss.guard import Losses
from memlint.evidence.loss.replay import PastLoss, Replay
from memlint.evidence.loss.series import Sample
from memlint.git.history import Commit
from memlint.memory.secrets import redact
from memlint.reporters.charts import sparkline, table
from memlint.reporters.json import SCHEMA, dump
from memlint.text import plural, printable

_OUTCOMES = {
    "restored": "recovered",
    "accepted": "accepted",
    "refilled": "count recovered, text not",
    "open": "not recovered",
}
_SUBJECT_WIDTH = 60


class StoreHistory:
    def __init__(self, session: Session, losses: Losses) -> None:
        settings = configure(session.plugins.rules, session.config, session.request.overrides)
        replay = Replay(losses, **next(setting.options for setting in settings if setting.rule.name == "wipe"))
        rules = {setting.rule.name for setting in active_settings(session)}
        self._session, self._stores = session, replay.stores
        self.series = {store: samples for store, samples in sorted(replay.series.items()) if session.is_selected(store)}
        self.losses = [
            past for past in replay.past_losses() if past.rule in rules and session.is_selected(past.loss.path)
        ]

    def as_json(self) -> str:
        stores = [
            {
                "path": store,
                "layout": self._stores[store].layout,
                "count": samples[-1].files,
                "samples": [{**_commit_fields(s.commit), "count": s.files, "change": s.change} for s in samples],
            }
            for store, samples in self.series.items()
        ]
        losses = list(map(_loss_fields, self.losses))
        return dump({"schema": SCHEMA, "now": iso(self._session.now), "stores": stores, "losses": losses})

    def as_text(self, style: Style, limit: int | None) -> str:
        parts = [part for store, samples in self.series.items() for part in self._store(store, samples, style, limit)]
        if self.losses:
            headings = ("date", "commit", "level", "rule", "where", "loss", "outcome")
            parts.append(table(headings, map(_loss_row, self.losses), style))
        errors = sum(past.loss.is_error for past in self.losses)
        tally = f"{plural(errors, 'error')} and {plural(len(self.losses) - errors, 'warning')} for loss"
        shallow = "; this clone is shallow, so earlier ones are unknown" * self._session.history.is_shallow
        commits = {sample.commit for samples in self.series.values() for sample in samples} - {None}
        return "\n".join([*parts, f"{tally} in {plural(len(commits), 'commit')} that changed memories{shallow}\n"])

    def _store(self, store: str, samples: Sequence[Sample], style: Style, limit: int | None) -> Iterator[str]:
        counts = [sample.files for sample in samples]
        heading = (
            f"{store} ({self._stores[store].layout})  {sparkline(counts, 40)}  now {counts[-1]:,}, peak {max(counts):,}"
        )
        changes = [sample for sample in samples if sample.change]
        shown = changes if limit is None else changes[max(0, len(changes) - limit) :]
        rows = ([*_commit_cells(s.commit), f"{s.files:,}", f"{s.change:+,}", _subject(s.commit)] for s in shown)
        hidden = len(changes) - len(shown)
        earlier = f"({plural(hidden, 'earlier change')} of count; -v lists them)\n" * bool(hidden)
        listing = table(("date", "commit", ">count", ">change", "subject"), rows, style) if shown else ""
        yield f"{printable(heading)}\n{earlier}{listing}"


def _commit_fields(commit: Commit | None) -> dict[str, object]:
    return {"commit": commit.id if commit else None, "time": iso(commit.time) if commit else None}


def _commit_cells(commit: Commit | None) -> list[str]:
    return [str(commit.time.date()), commit.id[:7]] if commit else ["now", "-"]


def _subject(commit: Commit | None) -> str:
    subject = redact(commit.subject) if commit else "(not committed)"
    return subject if len(subject) <= _SUBJECT_WIDTH else f"{subject[:_SUBJECT_WIDTH]}..."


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


def loss_in_brief(past: PastLoss) -> str:
    loss = past.loss
    if loss.kind == "guarded":
        return loss.lost[0].removeprefix(f"{loss.path}/")
    if loss.kind == "replaced":
        return f"{len(loss.lost):,} of {loss.previous:,} files replaced"
    unit = "files" if past.rule == "wipe" else "bytes" if loss.kind == "bytes" else "lines"
    return f"{loss.previous:,} to {loss.current:,} {unit}{', moved out' * (loss.kind == 'moved')}"


def _loss_row(past: PastLoss) -> list[str]:
    level = "error" if past.loss.is_error else "warning"
    return [*_commit_cells(past.commit), level, past.rule, past.loss.path, loss_in_brief(past), _OUTCOMES[past.outcome]]
