"""What every kind of claim shares: how one is found and tested, and the judgement of doubt."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from operator import attrgetter
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from memlint.checks.claims.authorship import Authorship, authorship_of
from memlint.checks.claims.codebase import Codebase, codebase_of, holds_code
from memlint.checks.claims.mentions import Mention
from memlint.checks.claims.wording import A_PLAN, Wording
from memlint.engine.change import Change
from memlint.engine.execution import BLOCK
from memlint.engine.session import Session, per_session
from memlint.git.log import Commit
from memlint.memory.memory import Memory
from memlint.model import Fix, Skip

A_RECORD_OF_THE_PAST = "a journal or an inactive memory records the past"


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
    """The commit that made it false; None while that change is uncommitted, or if it was never true."""
    renamed_to: str | None = None
    doubt: str | None = None
    """Why the memory may be right all the same."""
    fix: Fix | None = None
    column: int | None = None
    end_column: int | None = None
    """As on a finding."""
    now: str | None = None
    """What holds today, where there is such a value."""
    subject: str | None = None
    """That of the commit."""
    successors: Sequence[str] = ()
    """What the line should probably name, the likeliest first."""
    unsafe_fix: Fix | None = None
    is_uncommitted: bool = False
    """The change that made it false is not yet committed."""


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
    """The claim is false today. Whether the line still makes it is judged afterwards."""

    target: str
    fate: str
    commit: Commit | None
    """The one that made it false. None if it was never true."""
    renamed_to: str | None = None
    doubt: str | None = None
    """Why the words may mean something else."""
    fix: Fix | None = None
    now: str | None = None
    successors: Sequence[str] = ()
    held: bool | None = None
    """Whether it was true when the line was written. By default, whether the line is older than the commit."""
    has_twin: bool = False
    """Something is there under nearly this name, so the line is a slip even if it was never true."""
    unsafe_fix: Fix | None = None


class Reading:
    """A memory, with its wording and the past of its lines."""

    def __init__(self, memory: Memory, session: Session, code: Codebase) -> None:
        self.memory, self.wording = memory, Wording(memory)
        self._session, self._code = session, code

    @cached_property
    def authorship(self) -> Authorship:
        return authorship_of(self.memory, self._session, self._code)

    def is_added(self, mention: Mention) -> bool:
        """Whether the change under check brings this citation in."""
        if self._session.at_base is None:
            return False
        before = self._session.previous(self.memory)
        return before is None or mention.text not in before.text


Detail = TypeVar("Detail")


class ClaimKind(ABC, Generic[Detail]):
    """One kind of claim, on one session's tree. `Detail` is what `find` tells `test` beside the words."""

    precedence: ClassVar[int] = 50
    """Where two kinds find fault with the same words, the lower number reports it."""
    claims_presence: ClassVar[bool] = True
    """A line which says that the thing is gone makes no such claim. False for a claim that something is missing."""

    def __init__(self, session: Session) -> None:
        self.session, self.code = session, codebase_of(session)
        self._suspects = lru_cache(BLOCK)(self._present_suspects)  # later kinds ask for them too

    @abstractmethod
    def find(self, memory: Memory) -> Iterable[tuple[Mention, Detail]]:
        """Every claim of this kind."""

    def suspects(self, memory: Memory) -> Iterable[tuple[Mention, Detail]]:
        """The same, less any that surely hold, where that saves time."""
        return self.find(memory)

    @abstractmethod
    def test(self, reading: Reading, mention: Mention, detail: Detail) -> Unbroken | Broken: ...

    def doubt(self, reading: Reading, mention: Mention) -> str | None:
        """Why the line may not speak of today's code."""
        return reading.wording.doubt(mention)

    @staticmethod
    @abstractmethod
    def affected_by(session: Session, change: Change) -> Iterable[str]:
        """The memories in which a change to the code may break a claim. This must not need the history."""

    @classmethod
    def reach(cls, session: Session) -> Iterable[str]:
        base, change = session.at_base, session.change
        if base is None or change is None or session.target.code:
            return ()
        if not holds_code(base, base.tree.ids):
            return session.store_of
        # A finding also comes to light when one that stood in for it goes.
        return {path for kind in (*cls._preceding(), cls) for path in _affected(session)(kind)}

    @classmethod
    def dead(cls, memory: Memory, session: Session) -> Sequence[DeadCitation]:
        """The value of the kind's fixture."""
        own = _kinds(session)(cls)
        if not (claims := own._suspects(memory)):
            return ()
        verdicts = own._verdicts(memory, claims)
        dead = [verdict.dead for verdict in verdicts if verdict.dead]
        if not dead and (blind_spot := next((v.blind_spot for v in verdicts if v.blind_spot), None)):
            raise Skip(blind_spot)
        for kind in map(_kinds(session), cls._preceding() if dead else ()):
            lines = {citation.line for citation in dead}
            beside = [claim for claim in kind._suspects(memory) if claim[0].line in lines]
            reported = [verdict.dead for verdict in kind._verdicts(memory, beside) if verdict.dead]
            dead = [citation for citation in dead if not any(_is_one_fault(citation, other) for other in reported)]
        return dead

    @classmethod
    @cache
    def _preceding(cls) -> list[type[ClaimKind[Any]]]:
        return _all_kinds()[: _all_kinds().index(cls)]

    def _present_suspects(self, memory: Memory) -> Sequence[tuple[Mention, Detail]]:
        return () if records_the_past(memory) else tuple(self.suspects(memory))

    def _verdicts(self, memory: Memory, claims: Iterable[tuple[Mention, Detail]]) -> list[Verdict]:
        # The header of an instruction file says when to load it, which is for `not-loaded` to judge.
        first_line = memory.body_line if memory.store.holds_instructions else 1
        reading = readings(self.session)
        verdicts = [self._judged(reading(memory), *claim) for claim in claims if claim[0].line >= first_line]
        return _without_repeats(memory, verdicts)

    def _judged(self, reading: Reading, mention: Mention, detail: Detail) -> Verdict:
        """Most mentions of what is gone rightly tell of the past, so being false today is not enough."""
        cited, line, column = mention
        found = self.test(reading, mention, detail)
        if isinstance(found, Unbroken):
            return Verdict(cited, line, found.reason, None, found.blind_spot)
        never_held = _why_it_never_held(reading, mention, found)
        if self.claims_presence and reading.wording.says_gone(mention, is_written_since=never_held is not None):
            return Verdict(cited, line, f"{found.fate}, and the line says so")
        doubt = found.doubt or self.doubt(reading, mention)
        if doubt == A_PLAN and found.renamed_to:
            doubt = None  # whoever takes the plan up needs the new name
        if never_held and (doubt or not _misleads_all_the_same(reading, mention, found)):
            doubt = never_held
        dead = DeadCitation(
            cited,
            line,
            found.target,
            found.fate,
            commit=(found.commit and found.commit.id) or None,
            renamed_to=found.renamed_to,
            doubt=doubt,
            fix=None if doubt else found.fix,
            column=column + 1,
            end_column=mention.end + 1,
            now=found.now or found.renamed_to,
            subject=(found.commit and found.commit.subject) or None,
            successors=found.successors or ([found.renamed_to] if found.renamed_to else []),
            unsafe_fix=None if doubt else found.unsafe_fix,
            is_uncommitted=found.commit is not None and not found.commit.id,
        )
        return Verdict(cited, line, found.fate, dead)


