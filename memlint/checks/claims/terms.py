"""Looking for many names and literals in a file at once."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from memlint.checks.claims.sources import words_in

# Up to this many, looking for each is quicker than cutting the file into words.
_FEW = 20


class Terms:
    """Those that are still wanted. Beyond a few, a search costs the same however many they are."""

    def __init__(self, terms: Iterable[bytes]) -> None:
        self.wanted = set(terms)
        self._words = set(self.wanted)
        self._phrases: dict[bytes, dict[bytes, set[bytes]]] = {}
        for term in self.wanted:
            if (words := words_in(term)) and words != [term]:
                self._words.update(words)
                self._phrases.setdefault(max(words, key=len), {})[term] = set(words)

    def held_by(self, data: bytes) -> set[bytes]:
        if len(self.wanted) <= _FEW:
            return {term for term in self.wanted if term in data and holds(data, term)}
        present = self._words.intersection(words_in(data))
        found = present & self.wanted
        for anchor in self._phrases.keys() & present:
            phrases = self._phrases[anchor].items()
            found.update(phrase for phrase, words in phrases if words <= present and holds(data, phrase))
        return found

    def discard(self, term: bytes) -> None:
        self.wanted.discard(term)
        self._phrases.get(max(words_in(term), key=len, default=b""), {}).pop(term, None)


def holds(data: bytes, term: bytes) -> bool:
    return next(places_in(data, term), None) is not None


def places_in(data: bytes, term: bytes) -> Iterator[int]:
    """Where it starts, other than inside a longer word."""
    opens_a_word, ends_a_word = words_in(term[:1]), words_in(term[-1:])
    start = data.find(term)
    while start >= 0:
        end = start + len(term)
        before, after = data[max(0, start - 1) : start], data[end : end + 1]
        if not ((opens_a_word and words_in(before)) or (ends_a_word and words_in(after))):
            yield start
        start = data.find(term, end)
