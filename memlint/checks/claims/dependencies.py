"""The claim that the project uses a library."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cache, partial

from memlint.checks.claims import cues
from memlint.checks.claims.changed_terms import changed_terms
from memlint.checks.claims.claim import Broken, ClaimKind, DeadCitation, Reading, Unbroken
from memlint.checks.claims.codebase import when
from memlint.checks.claims.comments import without_comments
from memlint.checks.claims.holders import holders_of
from memlint.checks.claims.libraries import by_spoken_name, dropped_libraries, import_words, last_word, library_mentions
from memlint.checks.claims.manifests.declaration import Declaration
from memlint.checks.claims.manifests.declared import Name, changed_declarations, manifests_of
from memlint.checks.claims.mentions import Mention
from memlint.checks.claims.sources import names_in
from memlint.engine.change import Change
from memlint.engine.fixtures import fixture
from memlint.engine.session import Session
from memlint.git.log import FileChange
from memlint.memory.memory import Memory
from memlint.model import Skip


class DependencyClaims(ClaimKind[str]):
    """The detail is the name in the manifest."""

    precedence = 30

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._manifests = manifests_of(session)
        self._still_used, self._ending = cache(self._user), cache(self._drop)

    def find(self, memory: Memory) -> Iterable[tuple[Mention, str]]:
        present = by_spoken_name(name for category, name in self._manifests.present if category == "dependency")
        return [*library_mentions(memory, present), *self.suspects(memory)]

    def suspects(self, memory: Memory) -> Iterable[tuple[Mention, str]]:
        return dropped_libraries(self.session).named_in(memory)

    @classmethod
    def dead(cls, memory: Memory, session: Session) -> Sequence[DeadCitation]:
        dead = super().dead(memory, session)
        manifests = manifests_of(session)
        # With no past to read, no library is even suspected.
        if not dead and manifests.blind_spot and manifests.paths:
            raise Skip(manifests.blind_spot)
        return dead

    @staticmethod
    def affected_by(session: Session, change: Change) -> Iterable[str]:
        if any(declaration.category in ("dependency", "project") for declaration in changed_declarations(session)):
            return session.store_of
        # The last import of a library may go long after its declaration did.
        lost = {word.lower() for word in changed_terms(session).names_lost}
        return [p for p in session.store_of if lost and names_in(session.document(p).text.encode().lower(), lost)]

    def test(self, reading: Reading, mention: Mention, name: str) -> Unbroken | Broken:
        manifests = self._manifests
        key: Name = ("dependency", name)
        if homes := manifests.present.get(key):
            return Unbroken(f"is declared in {next(iter(homes))}")
        former = manifests.ever[key]
        if blind_spot := manifests.unreadable(former):
            return Unbroken("may be declared", blind_spot)
        ending, matches = self._ending(name), partial(_declares, name)
        if ending is None or self.code.hides(ending.path):
            return Unbroken("was declared in a file that git no longer shows")
        if user := self._still_used(_own_part(name)) or self._still_used(_own_part(mention.text)):
            return Unbroken(f"is no longer declared, but {user} still names it")
        written = reading.authorship.first_cited(mention)
        is_earlier = written and written.order > ending.commit.order and not manifests.held_at(written, former, matches)
        doubt = "it was not yet declared when the line was written" if is_earlier else None
        if cues.ONE_OF_MANY.search(reading.memory.lines[mention.line - 1][: mention.column][-100:]):
            doubt = "the line gives it as an example"
        return Broken(name, f"was dropped from {ending.path} {when(ending.commit)}", ending.commit, doubt=doubt)

    def _drop(self, name: str) -> FileChange | None:
        manifests = self._manifests
        return manifests.ending(manifests.ever["dependency", name], partial(_declares, name), last_word(name))

    def _user(self, name: str) -> str | None:
        """A file that imports or runs it all the same: it may come with another library, or be installed apart."""
        # Python and Rust import `a-b` as `a_b`.
        spelled = b"[-_]".join(map(re.escape, name.encode(errors="replace").split(b"-")))
        whole = re.compile(rb"(?<![\w-])%s(?![\w-])" % spelled)
        holders, words = holders_of(self.session.checked), dict.fromkeys(import_words(name))
        for path, data in (file for word in words for file in holders.of(word, self.session)):
            if not path.endswith("ignore") and whole.search(data) and whole.search(without_comments(path, data)):
                return path
        return None


def _declares(name: str, declaration: Declaration) -> bool:
    return declaration.name == name and declaration.category == "dependency"


def _own_part(name: str) -> str:
    """Without Maven's group, or the host and owner of a Go module."""
    return name if name.startswith("@") else re.split(r"[:/]", name)[-1]


@fixture(reach=DependencyClaims.reach, slow=True)
def dead_dependencies(memory: Memory, _session: Session) -> Sequence[DeadCitation]:
    return DependencyClaims.dead(memory, _session)
