"""Looking for many names and literals in a file at once."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ahocorasick_rs import BytesAhoCorasick, Implementation

from memlint.checks.claims.sources import is_word, spaced_words

_FEW = 3  # up to this many, looking for each is quicker
_MOST_FOR_A_TABLE = 3000  # the quickest kind of automaton takes kilobytes for each term
_WASTE_FOR_A_TERM = 50
_LETTERS = frozenset(bytes([byte]) for byte in range(128) if is_word(bytes([byte])))


class Terms:
    """Those that are still wanted. A search costs much the same however many they are."""

    def __init__(self, terms: Iterable[bytes]) -> None:
        self.wanted = set(terms)
        self._sought: list[bytes] = []
        self._automaton: BytesAhoCorasick | None = None
        self._waste = 0

    def held_by(self, data: bytes) -> set[bytes]:
        if len(self.wanted) <= _FEW:
            return {term for term in self.wanted if term in data and holds(data, term)}
        is_wasteful = self._waste > _WASTE_FOR_A_TERM * len(self.wanted) and len(self.wanted) < 0.9 * len(self._sought)
        if self._automaton is None or is_wasteful:
            self._rebuild()
        assert self._automaton
        matches = self._automaton.find_matches_as_indexes(_spaced(data), overlapping=True)
        if not matches:
            return set()
        seen = {self._sought[index] for index, _, _ in matches}
        self._waste += len(matches) - len(seen & self.wanted)
        return {term for term in seen & self.wanted if is_word(term) or holds(data, term)}

    def discard(self, term: bytes) -> None:
        self.wanted.discard(term)

    def _rebuild(self) -> None:
        """Without the terms that were discarded, whose matches have by now cost more than this does."""
        self._sought, self._waste = list(self.wanted), 0
        kind = Implementation.DFA if len(self._sought) <= _MOST_FOR_A_TABLE else Implementation.ContiguousNFA
        self._automaton = BytesAhoCorasick(list(map(_spaced_term, self._sought)), implementation=kind)


def _spaced(data: bytes) -> bytes:
    return b" %b " % spaced_words(data)


def _spaced_term(term: bytes) -> bytes:
    """The spaces around it keep it from matching inside a longer word."""
    return b" " * (term[:1] in _LETTERS) + spaced_words(term) + b" " * (term[-1:] in _LETTERS)


def holds(data: bytes, term: bytes) -> bool:
    return next(places_in(data, term), None) is not None


def places_in(data: bytes, term: bytes) -> Iterator[int]:
    """Where it starts, other than inside a longer word."""
    opens_a_word, ends_a_word = term[:1] in _LETTERS, term[-1:] in _LETTERS
    start = data.find(term)
    while start >= 0:
        end = start + len(term)
        is_joined = opens_a_word and data[start - 1 : start] in _LETTERS
        if not (is_joined or (ends_a_word and data[end : end + 1] in _LETTERS)):
            yield start
        start = data.find(term, end)
