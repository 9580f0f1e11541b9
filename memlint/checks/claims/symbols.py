"""The claim that a function, a class or a constant exists."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from memlint.checks.claims.claim import Broken, ClaimKind, DeadCitation, Reading, Unbroken
from memlint.checks.claims.codebase import when
from memlint.checks.claims.mentions import Mention, symbol_mentions
from memlint.checks.claims.removed_symbols import SymbolRemoval
from memlint.checks.claims.sources import extension, is_test, names_in, stem
from memlint.checks.claims.symbol_search import citing_changed_names, names_changed, symbol_search
from memlint.checks.claims.wording import Wording
from memlint.engine.change import Change
from memlint.engine.fixtures import fixture
from memlint.engine.session import Session
from memlint.memory.memory import Memory

_LACKING = "this clone lacks old versions of some files, so removed symbols may be missed; fetch it in full"


class SymbolClaims(ClaimKind[list[str]]):
    precedence = 60

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        # The base needs no search of its own: what it lacked is what is gone now, less what the change took out.
        self._search = symbol_search(session.checked)
        self._taken_out_later = set() if session is session.checked else names_changed(session.checked)[0]

    def find(self, memory: Memory) -> Iterable[tuple[Mention, list[str]]]:
        searched = self._search.cited_in(checked := self.session.as_checked(memory))
        cited = searched if checked is memory else symbol_mentions(memory)
        return {(mention.line, mention.text): (mention, names) for mention, names in cited}.values()

    @staticmethod
    def affected_by(session: Session, change: Change) -> Iterable[str]:
        return citing_changed_names(session)

    def test(self, reading: Reading, mention: Mention, names: list[str]) -> Unbroken | Broken:
        name = next((name for name in names if self._removal(name)), names[0])
        removal = self._removal(name)
        if removal is None:
            if home := self._search.homes.get(name.encode()):
                return Unbroken(f"occurs in {home}")
            reason = f"has no definition in {'git' if self._search.is_exhaustive else 'the old versions searched'}"
            return Unbroken(reason, self.code.blind_spot or (_LACKING if self.code.lacks_contents else None))
        change, renamed_to = removal
        if f"/{change.path}".endswith(f"/{mention.text}"):
            return Unbroken("names a file")
        renamed_to = renamed_to if renamed_to and self._still_holds(change.path, renamed_to) else None
        event = f"renamed to {renamed_to} in" if renamed_to else "removed from"
        doubt = self._doubt_of_identity(reading.memory, reading.wording, mention, name, removal)
        return Broken(name, f"was {event} {change.path} {when(change.commit)}", change.commit, renamed_to, doubt)

    def _removal(self, name: str) -> SymbolRemoval | None:
        removal = self._search.removals.get(name.encode())
        is_gone = removal and self.code.has_seen(removal.change.commit) and name.encode() not in self._taken_out_later
        return removal if is_gone else None

    def _still_holds(self, path: str, name: str) -> bool:
        contents = self.code.read_present([path] if path in self.code.tree.ids else [])
        return any(names_in(data or b"", {name.encode()}) for _, data in contents)

    def _doubt_of_identity(
        self, memory: Memory, wording: Wording, mention: Mention, name: str, removal: SymbolRemoval
    ) -> str | None:
        path = removal.change.path
        if unreadable := self._search.unreadable.get(extension(path)):
            return f"it may live on in {unreadable}, which cannot be read"
        if removal.renamed_to and wording.names_nearby(mention, removal.renamed_to):
            return "the memory also gives the new name"
        if wording.is_in_code_block(mention):
            return "it is in a code block, which may be an example"
        if is_test(path) and "test" not in name.lower() and stem(path) not in memory.text:
            return "only a test defined it"
        return None


@fixture(replaceable=True, reach=SymbolClaims.reach)
def dead_symbols(memory: Memory, _session: Session) -> Sequence[DeadCitation]:
    return SymbolClaims.dead(memory, _session)
