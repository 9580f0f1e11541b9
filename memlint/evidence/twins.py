"""Memories with the same body, or nearly, found without comparing every pair."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from itertools import chain, pairwise
from typing import NamedTuple

_LEAST_SHARE = 0.9
# The same words in another order are another text. One changed word breaks two pairs, hence the slack.
_LEAST_SHARE_OF_PAIRS = 0.7
_LEAST_WORDS_TO_BE_NEAR = 10
_MOST_HOLDERS, _MOST_CANDIDATES, _FEW = 50, 5, 10


class Twin(NamedTuple):
    path: str
    original: str
    share: float
    """Of the longer one's words; 1 for the same body."""


def twins(bodies: Mapping[str, str], among: Collection[str] | None = None) -> list[Twin]:
    """`bodies` are by path, originals first. With `among`, only pairs that involve one of those paths."""
    if among is not None and len(among) <= _FEW:
        lengths = [len(bodies[path]) for path in among]
        bodies = {p: body for p, body in bodies.items() if any(0.7 * n <= len(body) <= n / 0.7 for n in lengths)}
    texts = {path: " ".join(body.lower().split()) for path, body in bodies.items()}
    first: dict[str, str] = {}
    found = {p: Twin(p, first[text], 1) for p, text in texts.items() if text and first.setdefault(text, p) != p}
    words = {path: text.split() for text, path in first.items() if text.count(" ") >= _LEAST_WORDS_TO_BE_NEAR - 1}
    order = {path: position for position, path in enumerate(bodies)}
    for pair in _candidates({path: set(text) for path, text in words.items()}):
        original, path = sorted(pair, key=order.__getitem__)
        if path not in found and (share := _share(words[original], words[path])) >= _LEAST_SHARE:
            found[path] = Twin(path, original, min(share, 0.99))
    return [twin for twin in found.values() if among is None or twin.path in among or twin.original in among]


def _candidates(vocabularies: Mapping[str, set[str]]) -> Iterator[tuple[str, str]]:
    """A near copy lacks few of a text's words, so it must hold most of that text's rarest ones."""
    frequency = Counter(chain.from_iterable(vocabularies.values()))
    unique = {word for word, count in frequency.items() if count == 1}
    rarest: dict[str, list[str]] = {}
    for path, words in vocabularies.items():
        shared = words - unique
        if len(shared) >= 0.8 * len(words):
            rarest[path] = sorted(sorted(shared), key=frequency.__getitem__)[: len(words) // 5 + 2]
    holders: dict[str, list[str]] = {word: [] for words in rarest.values() for word in words}
    for path in rarest:
        for word in holders.keys() & vocabularies[path]:
            holders[word].append(path)
    for path, rare in rarest.items():
        hits = Counter(chain.from_iterable(holders[word][:_MOST_HOLDERS] for word in rare))
        for other, count in hits.most_common(_MOST_CANDIDATES + 1):
            if other != path and 3 * count >= len(rare):
                yield path, other


def _share(one: list[str], other: list[str]) -> float:
    longest = max(len(one), len(other))
    share = (Counter(one) & Counter(other)).total() / longest
    if share < _LEAST_SHARE:
        return share
    in_order = (Counter(pairwise(one)) & Counter(pairwise(other))).total() / longest
    return share if in_order >= _LEAST_SHARE_OF_PAIRS else in_order
