"""Which cited names the code still holds, and which it defined and lost."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import cache, lru_cache

from memlint.checks.claims.authorship import authorship_of
from memlint.checks.claims.cited_paths import cited_paths
from memlint.checks.claims.claim import about_the_present
from memlint.checks.claims.codebase import codebase_of
from memlint.checks.claims.mentions import SHORTEST_SYMBOL, Mention, symbol_mentions
from memlint.checks.claims.removed_symbols import Lead, SymbolRemoval, SymbolRemovals
from memlint.checks.claims.sources import extension, is_binary, is_source, may_use_symbols, names_in, words_in
from memlint.engine.narrowing import changed_memories
from memlint.engine.session import Session, per_session
from memlint.git.log import Commit
from memlint.memory.memory import Memory

_MOST_LEADS, _FEW = 12, 10


class SymbolSearch:
    def __init__(self, session: Session) -> None:
        self._session, self._code = session, codebase_of(session)
        self._past = SymbolRemovals(self._code, self._commits_of_the_change())
        self._searched: set[bytes] = set()
        self._cited: dict[str, list[tuple[Mention, list[str]]]] = {}
        self.homes: dict[bytes, str] = {}
        """For each name that lives, a file that holds it."""
        self.removals: dict[bytes, SymbolRemoval] = {}
        self.unreadable: dict[str, str] = {}
        """By extension, a file that could not be searched."""

    @property
    def is_exhaustive(self) -> bool:
        return self._past.is_exhaustive

    def cited_in(self, memory: Memory) -> list[tuple[Mention, list[str]]]:
        """Its symbols, all of which have now been searched for.

        The code is read once for many memories. Those that the change affects are a batch of their own, so that
        what is found for them does not depend on whether the others are checked.
        """
        session = self._session
        if memory.path not in self._cited:
            affected = changed_memories(session).union(citing_changed_names(session))
            batch = [path for path in session.selected_paths if (path in affected) == (memory.path in affected)]
            self._search(about_the_present(session, dict.fromkeys([*batch, memory.path])))
        return self._cited.get(memory.path, [])

    def _search(self, memories: Sequence[Memory]) -> None:
        self._cited |= {memory.path: list(symbol_mentions(memory)) for memory in memories}
        cited = [
            (m, mention, name.encode()) for m in memories for mention, names in self._cited[m.path] for name in names
        ]
        names = {name for _, _, name in cited} - self._searched
        self._searched |= names
        files_of = cache(self._files_cited_by)
        authorship = lru_cache(1)(lambda memory: authorship_of(memory, self._session, self._code))
        absent = self._absent(
            names, {p for m in memories for p in files_of(m)} if names and len(memories) <= _FEW else ()
        )
        leads: dict[bytes, list[Lead]] = {}
        for memory, mention, name in cited:
            if name in absent:
                files = list(filter(is_source, files_of(memory)))[:_MOST_LEADS]
                leads.setdefault(name, []).append(Lead(authorship(memory).first_cited(mention), files))
        for name, removal in (self._past.of(leads) if leads else {}).items():
            # A file that git no longer tracks may still be there.
            path = removal.change.path
            if self._code.beyond_sight(path) or (path not in self._code.tree.ids and self._code.ignores(path)):
                self.homes[name] = path
            else:
                self.removals[name] = removal

    def _files_cited_by(self, memory: Memory) -> Sequence[str]:
        resolutions = (found for _, found in cited_paths(memory, self._session))
        return list({path: None for found in resolutions for path in [*found.gone, *found.present][:2]})

    def _commits_of_the_change(self) -> Sequence[Commit]:
        base = self._session.at_base
        if base is None or self._session.target.code:
            return ()
        return [commit for name, commit in self._code.log.commits.items() if name not in base.log.commits]

    def _absent(self, names: set[bytes], likely: Collection[str] = ()) -> set[bytes]:
        """The search ends when every name is found, so the `likely` files and the changed ones come first."""
        if not names:
            return names
        tree, absent = self._code.tree, set(names)
        first = sorted(tree.ids.keys() & {*likely, *(change.path for change in self._code.uncommitted.changes)})
        paths = (path for path in dict.fromkeys(first) | tree.ids if may_use_symbols(path) and path not in tree.links)
        for path, data in self._code.read_present(paths):
            if data is None:
                self.unreadable.setdefault(extension(path), path)
            text = b"" if data is None or is_binary(data) else data
            # A module or a component is known by its file's name.
            for name in names_in(path.encode(errors="replace") + b" " + text, absent):
                self.homes[name] = path
                absent.remove(name)
            if not absent:
                break
        return absent


@per_session
def symbol_search(session: Session) -> SymbolSearch:
    return SymbolSearch(session)


@per_session
def names_changed(session: Session) -> tuple[set[bytes], set[bytes]]:
    """The words that the change took out of some file of code, and those that it put into one."""
    edits = session.change.edits if session.change and not session.target.code else {}
    lost: set[bytes] = set()
    gained: set[bytes] = set()
    for path in filter(may_use_symbols, edits):
        contents = dict(session.tree.blobs.stream(filter(None, edits[path])))
        named = {
            blob: path.encode(errors="replace") + b" " + (b"" if is_binary(data) else data)
            for blob, data in contents.items()
        }
        before, after = (set(words_in(named.get(blob or "", b""))) for blob in edits[path])
        lost |= before - after
        gained |= after - before
    return lost, gained


@per_session
def citing_changed_names(session: Session) -> list[str]:
    names = {name for side in names_changed(session) for name in side if len(name) >= SHORTEST_SYMBOL}
    holders = (path for path in session.store_of if names and names_in(session.document(path).text.encode(), names))
    return [
        memory.path
        for memory in session.memories(holders)
        if any(name.encode() in names for _, cited in symbol_mentions(memory) for name in cited)
    ]
