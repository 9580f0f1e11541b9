"""Which cited names the code still holds, and which it defined and lost."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence

from memlint.evidence.drift.authorship import AuthorshipOf
from memlint.evidence.drift.codebase import Codebase
from memlint.evidence.drift.excavation import Excavation, Lead, Removal
from memlint.evidence.drift.mentions import Mention
from memlint.evidence.drift.sources import extension, is_binary, is_source, may_use_symbols, names_in
from memlint.git.history import Commit
from memlint.model import Memory

_MOST_LEADS, _FEW = 12, 10


class SymbolCensus:
    def __init__(
        self,
        code: Codebase,
        authorship_of: AuthorshipOf,
        files_cited_by: Callable[[Memory], Sequence[str]],
        recent: Collection[Commit],
    ) -> None:
        self._code, self._authorship_of, self._files_cited_by = code, authorship_of, files_cited_by
        self._excavation = Excavation(code, recent)
        self._counted: set[bytes] = set()
        self.homes: dict[bytes, str] = {}
        self.removals: dict[bytes, Removal] = {}
        self.unreadable: dict[str, str] = {}
        """By extension, a file that could not be searched."""

    @property
    def is_exhaustive(self) -> bool:
        return self._excavation.is_exhaustive

    def count(self, cited: Sequence[tuple[Memory, Mention, bytes]]) -> None:
        names = {name for _, _, name in cited} - self._counted
        if not names:
            return
        self._counted |= names
        if not self._code.history.commits:
            # The diff is small and the code is not, so the diff says what is worth looking for.
            removals = self._excavation.removals(dict.fromkeys(names, ()))
            absent = self._absent(set(removals))
            self._keep({name: removals[name] for name in absent})
            return
        memories = {memory for memory, _, _ in cited}
        likely = {path for memory in memories for path in self._files_cited_by(memory)} if len(memories) <= _FEW else ()
        absent = self._absent(names, likely)
        leads: dict[bytes, list[Lead]] = {}
        files: dict[Memory, Sequence[str]] = {}
        for memory, mention, name in cited:
            if name in absent:
                if memory not in files:
                    files[memory] = [path for path in self._files_cited_by(memory) if is_source(path)][:_MOST_LEADS]
                leads.setdefault(name, []).append(Lead(self._authorship_of(memory).first_cited(mention), files[memory]))
        self._keep(self._excavation.removals(leads) if leads else {})

    def _keep(self, removals: dict[bytes, Removal]) -> None:
        """A file that git no longer tracks may still be there."""
        paths = {removal.change.path for removal in removals.values()}
        hidden = set(filter(self._code.beyond_sight, paths))
        hidden |= self._code.ignored(path for path in paths if path not in self._code.tree.ids)
        for name, removal in removals.items():
            if removal.change.path in hidden:
                self.homes[name] = removal.change.path
            else:
                self.removals[name] = removal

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
