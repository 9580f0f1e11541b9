"""Evidence that an old memory still holds: its claims do, and the project has kept its shape."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial
from typing import Any

from memlint.checks.claims.changed_code import changed_files
from memlint.checks.claims.cited_paths import paths_in_any_form
from memlint.checks.claims.claim import Broken, ClaimKind, readings
from memlint.checks.claims.code_search import code_search
from memlint.checks.claims.codebase import codebase_of
from memlint.checks.claims.commands import CommandClaims, commands_in
from memlint.checks.claims.dependencies import DependencyClaims
from memlint.checks.claims.libraries import by_spoken_name, library_mentions
from memlint.checks.claims.literals import LiteralClaims
from memlint.checks.claims.manifests.declared import manifests_of
from memlint.checks.claims.mentions import symbol_mentions
from memlint.checks.claims.paths import PathClaims
from memlint.checks.claims.sources import is_source
from memlint.checks.claims.symbols import SymbolClaims
from memlint.checks.claims.versions import Versions
from memlint.engine.fixtures import fixture
from memlint.engine.session import Session, per_session
from memlint.memory.memory import Memory
from memlint.model import Skip
from memlint.patterns import regex

_FEWEST_CLAIMS = 3
_MOST_TURNOVER = 0.25
_CHANGED_FILES, _CHANGED_LINES = 2, 50
# A memory on one topic does not claim to be whole, and a plan is overtaken by what is built.
_SURVEY = regex(
    r"(?i)overview|structure|stack|tech|architect|context|summary|codebase|system|component|module|feature|index|layout"
    r"|status|state|progress|current|plan|roadmap|todo|task|backlog|next|remaining|tracking|phase|wave|sprint"
    r"|^(?:project|memory|readme|notes)\.md"
)
_SHELL_FENCE = regex(r"(?:```|~~~)(?:bash|sh|shell|zsh|fish|console|powershell|pwsh|cmd|bat)\b")
_LISTED_COMMAND = regex(r"(?:[-*|]|\d++\.)[^`]{0,40}`[a-z.][\w./-]*+ [^`]++`")


@per_session
def _turnover(session: Session) -> tuple[Sequence[float], int]:
    """When each source file came or, if it is gone, went; and how many there are now."""
    code = codebase_of(session)
    came = [changes[-1].commit for path in code.tree.ids if is_source(path) and (changes := code.changes(path))]
    went = [code.changes(path)[0].commit for path in code.gone if is_source(path)]
    return sorted(commit.timestamp if commit.id else math.inf for commit in (*came, *went)), len(came)


def _has_kept_its_shape(session: Session, since: datetime) -> bool:
    """A description goes out of date by what it leaves out, which no claim shows."""
    moments, present = _turnover(session)
    return len(moments) - bisect_right(moments, since.timestamp()) < _MOST_TURNOVER * present


def _is_mostly_commands(memory: Memory) -> bool:
    if "`" not in memory.body:
        return False
    commands, others, is_shell = 0, 0, False
    for line in map(str.strip, memory.lines[memory.body_line - 1 :]):
        if line.startswith(("```", "~~~")):
            is_shell = bool(_SHELL_FENCE.match(line))
        elif line and not line.startswith("#"):
            is_command = is_shell or bool(_LISTED_COMMAND.match(line))
            commands, others = commands + is_command, others + (not is_command)
    return commands > others


@per_session
def _libraries(session: Session) -> dict[str, str]:
    return by_spoken_name(name for category, name in manifests_of(session).present if category == "dependency")


@per_session
def _versions(session: Session) -> Versions:
    return Versions(manifests_of(session))


def _true_claims(memory: Memory, session: Session) -> set[str]:
    declared, libraries = manifests_of(session).present, _libraries(session)
    names = {command.name for _, command in commands_in(memory) if (command.category, command.name) in declared}
    names.update(name for _, name in (library_mentions(memory, libraries) if libraries else ()))
    return names.union(found.present[0] for _, found in paths_in_any_form(memory, session) if found.present)


def _live_symbols(memory: Memory, session: Session) -> set[str]:
    search = code_search(session)
    search.lost_names(memory)  # fills `homes`
    return {names[0] for _, names in symbol_mentions(memory) if names[0].encode() in search.homes}


def _is_in_doubt(memory: Memory, session: Session, kinds: Sequence[type[ClaimKind[Any]]]) -> bool:
    if any(not dead.doubt for kind in kinds for dead in kind.dead(memory, session)):
        return True
    versions, reading = _versions(session), readings(session)(memory)
    tested = (versions.test(reading, *claim) for claim in versions.stated_in(memory))
    if any(isinstance(found, Broken) and not found.doubt for found in tested):
        return True
    return bool(changed_files(memory, session)(_CHANGED_FILES, _CHANGED_LINES))


def _count(memory: Memory, session: Session, since: datetime) -> int:
    may_have_enough = max(memory.body.count("`") // 2, memory.body.count("/")) >= _FEWEST_CLAIMS
    if codebase_of(session).blind_spot or not (may_have_enough or _libraries(session)):
        return 0
    kinds: list[type[ClaimKind[Any]]] = [PathClaims, CommandClaims, DependencyClaims]
    if _is_mostly_commands(memory):
        count = len(_true_claims(memory, session))
    elif not _SURVEY.search(memory.path.rpartition("/")[2]) or _has_kept_its_shape(session, since):
        count = len(_true_claims(memory, session) | _live_symbols(memory, session))
        kinds += [SymbolClaims, LiteralClaims]
    else:
        return 0
    return count if count >= _FEWEST_CLAIMS and not _is_in_doubt(memory, session, kinds) else 0


def _vouching_claims(memory: Memory, session: Session, since: datetime) -> int:
    if memory.path not in memory.store.rewritten:  # such a file tells of the work in hand
        with suppress(Skip):
            # The base goes by the checked code too, so that a change to the code never makes `stale` new.
            return _count(session.as_checked(memory), session.checked, since)
    return 0


@fixture(slow=True)
def vouching_claims(memory: Memory, _session: Session) -> Callable[[datetime], int]:
    """Call it with when the memory was written. It gives how many claims vouch for it, or 0 if that is no evidence."""
    return partial(_vouching_claims, memory, _session)
