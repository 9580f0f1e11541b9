"""What the hook tells the agent at the start and after a read. An agent wants facts here, not orders."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from memlint.checks.freshness.ages import Age, age
from memlint.commands.hook import note_cache
from memlint.commands.hook.places import MemoryPlaces, members, with_history
from memlint.engine import run
from memlint.engine.execution import Execution
from memlint.engine.remedies import Remedies
from memlint.engine.report import Result
from memlint.engine.session import Session
from memlint.text import plural, shell_word

_FRESH = timedelta(days=2)
_ASKING_PAUSE = timedelta(days=7)
_MOST_FADED, _MOST_FINDINGS = 3, 8
_FADED = "low-salience"
_CAUTION = "It is a point-in-time record, so its claims about code need verifying before they are relied on."


def freshness_notes(files: Sequence[Path], places: MemoryPlaces) -> Iterator[str]:
    for disk, paths in places.holding(files):
        session: Session | None = None
        for path in paths:
            key = note_cache.key_of(disk, path)
            lines = note_cache.cached(disk, key) if key else None
            if lines is not None:
                yield from lines
            elif path in members(disk):
                session = session or with_history(disk).about(paths)
                yield from _freshness(session, path, key)


def _freshness(session: Session, path: str, key: str | None) -> Iterator[str]:
    """The age comes first, as it is told even if the rules run out of time."""
    if (memory := session.memory(path)) is None:
        return
    how_old = None if memory.store.holds_instructions else _age_in_words(session.value(age, memory), session)
    opening = [f"memlint: the memory {path} {how_old}. {_CAUTION}"] if how_old else []
    yield from opening
    rules = [setting for setting in run.active_settings(session) if setting.rule.tell_agent]
    outcome = Execution(session, rules, lambda subject, _: subject == path or subject not in session.store_of).run()
    own = [finding for finding in outcome.results if finding.path == path and finding.level != "note"]
    rest = [f"memlint: parts of {path} may no longer hold."] if own and not opening else []
    rest += listed([f"{f'line {f.line}: ' if f.line else ''}{f.rule}: {f.fact}" for f in own])
    yield from rest
    # This very read revives a memory that had faded.
    if key and not (outcome.crashes or outcome.refusal or any(finding.rule == _FADED for finding in own)):
        note_cache.keep(session, key, [*opening, *rest])


def _age_in_words(dates: Age, session: Session) -> str | None:
    """None for a fresh memory."""
    signs = [(moment, what) for what, moment in (("changed", dates.modified), ("verified", dates.verified)) if moment]
    if not signs:
        return "is of unknown age, as this clone is shallow"
    moment, what = max(signs)
    if session.now - moment < _FRESH:
        return None
    return f"was last {what} {plural((session.now.date() - moment.date()).days, 'day')} ago, on {moment.date()}"


def opening_note(places: MemoryPlaces) -> Iterator[str]:
    """Losses come first, as they are told even if reading the usage logs runs out of time."""
    sessions = [with_history(places.session(place)) for place in filter(Path.is_dir, places.folders())]
    for session in sessions:
        yield from _of_losses(session)
    yield from _of_faded(_faded_to_ask_about(sessions, places))


def _of_losses(session: Session) -> Iterator[str]:
    findings = run.check(session, only=[rule.name for rule in session.plugins.rules if rule.loss]).findings
    if losses := [finding for finding in findings if finding.level != "note"]:
        yield "memlint: memories have been lost, and nobody has restored them or accepted the loss."
        yield from listed([f"{loss.path}: {loss.fact}" for loss in losses])
        restore = Remedies(session).pasteable("`memlint restore`")
        yield f"{restore} brings them back. Only the user can say that the loss was intended."


def _faded_to_ask_about(sessions: Sequence[Session], places: MemoryPlaces) -> list[tuple[str, Result]]:
    project, now = places.call.project, places.call.now
    asked_at, asked_before = project.remembered("asked")
    if 0 <= now - asked_at < _ASKING_PAUSE.total_seconds():
        return []
    faded: list[tuple[str, Result]] = []
    for session in sessions:
        folder = "" if str(session.target.root) == project.root else f"{session.target.root}/"
        faded += [(folder + finding.path, finding) for finding in run.check(session, only=[_FADED]).findings]
    # Those named last time go to the back, so that an unanswered question does not hide the others.
    faded = sorted(faded, key=lambda item: (item[0] in asked_before, item[1].data["salience"]))[:_MOST_FADED]
    if faded:
        with suppress(OSError):
            project.remember("asked", now, [path for path, _ in faded])
    return faded


def _of_faded(faded: Sequence[tuple[str, Result]]) -> Iterator[str]:
    if faded:
        yield "memlint: these memories have faded from use, and the user may know whether they are still true."
        yield from listed([f"{shell_word(path)}: {finding.fact}" for path, finding in faded])
        yield "`memlint verify PATH` records that one still holds, and `memlint archive PATH` retires it."


def listed(items: Sequence[str]) -> Iterator[str]:
    yield from (f"- {item}" for item in items[:_MOST_FINDINGS])
    if len(items) > _MOST_FINDINGS:
        yield f"- and {len(items) - _MOST_FINDINGS:,} more, which `memlint check` lists"


def shown(session: Session, path: str) -> str:
    """As the agent would type it."""
    file = session.target.root / path
    return str(file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file)