def _all_kinds() -> list[type[ClaimKind[Any]]]:
    return sorted(ClaimKind.__subclasses__(), key=attrgetter("precedence", "__name__"))


@per_session
def _kinds(session: Session) -> Callable[[type[ClaimKind[Any]]], ClaimKind[Any]]:
    return cache(lambda kind: kind(session))


@per_session
def _affected(session: Session) -> Callable[[type[ClaimKind[Any]]], set[str]]:
    return cache(lambda kind: set(kind.affected_by(session, session.change)))


@per_session
def readings(session: Session) -> Callable[[Memory], Reading]:
    """The kinds share one reading of a memory."""
    return lru_cache(BLOCK)(lambda memory: Reading(memory, session, codebase_of(session)))


def within_reach(session: Session) -> Iterable[str]:
    """The memories in which the change may break a claim of any kind."""
    return _all_kinds()[-1].reach(session)


def all_verdicts(memory: Memory, session: Session) -> list[Verdict]:
    """On every claim of every kind, true or not."""
    kinds = list(map(_kinds(session), _all_kinds()))
    if records_the_past(memory):
        raise Skip(A_RECORD_OF_THE_PAST)
    verdicts: list[Verdict] = []
    for kind in kinds:
        reported = [verdict.dead for verdict in verdicts if verdict.dead]
        for verdict in kind._verdicts(memory, kind.find(memory)):
            if not (verdict.dead and any(_is_one_fault(verdict.dead, other) for other in reported)):
                verdicts.append(verdict)
    # Several kinds may pass the same words, or pass what another finds dead. Once is enough.
    shown = [verdict for verdict in verdicts if verdict.dead]
    seen = {(verdict.line, verdict.cited.removesuffix("()")) for verdict in shown}
    for verdict in verdicts:
        if (words := (verdict.line, verdict.cited.removesuffix("()"))) not in seen:
            seen.add(words)
            shown.append(verdict)
    return sorted(shown, key=attrgetter("line"))


