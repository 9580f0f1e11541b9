"""Which cited names and literals the code still holds, and which it had and lost."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from memlint.checks.claims.authorship import moments_of
from memlint.checks.claims.changed_terms import changed_terms, citing_changed_terms
from memlint.checks.claims.cited_paths import written_paths
from memlint.checks.claims.claim import about_the_present, within_reach
from memlint.checks.claims.code_scan import code_scan
from memlint.checks.claims.codebase import codebase_of
from memlint.checks.claims.comments import without_comments
from memlint.checks.claims.definitions import definition
from memlint.checks.claims.literal_forms import literal_terms, literals_in, owns
from memlint.checks.claims.mentions import marked_names, maybe_marked_names, unmarked_names, without_keys
from memlint.checks.claims.old_versions import OldVersions, Version
from memlint.checks.claims.removed_terms import TermRemoval, TermRemovals
from memlint.checks.claims.sources import (
    is_binary,
    is_data,
    is_source,
    stem,
)
from memlint.checks.claims.terms import Terms
from memlint.engine.narrowing import changed_memories, narrowing_of
from memlint.engine.session import Session, per_session
from memlint.git.log import Commit, FileChange
from memlint.memory.memory import Memory
from memlint.patterns import regex

_LACKING = "this clone lacks old versions of some files, so what left the code may be missed; fetch it in full"
_FEW = 10
_NAME = regex(rb"\w+|[A-Z][a-z]+-[A-Z]\w+")


class Sightings(NamedTuple):
    """For each term, a change that replaced a version which had it."""

    defined: dict[bytes, FileChange]
    owned: dict[bytes, FileChange]


_NO_SIGHTINGS = Sightings({}, {})


class CodeSearch:
    def __init__(self, session: Session) -> None:
        self._session, self._code = session, codebase_of(session)
        self._versions = OldVersions(self._code, self._commits_of_the_change(), session.store_of)
        removals = TermRemovals(self._code, self._versions)
        self._of_definition, self._of_literal = cache(removals.of_definition), cache(removals.of_literal)
        self._waiting: set[bytes] = set()
        self._absent: set[bytes] = set()
        self._shared = Sightings({}, {})
        self._own: dict[str, Sightings] = {}
        self._cited: dict[Memory, tuple[bytes, ...]] = {}
        self._scan = scan = code_scan(session)
        self.homes, self.messages, self.unreadable = scan.homes, scan.messages, scan.unreadable

    @property
    def extent(self) -> str:
        return "git" if self._versions.is_exhaustive else "the old versions searched"

    @property
    def blind_spot(self) -> str | None:
        return self._code.blind_spot or (_LACKING if self._versions.is_lacking else None)

    def lost_names(self, memory: Memory) -> Collection[bytes]:
        """Those of its names whose definition is gone. This searches for all its terms, if that is still to do."""
        return self._sightings(memory).defined.keys()

    def lost_literals(self, memory: Memory) -> Collection[bytes]:
        return self._sightings(memory).owned.keys()

    def holder(self, memory: Memory, term: bytes) -> str | None:
        """A file whose code has one of the memory's literals."""
        if term not in literal_terms(memory.text, spellings=False):
            return None
        self._sightings(memory)
        return self.homes.get(term)

    def removed_definition(self, memory: Memory, name: bytes, session: Session) -> TermRemoval | None:
        since = self._sightings(memory).defined.get(name)
        if since is None:
            return None
        is_a_module = since.new is None and stem(since.path) == name.decode()
        removal = self._of_definition(name, since) or (TermRemoval(since) if is_a_module else None)
        return self._as_seen_by(session, removal, name in changed_terms(self._session).names_lost)

    def removed_literal(self, memory: Memory, term: bytes, session: Session) -> TermRemoval | None:
        since = self._sightings(memory).owned.get(term)
        if since is None or term in self.messages:
            return None
        return self._as_seen_by(session, self._of_literal(term, since), changed_terms(self._session).took_out(term))

    def _as_seen_by(self, session: Session, removal: TermRemoval | None, is_taken_out: bool) -> TermRemoval | None:
        """The base needs no search of its own: what it lacked is what is gone now, less what the change took out."""
        code = codebase_of(session)
        if removal is None or not code.has_seen(removal.change.commit):
            return None
        # A file that git no longer tracks may still be there.
        path = removal.change.path
        is_hidden = code.beyond_sight(path) or (path not in code.tree.ids and code.ignores(path))
        return None if is_hidden or (is_taken_out and session is not self._session) else removal

    def _sightings(self, memory: Memory) -> Sightings:
        """The code is read once for many memories. Those that the change affects are a batch of their own."""
        session = self._session
        if memory.path not in self._own:
            affected = affected_memories(session)
            batch = [path for path in session.selected_paths if (path in affected) == (memory.path in affected)]
            waiting = [path for path in batch if path not in self._own and path != memory.path]
            self._search([*about_the_present(session, waiting), memory])
        return self._own[memory.path]

    def terms_of(self, memories: Iterable[Memory]) -> set[bytes]:
        """What is still to be searched for on their behalf."""
        for memory in memories:
            if memory not in self._cited and memory.path not in self._own:
                literals = literals_in(memory.text)
                names = maybe_marked_names(memory.text) | unmarked_names(without_keys(memory))
                self._cited[memory] = tuple(names.union(literal.text.encode() for literal in literals))
                spellings = (other.encode() for literal in literals for other in literal.spellings)
                self._waiting.update(self._cited[memory], spellings)
        return self._waiting

    def _search(self, memories: Sequence[Memory]) -> None:
        terms, self._waiting = self.terms_of(memories), set()
        likely = [path for memory in memories for path in self._files_cited_by(memory)] if len(memories) <= _FEW else []
        self._scan.run(terms, {}, likely)
        if absent := terms.difference(self.homes, self._absent):
            self._absent |= absent
            self._sight(Terms(absent), self._versions.of_the_change(), self._shared)
            if unexplained := absent - self._shared.defined.keys():
                self._sight(Terms(unexplained), self._versions.sample, self._shared)
        for memory in memories:
            absent = set(self._cited.pop(memory)).difference(self.homes)
            self._own[memory.path] = self._follow_leads(memory, absent) if absent else _NO_SIGHTINGS

    def _follow_leads(self, memory: Memory, absent: set[bytes]) -> Sightings:
        """What is found here counts for this memory alone, which is how it does not matter what else is checked."""
        marked = marked_names(memory) | literal_terms(memory.text, spellings=False)
        absent &= marked | unmarked_names(memory.text)
        found = Sightings(*({term: seen[term] for term in absent & seen.keys()} for seen in self._shared))
        unexplained = absent - found.defined.keys()
        leads = [change for term in sorted(unexplained) for change in self._versions.named_after(term.decode())]
        if not self._versions.is_exhaustive and not (unexplained - found.owned.keys()).isdisjoint(marked):
            leads += self._versions.leads(moments_of(memory, self._session, self._code), self._files_cited_by(memory))
        if leads:
            self._sight(Terms(unexplained), self._versions.read(leads), found)
        # A module or a component is known by its file's name.
        for change in leads:
            if change.new is None and (name := stem(change.path).encode(errors="replace")) in unexplained:
                found.defined.setdefault(name, change)
        return found

    def _sight(self, terms: Terms, versions: Iterable[Version], found: Sightings) -> None:
        for change, data in versions:
            held = set() if is_binary(data) or is_data(change.path, data) else terms.held_by(data)
            names = {term for term in held if is_source(change.path) and _NAME.fullmatch(term)}
            for name in names:
                if definition(data, name) and definition(without_comments(change.path, data), name):
                    found.defined[name] = change
                    terms.discard(name)
            if literals := [term for term in held.difference(found.owned) if owns(data, term)]:
                code = without_comments(change.path, data)
                for term in (term for term in literals if owns(code, term)):
                    found.owned[term] = change
                    if not _NAME.fullmatch(term):
                        terms.discard(term)

    def _files_cited_by(self, memory: Memory) -> Sequence[str]:
        resolutions = (found for _, found in written_paths(memory, self._session))
        return list({path: None for found in resolutions for path in [*found.gone, *found.present][:2]})

    def _commits_of_the_change(self) -> Sequence[Commit]:
        base = self._session.at_base
        if base is None or self._session.target.code:
            return ()
        return [commit for name, commit in self._code.log.commits.items() if name not in base.log.commits]


@per_session
def affected_memories(session: Session) -> set[str]:
    """In a narrowed check, no claim of any other memory is tested."""
    affected = changed_memories(session).union(citing_changed_terms(session))
    return affected.union(within_reach(session) if narrowing_of(session) else ())


@per_session
def code_search(session: Session) -> CodeSearch:
    return CodeSearch(session)
