"""Whether a file's text lives on somewhere: renamed, moved, split or merged."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property

from memlint.evidence.loss.timeline import Files
from memlint.memory.documents import Document, Documents, words_of
from memlint.model import is_markdown

_RUN = 4


def phrases(text: str) -> set[int]:
    """Hashes of each run of words within a line, and of each shorter line."""
    found: set[int] = set()
    for line in text.lower().split("\n"):
        words = words_of(line)
        if len(words) >= _RUN:
            found.update(_runs(words))
        elif words:
            found.add(hash(tuple(words)))
    return found


def phrases_held(text: str) -> set[int]:
    """All that `phrases` could ask for, however the text was wrapped then."""
    return phrases(text).union(_runs(words_of(text.lower())))


def _runs(words: list[str]) -> Iterable[int]:
    return map(hash, zip(*(words[start:] for start in range(_RUN)), strict=False))


def content(document: Document) -> str:
    return document.body if document.body.strip() else document.text


class Survival:
    """What became of the text of `before` in `after`.

    Only text that a file gained counts: what its neighbours always said too is boilerplate.
    """

    def __init__(self, before: Files, after: Files, memories: Collection[str], documents: Documents) -> None:
        self._before, self._after, self._memories, self._documents = before, after, memories, documents

    @cached_property
    def _changed(self) -> Mapping[str, str]:
        return {p: blob for p, blob in self._after.items() if self._before.get(p) != blob and is_markdown(p)}

    def _gained(self, in_memories: bool) -> set[int]:
        changed = {p: blob for p, blob in self._changed.items() if (p in self._memories) == in_memories}
        self._documents.preload([*changed.values(), *filter(None, map(self._before.get, changed))])
        gained: set[int] = set()
        for path, blob in changed.items():
            text = self._documents.of(blob).text
            if path in self._before:
                had = set(self._documents.of(self._before[path]).text.split("\n"))
                text = "\n".join(line for line in text.split("\n") if line not in had)
            gained |= phrases_held(text)
        return gained

    @cached_property
    def _in_memories(self) -> set[int]:
        return self._gained(in_memories=True)

    @cached_property
    def _elsewhere(self) -> set[int]:
        return self._gained(in_memories=False)

    def share(self, wanted: set[int]) -> float:
        """How much of some text turned up again, in a memory or not."""
        missing = wanted - self._in_memories
        return 1 - len(missing and missing - self._elsewhere) / max(len(wanted), 1)

    def sort(self, missing: Collection[str]) -> tuple[list[str], list[str]]:
        """Of files that are gone: those lost, and those moved out of every store. The rest live on."""
        kept = {blob for path, blob in self._after.items() if path in self._memories}
        pending = {path: self._before[path] for path in sorted(missing) if self._before[path] not in kept}
        if not pending:
            return [], []
        self._documents.preload([*pending.values(), *kept])
        bodies = {self._documents.of(blob).body.strip() for blob in kept} - {""}
        documents = {p: d for p, b in pending.items() if (d := self._documents.of(b)).body.strip() not in bodies}
        texts = {path: phrases(content(document)) for path, document in documents.items()}
        holders = Counter(phrase for found in texts.values() for phrase in found)
        outside = set(self._changed.values())
        lost: list[str] = []
        moved: list[str] = []
        for path, found in texts.items():
            own = {phrase for phrase in found if holders[phrase] == 1} or found
            if own and 2 * len(own & self._in_memories) >= len(own):
                continue
            is_moved = pending[path] in outside or (own and self.share(own) >= 0.5)
            (moved if is_moved else lost).append(path)
        return lost, moved