def about_the_present(session: Session, paths: Iterable[str]) -> list[Memory]:
    """The memories among these that speak of the present."""
    return [memory for memory in session.memories(paths) if not records_the_past(memory)]


def records_the_past(memory: Memory) -> bool:
    return memory.is_journal or memory.is_inactive


def _why_it_never_held(reading: Reading, mention: Mention, found: Broken) -> str | None:
    """None for a claim that was true when its line was written."""
    if found.held:
        return None
    if found.commit is None:
        return found.doubt or "it may be an example or a plan"
    written_since = reading.authorship.written_since(mention, found.commit)
    if written_since or found.held is None:
        return written_since
    return "it was no different when the line was written"


def _misleads_all_the_same(reading: Reading, mention: Mention, found: Broken) -> bool:
    """An author who names what is not there often knows it, but not in these cases."""
    if found.has_twin or reading.wording.tells_to_use(mention):
        return True
    if found.commit is None:
        return reading.is_added(mention)
    # Whoever removes a thing and writes of it in one change is recording the removal.
    return reading.authorship.line_written(mention) is not found.commit and reading.wording.lists(mention)


def _is_one_fault(first: DeadCitation, second: DeadCitation) -> bool:
    """They share words, or name one thing on one line."""
    overlap = (first.column or 0) < (second.end_column or 0) and (second.column or 0) < (first.end_column or 0)
    return first.line == second.line and (overlap or first.target == second.target)


def _without_repeats(memory: Memory, verdicts: Sequence[Verdict]) -> list[Verdict]:
    """`[a.py](src/a.py)` names one file twice, and is one finding with one fix."""
    kept: list[Verdict] = []
    for verdict in verdicts:
        first, second, line = kept[-1].dead if kept else None, verdict.dead, memory.lines[verdict.line - 1]
        if not (first and second and _is_repeat(first, second, line)):
            kept.append(verdict)
        elif first.fix and second.fix:
            kept[-1] = kept[-1]._replace(dead=replace(first, fix=_joined(first.fix, second.fix, line)))
        elif first.unsafe_fix and second.unsafe_fix:
            joined = _joined(first.unsafe_fix, second.unsafe_fix, line)
            kept[-1] = kept[-1]._replace(dead=replace(first, unsafe_fix=joined))
    return kept


def _is_repeat(first: DeadCitation, second: DeadCitation, line: str) -> bool:
    is_alike = (first.line, first.target, first.doubt) == (second.line, second.target, second.doubt)
    return is_alike and (first.cited == second.cited or f"]({second.cited}" in line)


def _joined(first: Fix, second: Fix, line: str) -> Fix:
    """Two fixes on one line, as one."""
    between = line[(first.column or 0) + len(first.old) : second.column]
    return replace(first, old=f"{first.old}{between}{second.old}", new=f"{first.new}{between}{second.new}")
