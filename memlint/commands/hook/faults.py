"""The findings that one call brought, from just the rules that it can have tripped."""

from __future__ import annotations

from collections.abc import Iterator

from memlint.checks.freshness.ages import age
from memlint.checks.integrity.duplicates import enclosed, may_have_copies, twins
from memlint.checks.links.orphans import orphans
from memlint.checks.recall.recall import recall
from memlint.commands.hook.sessions import Files, audible_settings, new_findings
from memlint.engine.fixtures import is_builtin
from memlint.engine.narrowing import Narrowing
from memlint.engine.report import Result
from memlint.engine.session import Session
from memlint.engine.settings import Setting
from memlint.memory.memory import Memory

_FEW_MEMORIES = 4


def faults(session: Session, before: Files) -> list[Result]:
    """What needs no history. The rules about a whole project are slow, and only instruction files bear on them."""
    instructs = any(session.store_of[path].holds_instructions for path in before if path in session.store_of)
    fixtures, untouched = session.plugins.fixtures, set(_untouched_evidence(session, before))
    settings = [
        setting
        for setting in _settings(session)
        if not setting.rule.tell_agent and (instructs or fixtures.scope(setting.rule.function) != "run")
        if not (is_builtin(setting.rule.function) and untouched & fixtures.all_needed_by(setting.rule.function))
    ]
    found = new_findings(session, settings, Narrowing(session, session.at_base or session, before.keys()))
    # An agent lists a new memory in the index with its next call.
    return [f for f in found if not (f.rule == "orphan" and f.path in before and before[f.path] is None)]


def _untouched_evidence(session: Session, before: Files) -> Iterator[object]:
    """The fixtures that go through a whole store, where the change can have put nothing new in them."""
    base = session.at_base or session
    memories = session.memories(before)
    if len(memories) < len(before) or len(before) > _FEW_MEMORIES:
        return
    if not any(may_have_copies(session, memory, base.document(memory.path).body) for memory in memories):
        yield from (twins, enclosed)
    # Lines that are added lead away from no memory, but a new index leaves out all that it does not list.
    if all(_keeps_every_line(base.document(m.path).text, m) for m in memories):
        yield orphans


def _keeps_every_line(earlier: str, memory: Memory) -> bool:
    return set(earlier.split("\n")) <= {"", *memory.lines} if earlier.strip() else not memory.is_index


def false_claims(session: Session) -> list[Result]:
    return new_findings(session, [setting for setting in _settings(session) if setting.rule.tell_agent])


def adds_a_citation(old: bytes | None, new: bytes | None) -> bool:
    """Code or a path, on a new line. Plain prose is not worth a search of the history."""
    added = set((new or b"").splitlines()).difference((old or b"").splitlines())
    return any(b"`" in line or b"/" in line for line in added)


def _settings(session: Session) -> list[Setting]:
    """No write makes a memory older or less used, so the rules on age and use are left out."""
    needs, settings = session.plugins.fixtures.all_needed_by, audible_settings(session)
    return [s for s in settings if not s.rule.loss and needs(s.rule.function).isdisjoint((age, recall))]
