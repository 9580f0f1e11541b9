"""Whether a file's text lives on somewhere: renamed, moved, split or merged."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property, lru_cache

from memlint.memory.documents import Document, Documents
from memlint.memory.words import words_by_line
from memlint.model import is_markdown

_RUN = 4
# Many pairs of samples differ in the same files.
_REMEMBERED_FILES = 4096
Files = Mapping[str, str]
"""Path to blob."""


@lru_cache(_REMEMBERED_FILES)
def phrases(text: str) -> frozenset[int]:
    """Hashes of each run of words within a line, and of each shorter line."""
    found: set[int] = set()
    for words in words_by_line(text.lower()):
        if len(words) >= _RUN:
            found.update(_runs(words))
        else:
            found.add(hash(tuple(words)))
    return frozenset(found)


def phrases_held(text: str) -> set[int]:
    """All that `phrases` could ask for, however the text was wrapped then."""
    lines = words_by_line(text.lower())
    short = {hash(tuple(words)) for words in lines if len(words) < _RUN}
    return short.union(_runs([word for words in lines for word in words]))


def _runs(words: list[bytes]) -> Iterable[int]:
    return map(hash, zip(words, words[1:], words[2:], words[3:], strict=False))


@lru_cache(_REMEMBERED_FILES)
def _phrases_gained(old: str, new: str) -> set[int]:
    had = set(old.split("\n"))
    return phrases_held("\n".join(line for line in new.split("\n") if line not in had))


def content(document: Document) -> str:
    return document.body if document.body.strip() else document.text


class Survival:
    """What became of the text of `before` in `after`.

    Only text that a file gained counts as surviving there. A line that it had before is shared boilerplate.
    """

    def __init__(self, before: Files, after: Files, memories: Collection[str], documents: Documents) -> None:
        self._before, self._after, self._memories, self._documents = before, after, memories, documents

    @cached_property
    def _changed(self) -> Files:
        return {p: blob for p, blob in self._after.items() if self._before.get(p) != blob and is_markdown(p)}

    def _gains(self, in_memories: bool) -> list[set[int]]:
        edits = [(self._before.get(p), new) for p, new in self._changed.items() if (p in self._memories) == in_memories]
        self._documents.preload(blob for edit in edits for blob in edit if blob)
        of = self._documents.of
        return [_phrases_gained(of(old).text if old else "", of(new).text) for old, new in edits]

    @cached_property
    def _in_memories(self) -> list[set[int]]:
        return self._gains(in_memories=True)

    @cached_property
    def _elsewhere(self) -> list[set[int]]:
        return self._gains(in_memories=False)

    @cached_property
    def _kept(self) -> set[str]:
        return {blob for path, blob in self._after.items() if path in self._memories}

    @cached_property
    def _kept_bodies(self) -> set[str]:
        self._documents.preload(self._kept)
        return {self._documents.of(blob).body.strip() for blob in self._kept} - {""}

    def share(self, wanted: frozenset[int]) -> float:
        """How much of some text turned up again, in a memory or not."""
        missing = _missing(wanted, self._in_memories)
        return 1 - len(missing and _missing(missing, self._elsewhere)) / max(len(wanted), 1)

    def lost_and_moved(self, missing: Collection[str]) -> tuple[list[str], list[str]]:
        """Of files that are gone: those lost, and those moved out of every store. The rest live on."""
        pending = {path: self._before[path] for path in sorted(missing) if self._before[path] not in self._kept}
        self._documents.preload(pending.values())
        documents = {path: self._documents.of(blob) for path, blob in pending.items()}
        texts = {p: phrases(content(d)) for p, d in documents.items() if d.body.strip() not in self._kept_bodies}
        if not texts:
            return [], []
        holders = Counter(phrase for found in texts.values() for phrase in found)
        shared = {phrase for phrase, count in holders.items() if count > 1}
        own = {path: found - shared or found for path, found in texts.items()}
        in_no_memory = _missing(frozenset(holders), self._in_memories)
        left = [path for path in own if not own[path] or 2 * len(own[path] & in_no_memory) > len(own[path])]
        nowhere = _missing(in_no_memory, self._elsewhere) if left else in_no_memory
        outside = set(self._changed.values())
        moved = [p for p in left if pending[p] in outside or (own[p] and 2 * len(own[p] & nowhere) <= len(own[p]))]
        return sorted(set(left).difference(moved)), moved


def _missing(wanted: frozenset[int], gains: Iterable[set[int]]) -> frozenset[int]:
    return wanted.difference(*(wanted & gain for gain in gains))
