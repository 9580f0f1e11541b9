"""The claim that a function takes certain parameters."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cache

from memlint.checks.claims.claim import Broken, ClaimKind, Reading, Unbroken
from memlint.checks.claims.codebase import when
from memlint.checks.claims.comments import without_comments
from memlint.checks.claims.definitions import definition
from memlint.checks.claims.file_past import ending
from memlint.checks.claims.holders import holders_of
from memlint.checks.claims.mentions import Mention, is_distinctive
from memlint.checks.claims.parameters import OPENS_PARAMETERS, parameters, signatures_in
from memlint.checks.claims.sources import is_source, names_in, words_in
from memlint.engine.change import Change
from memlint.engine.session import Session
from memlint.memory.memory import Memory
from memlint.patterns import regex

_OPTIONAL = regex(r"=(?!>)|^\w+\?|^\*|\.\.\.|^vararg |^params ")
# Python has two ways to write these types.
_SPELLINGS = {b"Optional": b"None", b"List": b"list", b"Dict": b"dict", b"Set": b"set", b"Tuple": b"tuple"}


class SignatureClaims(ClaimKind[list[str]]):
    precedence = 92

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._present = cache(self._definitions)

    def find(self, memory: Memory) -> Iterable[tuple[Mention, list[str]]]:
        return signatures_in(memory)

    @staticmethod
    def affected_by(session: Session, change: Change) -> Iterable[str]:
        """Parameters may stand on lines of their own, so the whole of each changed file counts."""
        blobs = (blob for path in filter(is_source, change.edits) for blob in change.edits[path] if blob)
        words = {word for _, data in session.tree.blobs.stream(blobs) for word in words_in(data)}
        names = {word for word in words if is_distinctive(word.decode())}
        holders = (p for p in session.store_of if names and names_in(session.document(p).text.encode(), names))
        memories = session.memories(holders)
        return [m.path for m in memories if any(name.text.encode() in names for name, _ in signatures_in(m))]

    def test(self, reading: Reading, mention: Mention, stated: list[str]) -> Unbroken | Broken:
        name, present = mention.text, self._present(mention.text)
        if path := next((path for path, taken in present if _accepts(taken, stated)), None):
            return Unbroken(f"agrees with {path}")
        written = reading.authorship.cited_since(mention)
        for path, taken in present:

            def holds(data: bytes, path: str = path) -> bool:
                return any(_accepts(former, stated) for former in _defined(path, data, name))

            if change := ending(self.code, path, written, holds):
                now = f"{name}({', '.join(taken)})"
                return Broken(name, f"is now {now} in {path}, changed {when(change.commit)}", change.commit, now=now)
        return Unbroken("had no such definition here", self.code.blind_spot_in(dict(present)) if present else None)

    def _definitions(self, name: str) -> Sequence[tuple[str, list[str]]]:
        holders = holders_of(self.session.checked)
        files = () if holders.is_common(name) else holders.of(name, self.session)
        return [(path, taken) for path, data in files if is_source(path) for taken in _defined(path, data, name)]


def _defined(path: str, data: bytes, name: str) -> list[list[str]]:
    """The parameters of each overload."""
    if not definition(data, name.encode()):
        return []
    text, found = without_comments(path, data).decode(errors="replace"), []
    for match in re.finditer(rf"\b{name}{OPENS_PARAMETERS}", text):
        start = text.rfind("\n", 0, match.start()) + 1
        line = definition(text[start : match.end() + 400].encode(), name.encode())
        if line and text.startswith(line, start) and (taken := parameters(text, match.end())) is not None:
            found.append(taken)
    return found


def _accepts(taken: list[str], stated: list[str]) -> bool:
    """A memory may leave out types, defaults and optional parameters. A parameter's bare name may be any name."""
    required = [item for item in taken if not _OPTIONAL.search(item)]
    if all(item.isidentifier() for item in stated):
        return len(required) <= len(stated) <= len(taken)
    left = iter(taken)
    matched = [next((item for item in left if _words(said) - {b"any"} <= _words(item)), None) for said in stated]
    return None not in matched and all(item in matched for item in required)


def _words(parameter: str) -> set[bytes]:
    return {_SPELLINGS.get(word, word) for word in words_in(parameter.encode())} - {b"Union"}
