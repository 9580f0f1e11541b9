"""Memories with the same body, or nearly, or wholly inside another, found without comparing every pair."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple
from zlib import crc32

from memlint.engine.fixtures import fixture
from memlint.engine.session import Session, per_session
from memlint.memory.memory import Memory
from memlint.model import Store
from memlint.patterns import regex

_LEAST_SHARE = 0.9
# The same words in another order are another text. One changed word breaks two pairs, hence the slack.
_LEAST_SHARE_OF_PAIRS = 0.7
_LEAST_WORDS_TO_BE_NEAR = 10
_SKETCH_WORDS, _MOST_HOLDERS = 12, 40
_TITLE = regex(r"\s*+#++ .*")
Words = tuple[bytes, ...]


class Twin(NamedTuple):
    path: str
    original: str
    share: float
    """Of the longer one's words; 1 for the same body."""


class _Copies(NamedTuple):
    twins: Sequence[Twin]
    enclosed: Mapping[str, str]


@fixture(replaceable=True)
def twins(store: Store, _session: Session) -> Sequence[Twin]:
    return _copies_by_store(_session)(store).twins


@fixture()
def enclosed(store: Store, _session: Session) -> Mapping[str, str]:
    """For each memory whose body is wholly inside a longer one, the path of that one."""
    return _copies_by_store(_session)(store).enclosed


def may_have_copies(session: Session, memory: Memory, earlier_body: str) -> bool:
    """Whether it, or the body that it had, may pair with another. For one memory, this is quicker than the fixtures."""
    versions = [(words, set(words)) for words in {_words(memory.body), _words(earlier_body)} if words]
    others = (_words(session.document(path).body) for path in memory.store.files if path != memory.path)
    return any(_may_pair(own, vocabulary, other) for other in others for own, vocabulary in versions)


def _may_pair(own: Words, vocabulary: set[bytes], other: Words) -> bool:
    """A body that is inside another has its last words there."""
    own_end, end = own[-_LEAST_WORDS_TO_BE_NEAR:], other[-_LEAST_WORDS_TO_BE_NEAR:]
    if len(end) == _LEAST_WORDS_TO_BE_NEAR and vocabulary.issuperset(end) and _spaced(end) in _spaced(own):
        return True
    if len(own) < len(other) and all(map(other.__contains__, own_end)) and _spaced(own_end) in _spaced(other):
        return True
    is_as_long = min(len(own), len(other)) >= _LEAST_SHARE * max(len(own), len(other))
    return is_as_long and sum(map(vocabulary.__contains__, other)) >= _LEAST_SHARE * len(other)


@per_session
def _copies_by_store(session: Session) -> Callable[[Store], _Copies]:
    return cache(partial(_copies, session))


def _copies(session: Session, store: Store) -> _Copies:
    if store.holds_instructions:
        return _Copies([], {})  # each agent reads its own file, so copies are meant
    base = session.at_base

    def seniority(memory: Memory) -> tuple[bool, int, str]:
        """The copy is the one that the change added; failing that, the one with the longer name."""
        path = session.renamed_from.get(memory.path, memory.path)
        return base is not None and path not in base.tree, len(path), path

    left_out = {store.index, *session.tree.links, *store.rewritten}
    memories = sorted((m for m in session.memories(store.files) if m.path not in left_out), key=seniority)
    words = {memory.path: _words(memory.body) for memory in memories}
    # Reports that are written to a template every day are much alike, and none is a copy.
    journals = {memory.path for memory in memories if memory.is_journal}
    alike = [twin for twin in _twins(words) if twin.share == 1 or journals.isdisjoint(twin[:2])]
    settled = journals | {twin.path for twin in alike}
    untitled = {m.path: words[m.path][_title_words(m.body) :] for m in memories if m.path not in settled}
    return _Copies(alike, _enclosed(untitled))


def _twins(bodies: Mapping[str, Words]) -> list[Twin]:
    """`bodies` are by path, originals first."""
    first: dict[Words, str] = {}
    found: dict[str, Twin] = {}
    for path, words in bodies.items():
        if words and first.setdefault(words, path) != path:
            found[path] = Twin(path, first[words], 1)
    paths, texts = list(first.values()), list(first)
    for original, copy in _candidates(texts):
        if paths[copy] not in found and (share := _share(texts[original], texts[copy])) >= _LEAST_SHARE:
            found[paths[copy]] = Twin(paths[copy], paths[original], min(share, 0.99))
    return list(found.values())


def _enclosed(bodies: Mapping[str, Words]) -> dict[str, str]:
    """A text is looked for only in those that hold the three words at its middle."""
    by_middle: dict[Words, list[str]] = {}
    for path, words in bodies.items():
        if len(words) >= _LEAST_WORDS_TO_BE_NEAR:
            by_middle.setdefault(words[len(words) // 2 :][:3], []).append(path)
    middles = {middle for middle, paths in by_middle.items() if len(paths) <= _MOST_HOLDERS}
    found: dict[str, str] = {}
    for outer, words in bodies.items():
        held = middles.intersection(zip(words, words[1:], words[2:], strict=False))
        shorter = [path for middle in held for path in by_middle[middle] if len(bodies[path]) < len(words)]
        text = _spaced(words) if shorter else b""
        found |= {path: outer for path in shorter if path not in found and _spaced(bodies[path]) in text}
    return found


def _spaced(words: Words) -> bytes:
    return b" %b " % b" ".join(words)


def _title_words(body: str) -> int:
    title = _TITLE.match(body)
    return len(_words(title[0])) if title else 0


def _words(body: str) -> Words:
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
    return sorted(filter(ceiling.__gt__, map(crc32, distinct)))[:_SKETCH_WORDS]


def _share(one: Words, other: Words) -> float:
    longest = max(len(one), len(other))
    if min(len(one), len(other)) < _LEAST_SHARE * longest:
        return 0
    share = (Counter(one) & Counter(other)).total() / longest
    if share < _LEAST_SHARE:
        return share
    in_order = (Counter(pairwise(one)) & Counter(pairwise(other))).total() / longest
    return share if in_order >= _LEAST_SHARE_OF_PAIRS else in_order
