"""When a conversation starts: any open loss, and memories that have faded."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from memlint.commands.hook.call import Call
from memlint.commands.hook.places import MemoryPlaces
from memlint.commands.hook.read_ahead import start_reading_ahead
from memlint.commands.hook.reads import FADED
from memlint.commands.hook.sessions import with_history
from memlint.commands.hook.wording import listed
from memlint.engine import run
from memlint.engine.remedies import Remedies
from memlint.engine.report import Result
from memlint.engine.session import Session
from memlint.text import shell_word

_ASKING_PAUSE = 7 * 86_400
_MOST_FADED = 3


def opening_note(places: MemoryPlaces) -> Iterator[str]:
    """The most pressing comes first, as it is told even if the rest runs out of time."""
    sessions = list(map(with_history, places.sessions()))
    start_reading_ahead(places.sessions(), places.call)
    for session in sessions:
        yield from _of_losses(session)
    yield from _of_faded(_faded_to_ask_about(sessions, places.call))


def _of_losses(session: Session) -> Iterator[str]:
    findings = run.check(session, only=[rule.name for rule in session.plugins.rules if rule.loss]).findings
    if losses := [finding for finding in findings if finding.level != "note"]:
        yield "memlint: memories have been lost, and nobody has restored them or accepted the loss."
        yield from listed([f"{loss.path}: {loss.fact}" for loss in losses])
        restore = Remedies(session).pasteable("`memlint restore`")
        yield f"{restore} brings them back. Only the user can say that the loss was intended."


def _faded_to_ask_about(sessions: Sequence[Session], call: Call) -> list[tuple[str, Result]]:
    asked_at, asked_before = call.project.remembered("asked")
    if 0 <= call.now - asked_at < _ASKING_PAUSE:
        return []
    faded: list[tuple[str, Result]] = []
    for session in sessions:
        folder = "" if str(session.target.root) == call.project.root else f"{session.target.root}/"
        faded += [(folder + finding.path, finding) for finding in run.check(session, only=[FADED]).findings]
    # Those named last time go to the back, so that an unanswered question does not hide the others.
    faded = sorted(faded, key=lambda item: (item[0] in asked_before, item[1].data["salience"]))[:_MOST_FADED]
    if faded:
        with suppress(OSError):
            call.project.remember("asked", call.now, [path for path, _ in faded])
    return faded


def _of_faded(faded: Sequence[tuple[str, Result]]) -> Iterator[str]:
    if faded:
        yield "memlint: these memories have faded from use, and the user may know whether they are still true."
        yield from listed([f"{shell_word(path)}: {finding.fact}" for path, finding in faded])
        yield "`memlint verify PATH` records that one still holds, and `memlint archive PATH` retires it."
