"""The claim that a function, a class or a constant exists."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cache

from memlint.checks.claims.changed_terms import citing_changed_terms
from memlint.checks.claims.claim import Broken, ClaimKind, DeadCitation, Reading, Unbroken
from memlint.checks.claims.code_search import code_search
from memlint.checks.claims.codebase import when
from memlint.checks.claims.mentions import Mention, symbol_mentions, unmarked_mentions
from memlint.checks.claims.removed_terms import TermRemoval
from memlint.checks.claims.sources import extension, is_test, long_stem, names_in, stem
from memlint.checks.claims.successors import successors_of
from memlint.engine.change import Change
from memlint.engine.fixtures import fixture
from memlint.engine.session import Session
from memlint.git.log import Commit
from memlint.memory.memory import Memory
from memlint.model import Fix


class SymbolClaims(ClaimKind[list[str]]):
    precedence = 60

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._search = code_search(session.checked)
        self._successors = successors_of(session)
        self._dotted_files = cache(self._dotted_files_added_by)

    def find(self, memory: Memory) -> Iterable[tuple[Mention, list[str]]]:
        """A word that nothing marks as code counts only once git shows that it was code."""
        lost = {name.decode() for name in self._search.lost_names(self.session.as_checked(memory))}
        found = {(mention.line, mention.text): (mention, names) for mention, names in symbol_mentions(memory)}
        taken = {(mention.line, name) for mention, names in found.values() for name in names}
        for mention in unmarked_mentions(memory.lines, lost):
            if (mention.line, mention.text) not in taken:
                found.setdefault((mention.line, mention.text), (mention, [mention.text]))
        return sorted(found.values(), key=lambda claim: claim[0].place)

    def suspects(self, memory: Memory) -> Iterable[tuple[Mention, list[str]]]:
        may_fail = self._search.lost_names(self.session.as_checked(memory)) or self._search.blind_spot
        return self.find(memory) if may_fail else ()

    @staticmethod
    def affected_by(session: Session, change: Change) -> Iterable[str]:
        return citing_changed_terms(session)

    def test(self, reading: Reading, mention: Mention, names: list[str]) -> Unbroken | Broken:
        search, memory = self._search, self.session.as_checked(reading.memory)
        removals = ((name, search.removed_definition(memory, name.encode(), self.session)) for name in names)
        name, removal = next((pair for pair in removals if pair[1]), (names[0], None))
        if removal is None:
            if home := search.homes.get(name.encode()) or search.messages.get(name.encode()):
                return Unbroken(f"occurs in {home}")
            return Unbroken(f"has no definition in {search.extent}", search.blind_spot)
        change, renamed_to = removal
        if f"/{change.path}".endswith(f"/{mention.text}"):
            return Unbroken("names a file")
        renamed_to = renamed_to if renamed_to and self._still_holds(change.path, renamed_to) else None
        event = f"renamed to {renamed_to} in" if renamed_to else "removed from"
        doubt = self._doubt_of_identity(reading, mention, name, removal)
        broken = Broken(name, f"was {event} {change.path} {when(change.commit)}", change.commit, renamed_to, doubt)
        successors = [renamed_to] if renamed_to else self._successors.of_symbol(name, change)
        fix = _renamed(reading, mention, name, successors[0]) if len(successors) == 1 else None
        return broken._replace(successors=successors, unsafe_fix=fix)

    def _still_holds(self, path: str, name: str) -> bool:
        contents = self.code.read_present([path] if path in self.code.tree.ids else [])
        return any(names_in(data or b"", {name.encode()}) for _, data in contents)

    def _file_named_for(self, name: str, removal: TermRemoval) -> str | None:
        """`cartStore` still leads a reader to `cart.store.ts`, if the same commit made that."""
        return self._dotted_files(removal.change.commit).get(name.lower())

    def _dotted_files_added_by(self, commit: Commit) -> dict[str, str]:
        added = (c.path for c in reversed(commit.changes) if c.old is None and c.path in self.code.tree.ids)
        return {own.replace(".", "").lower(): path for path in added if "." in (own := long_stem(path))}

    def _doubt_of_identity(self, reading: Reading, mention: Mention, name: str, removal: TermRemoval) -> str | None:
        path = removal.change.path
        if unreadable := self._search.unreadable.get(extension(path)):
            return f"it may live on in {unreadable}, which cannot be read"
        if removal.renamed_to and reading.wording.names_nearby(mention, removal.renamed_to):
            return "the memory also gives the new name"
        if is_test(path) and "test" not in name.lower() and stem(path) not in reading.memory.text:
            return "only a test or an example defined it"
        if self.code.tree.submodules and any(change.path == ".gitmodules" for change in removal.change.commit.changes):
            return "that commit changed the submodules, where it may live on"
        if namesake := self._file_named_for(name, removal):
            return f"it may mean {namesake}"
        if reading.memory.store.holds_instructions and reading.wording.is_in_source_code(mention):
            return "the code in an instruction file is most often a sample"
        return None if removal.renamed_to else reading.wording.doubt_of_a_name(mention)


def _renamed(reading: Reading, mention: Mention, old: str, new: str) -> Fix | None:
    """Every copy on the line. In a block of code, more than the name is likely to have changed."""
    line = reading.memory.lines[mention.line - 1]
    spans = [found.span() for found in re.finditer(rf"(?<!\w){re.escape(old)}(?!\w)", line)]
    if not spans or reading.wording.is_in_code_block(mention):
        return None
    written = line[spans[0][0] : spans[-1][1]]
    return Fix(mention.line, written, re.sub(rf"(?<!\w){re.escape(old)}(?!\w)", new, written), spans[0][0])


@fixture(replaceable=True, reach=SymbolClaims.reach, slow=True)
def dead_symbols(memory: Memory, _session: Session) -> Sequence[DeadCitation]:
    return SymbolClaims.dead(memory, _session)
