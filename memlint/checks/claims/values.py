"""The claim that a constant, a key, a library or a runtime has a certain value or version."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cache

from memlint.checks.claims.changed_terms import lines_before_and_after
from memlint.checks.claims.claim import Broken, ClaimKind, DeadCitation, Reading, Unbroken
from memlint.checks.claims.constants import Constants
from memlint.checks.claims.counts import CountClaims
from memlint.checks.claims.manifests.declaration import VERSIONED
from memlint.checks.claims.manifests.declared import changed_declarations, manifests_of
from memlint.checks.claims.manifests.names import folded, known_as
from memlint.checks.claims.mentions import Mention
from memlint.checks.claims.several_kinds import dead_of_any
from memlint.checks.claims.signatures import SignatureClaims
from memlint.checks.claims.sources import may_use_symbols, names_in, words_in
from memlint.checks.claims.stated_values import Release, StatedValue, releases_in, settings_in
from memlint.checks.claims.versions import Versions
from memlint.engine.change import Change
from memlint.engine.fixtures import fixture
from memlint.engine.session import Session, per_session
from memlint.memory.memory import Memory
from memlint.model import Skip


class ValueClaims(ClaimKind[StatedValue | Release]):
    precedence = 40

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._versions, self._constants = Versions(manifests_of(session)), Constants(session)

    def find(self, memory: Memory) -> Iterable[tuple[Mention, StatedValue | Release]]:
        releases = list(self._versions.stated_in(memory))
        taken = {mention.line for mention, _ in releases}
        return [*releases, *(claim for claim in settings_in(memory) if claim[0].line not in taken)]

    @classmethod
    def dead(cls, memory: Memory, session: Session) -> Sequence[DeadCitation]:
        dead = super().dead(memory, session)
        # What such a manifest declares is not even suspected.
        if not dead and (unparsed := _unparsed_manifest(session)):
            names = {folded(name.text) for release in releases_in(memory) for name in release.names}
            if cause := next(filter(None, map(unparsed, sorted(names))), None):
                raise Skip(cause)
        return dead

    @staticmethod
    def affected_by(session: Session, change: Change) -> Iterable[str]:
        if changed_declarations(session):
            yield from (memory.path for memory in session.memories() if any(releases_in(memory)))
        words = _words_of_changed_lines(session, change)
        holders = (path for path in session.store_of if words and names_in(session.document(path).text.encode(), words))
        for memory in session.memories(holders):
            if any(names_in(setting.name.encode(), words) for _, setting in settings_in(memory)):
                yield memory.path

    def test(self, reading: Reading, mention: Mention, stated: StatedValue | Release) -> Unbroken | Broken:
        if isinstance(stated, Release):
            return self._versions.test(reading, mention, stated)
        return self._constants.test(reading, mention, stated)


@per_session
def _unparsed_manifest(session: Session) -> Callable[[str], str | None] | None:
    """If there is one, a function of a folded name that gives why its version is unknown."""
    manifests = manifests_of(session)
    if not (cause := manifests.unreadable(manifests.paths)):
        return None
    if not any(category in VERSIONED for category, _ in manifests.present):
        return lambda _: cause
    former = [key for key in manifests.ever if key[0] in VERSIONED and key not in manifests.present]
    homes = {spoken: manifests.ever[key] for key in former for spoken in known_as(key[1])}
    return cache(lambda name: manifests.unreadable(homes.get(name, ())))


def _words_of_changed_lines(session: Session, change: Change) -> set[bytes]:
    words: set[bytes] = set()
    for path in filter(may_use_symbols, change.edits):
        old, new = lines_before_and_after(session, change, path)
        words.update(words_in(b" ".join(old ^ new)))
    return words


@fixture(reach=SignatureClaims.reach, slow=True)
def changed_values(memory: Memory, _session: Session) -> Sequence[DeadCitation]:
    return dead_of_any([ValueClaims, CountClaims, SignatureClaims], memory, _session)
