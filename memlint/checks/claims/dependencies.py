"""The claim that the project uses a library."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property

from memlint.checks.claims.claim import Broken, ClaimKind, DeadCitation, Reading, Unbroken, about_the_present
from memlint.checks.claims.codebase import when
from memlint.checks.claims.holders import Holders
from memlint.checks.claims.manifests.declaration import Declaration
from memlint.checks.claims.manifests.declared import changed_declarations, manifests_of
from memlint.checks.claims.manifests.names import folded, known_as
from memlint.checks.claims.mentions import Mention
from memlint.checks.claims.sources import names_in, words_in
from memlint.checks.claims.symbol_search import names_changed
from memlint.engine.change import Change
from memlint.engine.fixtures import fixture
from memlint.engine.session import Session, per_session
from memlint.memory.memory import Memory
from memlint.model import Skip

_NAME = re.compile(r"(?<![\w@./:-])@?\w(?:[\w./:-]*\w)?(?![\w/(])", re.ASCII)
_VERSION_FOLLOWS = re.compile(r"[`*]*+(?: \(?|@|[=>~]=)[v^~]?\d++(?:\.[\dx]|\+)")
_REMARK = re.compile(rb"\s*+(?:#|//|/?\*|<!--)")
_LONGEST_LINE = 5000
_KEEPS = ("dependency", "runtime", "project")


class DependencyClaims(ClaimKind[str]):
    """The detail is the name in the manifest."""

    precedence = 30

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._manifests = manifests_of(session)
        self._still_used = cache(self._user)

    def find(self, memory: Memory) -> Iterable[tuple[Mention, str]]:
        present = _by_spoken_name(name for category, name in self._manifests.present if category == "dependency")
        return [*_mentions(memory, present), *self.suspects(memory)]

    def suspects(self, memory: Memory) -> Iterable[tuple[Mention, str]]:
        return _dropped(self.session).named_in(memory)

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
        lost = {word.lower() for word in names_changed(session)[0]}
        return [p for p in session.store_of if lost and names_in(session.document(p).text.encode().lower(), lost)]

    def test(self, reading: Reading, mention: Mention, name: str) -> Unbroken | Broken:
        manifests, key = self._manifests, ("dependency", name)
        if homes := manifests.present.get(key):
            return Unbroken(f"is declared in {next(iter(homes))}")
        former = manifests.ever[key]
        if blind_spot := manifests.unreadable(former):
            return Unbroken("may be declared", blind_spot)

        def matches(declaration: Declaration) -> bool:
            return (declaration.category, declaration.name) == key

        ending = manifests.ending(former, matches, _last_word(name))
        if ending is None or self.code.beyond_sight(ending.path) or self.code.ignores(ending.path):
            return Unbroken("was declared in a file that git no longer shows")
        if user := self._still_used(_own_part(name)) or self._still_used(_own_part(mention.text)):
            return Unbroken(f"is no longer declared, but {user} still names it")
        written = reading.authorship.first_cited(mention)
        is_earlier = written and written.order > ending.commit.order and not manifests.held_at(written, former, matches)
        doubt = "it was not yet declared when the line was written" if is_earlier else None
        return Broken(name, f"was dropped from {ending.path} {when(ending.commit)}", ending.commit, doubt=doubt)

    def _user(self, name: str) -> str | None:
        """A file that imports or runs it all the same: it may come with another library, or be installed apart."""
        whole = re.compile(rb"(?<![\w-])%s(?![\w-])" % re.escape(name.encode(errors="replace")))
        for path, data in _holders(self.session.checked).of(_last_word(name), self.session):
            if not path.endswith("ignore"):
                starts = (data.rfind(b"\n", 0, found.start()) + 1 for found in whole.finditer(data))
                if not all(_REMARK.match(data, start) for start in starts):
                    return path
        return None


class _Dropped:
    """The libraries that some manifest declared, and that none does now under any of their names."""

    def __init__(self, session: Session) -> None:
        self._manifests = manifests_of(session)

    def named_in(self, memory: Memory) -> Iterable[tuple[Mention, str]]:
        if self._words and not self._words.isdisjoint(words_in(memory.text.encode().lower())):
            return _mentions(memory, self._names, self._words)
        return ()

    @cached_property
    def _names(self) -> Mapping[str, str]:
        present, ever = self._manifests.present, self._manifests.ever
        kept = {spoken for category, name in present if category in _KEEPS for spoken in known_as(name)}
        # `@tiptap/react` keeps Tiptap in use, and a workspace's own package is no library.
        kept |= {folded(name.partition("/")[0]) for _, name in present if name.startswith("@")}
        kept |= {folded(name) for category, name in ever if category == "project"}
        gone = (name for category, name in ever if category == "dependency" and folded(name) not in kept)
        return {spoken: name for spoken, name in _by_spoken_name(gone).items() if spoken not in kept}

    @cached_property
    def _words(self) -> set[bytes]:
        """No line names one of them without one of these."""
        return {word.encode() for spoken, name in self._names.items() for word in (spoken, _last_word(name).lower())}


@per_session
def _dropped(session: Session) -> _Dropped:
    return _Dropped(session)


@per_session
def _holders(session: Session) -> Holders:
    def cited() -> Iterator[str]:
        memories = about_the_present(session, session.selected_paths)
        named = (claim for memory in memories for claim in _dropped(session).named_in(memory))
        return (_last_word(word) for mention, name in named for word in (mention.text, name))

    return Holders(session, cited)


def _by_spoken_name(names: Iterable[str]) -> dict[str, str]:
    return {spoken: name for name in sorted(names) for spoken in known_as(name) if len(spoken) > 2}


def _own_part(name: str) -> str:
    """Without Maven's group, or the host and owner of a Go module."""
    return name if name.startswith("@") else re.split(r"[:/]", name)[-1]


def _last_word(name: str) -> str:
    return [b"?", *words_in(name.encode(errors="replace"))][-1].decode()


def _mentions(
    memory: Memory, names: Mapping[str, str], words: set[bytes] | None = None
) -> Iterator[tuple[Mention, str]]:
    for number, line in enumerate(memory.lines, 1):
        if len(line) < _LONGEST_LINE and not (words and words.isdisjoint(words_in(line.encode().lower()))):
            for match in _NAME.finditer(line):
                if (name := names.get(folded(match[0]))) and _is_meant_as_a_library(match, name):
                    yield Mention(match[0], number, match.start()), name


def _is_meant_as_a_library(match: re.Match[str], name: str) -> bool:
    """Many libraries are named with a plain word, such as `requests` or `debug`."""
    word, before, after = match[0], match.string[: match.start()], match.string[match.end() :]
    is_exact = word.lower() == name.lower()
    if _VERSION_FOLLOWS.match(after) or (is_exact and not word.isalpha()):
        return True
    if before.endswith("`") and after.startswith("`"):
        return name.endswith(word)
    is_a_heading_or_code = before.lstrip().startswith("#") or before.count("`") % 2 == 1
    is_mid_sentence = bool(re.search(r"(?:\w[,:]?|:\*\*|\*\*:|[+&]) \(?\**$", before[-8:]))
    is_set_apart = before.endswith("**") and after.startswith("**")
    return not word.islower() and not is_a_heading_or_code and (is_mid_sentence or is_set_apart)


@fixture(reach=DependencyClaims.reach)
def dead_dependencies(memory: Memory, _session: Session) -> Sequence[DeadCitation]:
    return DependencyClaims.dead(memory, _session)
