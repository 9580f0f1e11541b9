"""Judging the functions, classes and constants that memories cite."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from memlint.evidence.drift.authorship import AuthorshipOf
from memlint.evidence.drift.census import SymbolCensus
from memlint.evidence.drift.codebase import Codebase, when
from memlint.evidence.drift.excavation import Removal
from memlint.evidence.drift.mentions import Mention, symbol_mentions
from memlint.evidence.drift.sources import extension, is_test, names_in, stem
from memlint.evidence.drift.verdict import DeadCitation, Verdict
from memlint.evidence.drift.wording import Wording
from memlint.model import Memory

_LACKING = "this clone lacks old versions of some files, so removed symbols may be missed; fetch it in full"


class SymbolDrift:
    def __init__(
        self, code: Codebase, authorship_of: AuthorshipOf, census: SymbolCensus, *, is_closed: bool = False
    ) -> None:
        """A closed census is read, but not added to."""
        self._is_closed = is_closed
        self._code, self._authorship_of, self.census = code, authorship_of, census
        self._suspects: dict[str, bool] = {}

    def prepare(self, memories: Iterable[Memory]) -> None:
        """Say which memories are about to be judged, so that the code is read once for all of them."""
        new = [memory for memory in memories if memory.path not in self._suspects]
        cited = [
            (m, mention, name.encode()) for m in new for mention, names in symbol_mentions(m.lines) for name in names
        ]
        if not self._is_closed:
            self.census.count(cited)
        self._suspects |= dict.fromkeys((memory.path for memory in new), False)
        self._suspects |= {memory.path: True for memory, _, name in cited if name not in self.census.homes}

    def verdicts(self, memory: Memory, *, everything: bool = False) -> list[Verdict]:
        """On the citations of what the code does not hold, or on all."""
        if memory.path not in self._suspects:
            self.prepare([memory])
        if not (everything or self._suspects[memory.path]):
            return []
        wording = Wording(memory)
        verdicts = (self._judge(memory, wording, mention, names) for mention, names in symbol_mentions(memory.lines))
        return list({(verdict.line, verdict.cited): verdict for verdict in verdicts}.values())

    def _judge(self, memory: Memory, wording: Wording, mention: Mention, names: Sequence[str]) -> Verdict:
        census = self.census
        name = next((name for name in names if self._removal(name)), names[0])
        removal = self._removal(name)
        if removal is None:
            if home := census.homes.get(name.encode()):
                return Verdict(mention.text, mention.line, f"occurs in {home}")
            reason = f"has no definition in {'git' if census.is_exhaustive else 'the old versions searched'}"
            blind_spot = self._code.blind_spot or (_LACKING if self._code.lacks_contents else None)
            return Verdict(mention.text, mention.line, reason, None, blind_spot)
        change, renamed_to = removal
        if f"/{change.path}".endswith(f"/{mention.text}"):
            return Verdict(mention.text, mention.line, "names a file")
        renamed_to = renamed_to if renamed_to and self._still_holds(change.path, renamed_to) else None
        event = f"renamed to {renamed_to} in" if renamed_to else "removed from"
        fate = f"was {event} {change.path} {when(change.commit)}"
        hindsight = self._authorship_of(memory).hindsight(mention, change.commit)
        if wording.says_gone(mention, in_hindsight=hindsight is not None):
            return Verdict(mention.text, mention.line, f"{fate}, and the line says so")
        doubt = hindsight or self._doubt_of_identity(memory, wording, mention, name, removal) or wording.doubt(mention)
        dead = DeadCitation(mention.text, mention.line, name, fate, change.commit.id or None, renamed_to, doubt)
        return Verdict(mention.text, mention.line, fate, dead)

    def _removal(self, name: str) -> Removal | None:
        """A census may be of a later tree than this one."""
        removal = self.census.removals.get(name.encode())
        return removal if removal and self._code.has_seen(removal.change.commit) else None

    def _still_holds(self, path: str, name: str) -> bool:
        contents = self._code.read_present([path] if path in self._code.tree.ids else [])
        return any(names_in(data or b"", {name.encode()}) for _, data in contents)

    def _doubt_of_identity(
        self, memory: Memory, wording: Wording, mention: Mention, name: str, removal: Removal
    ) -> str | None:
        path = removal.change.path
        if unreadable := self.census.unreadable.get(extension(path)):
            return f"it may live on in {unreadable}, which cannot be read"
        if removal.renamed_to and wording.names_nearby(mention, removal.renamed_to):
            return "the memory also gives the new name"
        if wording.is_in_code_block(mention):
            return "it is in a code block, which may be an example"
        if is_test(path) and "test" not in name.lower() and stem(path) not in memory.text:
            return "only a test defined it"
        return None
