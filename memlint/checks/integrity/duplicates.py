"""Memories with the same body, or nearly, found without comparing every pair."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple
from zlib import crc32

from memlint.engine.fixtures import fixture
from memlint.engine.session import Session
from memlint.memory.memory import Memory
from memlint.model import Store

_LEAST_SHARE = 0.9
# The same words in another order are another text. One changed word breaks two pairs, hence the slack.
_LEAST_SHARE_OF_PAIRS = 0.7
_LEAST_WORDS_TO_BE_NEAR = 10
_SKETCH_WORDS, _MOST_HOLDERS = 12, 40
Words = Sequence[bytes]


class Twin(NamedTuple):
    path: str
    original: str
    share: float
    """Of the longer one's words; 1 for the same body."""


@fixture(replaceable=True)
def twins(store: Store, _session: Session) -> Sequence[Twin]:
    base = _session.at_base

    def seniority(memory: Memory) -> tuple[bool, int, str]:
        """The copy is the one that the change added; failing that, the one with the longer name."""
        path = _session.renamed_from.get(memory.path, memory.path)
        return base is not None and path not in base.tree, len(path), path

    memories = [m for m in _session.memories(store.files) if not m.is_index and m.path not in _session.tree.links]
    bodies = {memory.path: memory.body for memory in sorted(memories, key=seniority)}
    # Reports that are written to a template every day are much alike, and none is a copy.
    journals = {memory.path for memory in memories if memory.is_journal}
    return [twin for twin in _twins(bodies) if twin.share == 1 or journals.isdisjoint(twin[:2])]


def _twins(bodies: Mapping[str, str]) -> list[Twin]:
    """`bodies` are by path, originals first."""
    first: dict[tuple[bytes, ...], str] = {}
    found: dict[str, Twin] = {}
    for path, body in bodies.items():
        words = _words(body)
        if words and first.setdefault(words, path) != path:
            found[path] = Twin(path, first[words], 1)
    paths, texts = list(first.values()), list(first)
    for original, copy in _candidates(texts):
        if paths[copy] not in found and (share := _share(texts[original], texts[copy])) >= _LEAST_SHARE:
            found[paths[copy]] = Twin(paths[copy], paths[original], min(share, 0.99))
    return list(found.values())


def _words(body: str) -> tuple[bytes, ...]:
    return tuple(body.encode().lower().split())


def _candidates(texts: Sequence[Words]) -> Iterator[tuple[int, int]]:
    """Pairs of positions, the earlier first.

    A sketch is the words with the lowest hashes, which is a fair sample. Near copies have most of theirs in common,
    so some two neighbours in one sketch are neighbours in the other.
    """
    holders: dict[tuple[int, int], list[int]] = {}
    sketches: dict[int, set[int]] = {}
    for position, words in enumerate(texts):
        if len(words) < _LEAST_WORDS_TO_BE_NEAR:
            continue
        lowest = _sketch(words)
        sketch = sketches[position] = set(lowest)
        others: set[int] = set()
        for neighbours in pairwise(lowest):
            found = holders.setdefault(neighbours, [])
            # What many sketches hold is boilerplate, and would make this quadratic.
            if len(found) < _MOST_HOLDERS:
                others.update(found)
                found.append(position)
        yield from ((other, position) for other in sorted(others) if 2 * len(sketch & sketches[other]) >= len(sketch))


def _sketch(words: Words) -> list[int]:
    distinct = set(words)
    ceiling = 2 * _SKETCH_WORDS * 2**32 // len(distinct)  # sorting only the hashes that may be lowest is quicker
    return sorted([value for value in map(crc32, distinct) if value < ceiling])[:_SKETCH_WORDS]


def _share(one: Words, other: Words) -> float:
    longest = max(len(one), len(other))
    if min(len(one), len(other)) < _LEAST_SHARE * longest:
        return 0
    share = (Counter(one) & Counter(other)).total() / longest
    if share < _LEAST_SHARE:
        return share
    in_order = (Counter(pairwise(one)) & Counter(pairwise(other))).total() / longest
    return share if in_order >= _LEAST_SHARE_OF_PAIRS else in_order
