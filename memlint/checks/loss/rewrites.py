"""Whether the subject of lost text lives on in what the same change wrote: condensed, translated or restated."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import chain, filterfalse

from memlint.checks.loss.phrases import UNSPACED_LETTER, may_be_unspaced
from memlint.patterns import regex

_WORD = regex(r"[^\W\d_]\w{3,}")
_MARKS_TO_SPACES = bytes(byte if byte > 127 or re.match(r"\w", chr(byte)) else 32 for byte in range(256)).lower()
_UNSPACED_PAIR = f"(?=({UNSPACED_LETTER}{{2}}))"
# What a translation leaves alone: code, paths, links and names such as retry_limit or PostgreSQL.
_NAME = regex(r"`([^`\n]{3,80})`|(?<![\w./])([A-Za-z]\w*+(?:[./]\w\w++)+|[A-Za-z]++_\w+|[A-Z]?[a-z]++[A-Z]\w*)")
_MOST_HOLDERS, _MOST_WRITERS, _MOST_HEIRS, _FEWEST_SHARED = 3, 10, 3, 3


@lru_cache(8192)
def _words(text: str) -> set[bytes]:
    """The short ones are still among them."""
    words = set(text.encode().translate(_MARKS_TO_SPACES).split())
    # The pattern is slow, so it sees only what is more than ASCII letters.
    mixed = list(filterfalse(bytes.isalpha, words))
    words.difference_update(mixed)
    rest = b" ".join(mixed).decode().lower()
    pairs = re.findall(_UNSPACED_PAIR, rest) if may_be_unspaced(rest) else []
    words.update(map(str.encode, _WORD.findall(rest) + pairs))
    return words


def _long(words: Iterable[bytes]) -> set[bytes]:
    return {word for word in words if len(word) > 3}


@lru_cache(8192)
def _names(text: str) -> set[str]:
    return {code or name for code, name in _NAME.findall(text)}


class Rewrites:
    def __init__(self, earlier: Sequence[str], written: Mapping[str, str], asked: Iterable[str]) -> None:
        """`earlier` has the text of each memory before the change, and `written` the new text in each file.

        `asked` are the texts that `heir` may be given.
        """
        holders, most = Counter(chain.from_iterable(map(_words, earlier))), max(_MOST_HOLDERS, len(earlier) / 8)
        self._common = _long(word for word, count in holders.items() if count > most)
        self._written, self._asked = written, asked

    def _uncommon_words(self, path: str) -> set[bytes]:
        return _long(_words(self._written.get(path, "")) - self._common)

    @cached_property
    def _writers(self) -> Mapping[bytes, list[str]]:
        """The files in which the change wrote each word."""
        wanted, writers = _long(set().union(*map(_words, self._asked)) - self._common), defaultdict(list)
        for path, text in self._written.items():
            for word in wanted & _words(text):
                writers[word].append(path)
        return writers

    @cached_property
    def _names(self) -> Mapping[str, str]:
        return {name: path for path, text in self._written.items() for name in _names(text)}

    def heir(self, path: str, text: str, kept: str) -> str | None:
        """The file that does most to carry on the subject of a memory's text, if the change does carry it on.

        `kept` is the part of the text that stayed as it was, whose words prove nothing.
        """
        subject = _long(_words(text) - self._common - _words(kept))
        own = self._uncommon_words(path)
        # The same file needs less proof than another: an accidental overwrite shares about a tenth.
        if len(subject & own) >= max(_FEWEST_SHARED, 0.1 * len(subject), min(len(subject), len(own)) / 3):
            return path
        writers = [paths for word in subject if len(paths := self._writers.get(word, ())) <= _MOST_WRITERS]
        votes = Counter(chain.from_iterable(writers))
        best = sorted(votes, key=lambda other: (-votes[other], other))[:_MOST_HEIRS]
        if best and (shared := votes[best[0]]) >= _FEWEST_SHARED:
            is_restated = shared >= 0.3 * len(subject)
            is_condensed = shared >= 0.1 * len(subject) and shared >= 0.5 * len(self._uncommon_words(best[0]))
            is_split = sum(any(other in paths for other in best) for paths in writers) >= 0.5 * len(subject)
            if is_restated or is_condensed or is_split:
                return best[0]
        names = {name for name in _names(text) - _names(kept) if name.lower().encode() not in self._common}
        homes = sorted(self._names[name] for name in names if name in self._names)
        is_translated = len(homes) >= _FEWEST_SHARED and 3 * len(homes) >= 2 * len(names)
        return Counter(homes).most_common(1)[0][0] if is_translated else None
