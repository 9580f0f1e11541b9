"""What the hook tells the agent at the start and after a read. An agent wants facts here, not orders."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from memlint.checks.freshness.ages import Age, age
from memlint.commands.hook.places import Places, members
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


def freshness_notes(files: Sequence[Path], places: Places) -> Iterator[str]:
    for session, paths in places.holding(files, with_history=True):
        if memories := sorted(members(session).intersection(paths)):
            yield from _freshness(session.about(memories))


def _freshness(session: Session) -> Iterator[str]:
    rules = [setting for setting in run.active_settings(session) if setting.rule.tell_agent]
    findings = [found for found in Execution(session, rules).run().results if found.level != "note"]
    for memory in session.memories(session.target.selected):
        how_old = None if memory.store.holds_instructions else _age_in_words(session.value(age, memory), session)
        own = [finding for finding in findings if finding.path == memory.path]
        if how_old:
            yield f"memlint: the memory {memory.path} {how_old}. {_CAUTION}"
        elif own:
            yield f"memlint: parts of {memory.path} may no longer hold."
        yield from listed([f"{f'line {f.line}: ' if f.line else ''}{f.rule}: {f.fact}" for f in own])


def _age_in_words(dates: Age, session: Session) -> str | None:
    """None for a fresh memory."""
    signs = [(moment, what) for what, moment in (("changed", dates.modified), ("verified", dates.verified)) if moment]
    if not signs:
        return "is of unknown age, as this clone is shallow"
    moment, what = max(signs)
    if session.now - moment < _FRESH:
        return None
    return f"was last {what} {plural((session.now.date() - moment.date()).days, 'day')} ago, on {moment.date()}"


def opening_note(places: Places) -> Iterator[str]:
    project, now = places.call.project, places.call.now
    asked_at, asked_before = project.remembered("asked")
    may_ask = not 0 <= now - asked_at < _ASKING_PAUSE.total_seconds()
    losses: list[Result] = []
    ways_back: list[str] = []
    faded: list[tuple[str, Result]] = []
    for place in filter(Path.is_dir, places.folders()):
        session = places.session(place, with_history=True)
        guards = [rule.name for rule in session.plugins.rules if rule.loss]
        findings = run.check(session, only=[*guards, _FADED] if may_ask else guards).findings
        if lost := [finding for finding in findings if finding.is_loss and finding.level != "note"]:
            losses += lost
            ways_back.append(Remedies(session).pasteable("`memlint restore`"))
        folder = "" if str(session.target.root) == project.root else f"{session.target.root}/"
        faded += [(folder + finding.path, finding) for finding in findings if not finding.is_loss]
    # Those named last time go to the back, so that an unanswered question does not hide the others.
    faded = sorted(faded, key=lambda item: (item[0] in asked_before, item[1].data["salience"]))[:_MOST_FADED]
    if faded:
        with suppress(OSError):
            project.remember("asked", now, [path for path, _ in faded])
    yield from (*_of_losses(losses, ways_back), *_of_faded(faded))


def _of_losses(losses: Sequence[Result], ways_back: Sequence[str]) -> Iterator[str]:
    if losses:
        yield "memlint: memories have been lost, and nobody has restored them or accepted the loss."
        yield from listed([f"{loss.path}: {loss.fact}" for loss in losses])
        yield f"{' with '.join(ways_back)} brings them back. Only the user can say that the loss was intended."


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
