"""The libraries that a memory names, and those among them that have left every manifest."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from memlint.checks.claims.manifests.declared import manifests_of
from memlint.checks.claims.manifests.names import SYNONYMS, folded, known_as
from memlint.checks.claims.mentions import Mention
from memlint.checks.claims.sources import words_in
from memlint.engine.session import Session, per_session
from memlint.memory.memory import Memory
from memlint.patterns import regex

_NAME = regex(r"(?<![\w@./:-])@?\w(?:[\w./:-]*\w)?(?![\w/(])", re.ASCII)
_VERSION_FOLLOWS = regex(r"[`*]*+(?: \(?|@|[=>~]=)[v^~]?\d++(?:\.[\dx]|\+)")
_IN_A_LABEL = regex(r"\*\*(?!Uses? )[A-Z][a-z]++ $")  # as in "**Thread Safety**:"
_LONGEST_LINE = 5000
_KEEPS = ("dependency", "runtime", "project")


class DroppedLibraries:
    """The libraries that some manifest declared, and that none does now under any of their names."""

    def __init__(self, session: Session) -> None:
        self._manifests = manifests_of(session)

    def named_in(self, memory: Memory) -> Iterable[tuple[Mention, str]]:
        if self._words and not self._words.isdisjoint(words_in(memory.text.encode().lower())):
            return library_mentions(memory, self._names, self._words)
        return ()

    @cached_property
    def _names(self) -> Mapping[str, str]:
        present, ever = self._manifests.present, self._manifests.ever
        kept = {spoken for category, name in present if category in _KEEPS for spoken in known_as(name)}
        # `@tiptap/react` keeps Tiptap in use, as a starter does its library. A workspace's own package is no library.
        kept |= {folded(name.partition("/")[0]) for _, name in present if name.startswith("@")}
        kept |= {folded(name.partition("-starter-")[2]) for _, name in present if "-starter-" in name}
        kept |= {folded(name) for category, name in ever if category == "project"}
        gone = (name for category, name in ever if category == "dependency" and folded(name) not in kept)
        return {spoken: name for spoken, name in by_spoken_name(gone).items() if spoken not in kept}

    @cached_property
    def _words(self) -> set[bytes]:
        """A line that names one of them has one of these: a whole spelling of the name, or one of its parts."""
        spellings = {*self._names, *(other for other, usual in SYNONYMS.items() if usual in self._names)}
        parts = words_in(" ".join(self._names.values()).lower().encode(errors="replace"))
        return {*parts, *(f"{spelling}{ending}".encode() for spelling in spellings for ending in ("", "js"))}


@per_session
def dropped_libraries(session: Session) -> DroppedLibraries:
    return DroppedLibraries(session)


def by_spoken_name(names: Iterable[str]) -> dict[str, str]:
    return {spoken: name for name in sorted(names) for spoken in known_as(name) if len(spoken) > 2}


def last_word(name: str) -> str:
    return [b"?", *words_in(name.encode(errors="replace"))][-1].decode()


def import_words(name: str) -> tuple[str, str]:
    """Code that names the library holds one of these as a whole word."""
    return last_word(name), last_word(name.replace("-", "_"))


def library_mentions(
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
    if word.isupper() and not is_exact:
        return False  # SQL is not sql.js
    if after.startswith(("**:", ":**")) and _IN_A_LABEL.search(before[-40:]):
        return False
    is_a_heading_or_code = before.lstrip().startswith("#") or before.count("`") % 2 == 1
    is_mid_sentence = bool(re.search(r"(?:\w[,:]?|:\*\*|\*\*:|[+&]) \(?\**$", before[-8:]))
    is_set_apart = before.endswith("**") and after.startswith("**")
    return not word.islower() and not is_a_heading_or_code and (is_mid_sentence or is_set_apart)
