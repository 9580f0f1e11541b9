"""What every kind of claim shares: how one is found and tested, and the judgement of doubt."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from operator import attrgetter
from typing import Any, Generic, NamedTuple, TypeVar

from memlint.checks.claims.authorship import Authorship, authorship_of
from memlint.checks.claims.codebase import Codebase, codebase_of, holds_code
from memlint.checks.claims.mentions import Mention
from memlint.checks.claims.wording import Wording
from memlint.engine.change import Change
from memlint.engine.session import Session, per_session
from memlint.git.log import Commit
from memlint.memory.memory import Memory
from memlint.model import Fix, Skip


@dataclass(frozen=True)
class DeadCitation:
    """Something that a memory names, and that git shows to be no longer so."""

    cited: str
    """As written."""
    line: int
    target: str
    """The path from the root, or the symbol's own name."""
    fate: str
    """What happened to it and when, in words."""
    commit: str | None
    """The commit that removed it; None while that change is uncommitted."""
    renamed_to: str | None = None
    doubt: str | None = None
    """Why the memory may be right all the same."""
    fix: Fix | None = None
    column: int | None = None
    end_column: int | None = None
    """As on a finding."""


class Verdict(NamedTuple):
    """On any citation, dead or not."""

    cited: str
    line: int
    reason: str
    dead: DeadCitation | None = None
    blind_spot: str | None = None
    """What kept it from being judged."""


class Unbroken(NamedTuple):
    """The tree bears the claim out, or cannot tell."""

    reason: str
    blind_spot: str | None = None


class Broken(NamedTuple):
    """A commit made the claim false. Whether the line still claims it is judged afterwards."""

    target: str
    fate: str
    commit: Commit
    renamed_to: str | None = None
    doubt: str | None = None
    """Why the words may mean something else."""
    fix: Fix | None = None


class Reading:
    """A memory, with its wording and the past of its lines."""

    def __init__(self, memory: Memory, session: Session, code: Codebase) -> None:
        self.memory, self.wording = memory, Wording(memory)
        self._session, self._code = session, code

    @cached_property
    def authorship(self) -> Authorship:
        return authorship_of(self.memory, self._session, self._code)


Detail = TypeVar("Detail")


class ClaimKind(ABC, Generic[Detail]):
    """One kind of claim, on one session's tree. `Detail` is what `find` tells `test` beside the words."""

    def __init__(self, session: Session) -> None:
        self.session, self.code = session, codebase_of(session)

    @abstractmethod
    def find(self, memory: Memory) -> Iterable[tuple[Mention, Detail]]:
        """Every claim of this kind."""

    def suspects(self, memory: Memory) -> Iterable[tuple[Mention, Detail]]:
        """The same, less any that surely hold, where that saves time."""
        return self.find(memory)

    @abstractmethod
    def test(self, reading: Reading, mention: Mention, detail: Detail) -> Unbroken | Broken: ...

    @staticmethod
    @abstractmethod
    def affected_by(session: Session, change: Change) -> Iterable[str]:
        """The memories in which a change to the code may break a claim. This must not need the history."""

    @classmethod
    def reach(cls, session: Session) -> Iterable[str]:
        base, change = session.at_base, session.change
        if base is None or change is None or session.target.code:
            return ()
        return cls.affected_by(session, change) if holds_code(base, base.tree.ids) else session.store_of

    @classmethod
    def dead(cls, memory: Memory, session: Session) -> Sequence[DeadCitation]:
        """The value of the kind's fixture."""
        kind = _kinds(session)(cls)
        verdicts = () if _records_the_past(memory) else kind._verdicts(memory, kind.suspects(memory))
        dead = [verdict.dead for verdict in verdicts if verdict.dead]
        if not dead and (blind_spot := next((v.blind_spot for v in verdicts if v.blind_spot), None)):
            raise Skip(blind_spot)
        return dead

    def _verdicts(self, memory: Memory, claims: Iterable[tuple[Mention, Detail]]) -> list[Verdict]:
        reading = Reading(memory, self.session, self.code)
        verdicts = [_judged(reading, mention, self.test(reading, mention, detail)) for mention, detail in claims]
        return _without_repeats(memory, verdicts)


@per_session
def _kinds(session: Session) -> Callable[[type[ClaimKind[Any]]], ClaimKind[Any]]:
    return cache(lambda kind: kind(session))


def all_verdicts(memory: Memory, session: Session) -> list[Verdict]:
    """On every claim of every kind, true or not."""
    kinds = list(map(_kinds(session), ClaimKind.__subclasses__()))
    if _records_the_past(memory):
        raise Skip("a journal or an inactive memory records the past")
    return sorted((v for kind in kinds for v in kind._verdicts(memory, kind.find(memory))), key=attrgetter("line"))


def about_the_present(session: Session, paths: Iterable[str]) -> list[Memory]:
    """The memories among these that speak of the present."""
    return [memory for memory in session.memories(paths) if not _records_the_past(memory)]


def _records_the_past(memory: Memory) -> bool:
    return memory.is_journal or memory.is_inactive


def _judged(reading: Reading, mention: Mention, tested: Unbroken | Broken) -> Verdict:
    """Most mentions of what is gone rightly tell of the past, so being false today is not enough."""
    cited, line, column = mention
    if isinstance(tested, Unbroken):
        return Verdict(cited, line, tested.reason, None, tested.blind_spot)
    target, fate, commit, renamed_to, doubt, fix = tested
    written_since = reading.authorship.written_since(mention, commit)
    if reading.wording.says_gone(mention, is_written_since=written_since is not None):
        return Verdict(cited, line, f"{fate}, and the line says so")
    doubt = written_since or doubt or reading.wording.doubt(mention)
    fix = None if doubt else fix
    dead = DeadCitation(
        cited, line, target, fate, commit.id or None, renamed_to, doubt, fix, column + 1, mention.end + 1
    )
    return Verdict(cited, line, fate, dead)


def _without_repeats(memory: Memory, verdicts: Sequence[Verdict]) -> list[Verdict]:
    """`[a.py](src/a.py)` names one file twice, and is one finding with one fix."""
    kept: list[Verdict] = []
    for verdict in verdicts:
        first, second, line = kept[-1].dead if kept else None, verdict.dead, memory.lines[verdict.line - 1]
        if not (first and second and _is_repeat(first, second, line)):
            kept.append(verdict)
        elif first.fix and second.fix:
            kept[-1] = kept[-1]._replace(dead=replace(first, fix=_joined(first.fix, second.fix, line)))
    return kept


def _is_repeat(first: DeadCitation, second: DeadCitation, line: str) -> bool:
    is_alike = (first.line, first.target, first.doubt) == (second.line, second.target, second.doubt)
    return is_alike and (first.cited == second.cited or f"]({second.cited}" in line)


def _joined(first: Fix, second: Fix, line: str) -> Fix:
    """Two fixes on one line, as one."""
    between = line[(first.column or 0) + len(first.old) : second.column]
    return replace(first, old=f"{first.old}{between}{second.old}", new=f"{first.new}{between}{second.new}")
