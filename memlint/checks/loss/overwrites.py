"""Text that went while its file stayed: the evidence for `overwrite`."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from memlint.checks.loss.samples import Step
from memlint.checks.loss.survival import Files, Survival, content, phrases, phrases_held
from memlint.checks.loss.timeline import Reference, Timeline
from memlint.checks.loss.verdict import Loss, LossKind, Thresholds
from memlint.git.trees import Edits, edits_between
from memlint.memory.documents import Document
from memlint.memory.markdown import listed_files
from memlint.memory.memory import is_journal
from memlint.memory.words import words_of
from memlint.model import path_in_store

_LONG_LINES, _LONG_BYTES, _PLACEHOLDER_WORDS = 10, 1024, 3
_STUB = re.compile(
    r"^\W{0,9}(?:\.\.\.|…)\W{0,9}$|^\W{0,9}(?:unchanged|truncated|same as before)\W{0,9}$"
    r"|\b(?:rest|remainder|remaining|existing|previous|other|everything else)\b.{0,50}"
    r"\b(?:unchanged|the same|omitted|as before|as is|truncated)\b"
    r"|(?:\.\.\.|…|[\[(<]).{0,9}\b(?:rest of|existing content|previous content)",
    re.IGNORECASE,
)


def is_stub_line(line: str) -> bool:
    return len(line) < 120 and bool(_STUB.search(line))


def is_placeholder(body: str) -> bool:
    prose = (line for line in body.split("\n") if not line.startswith("#"))
    return sum(len(words_of(line)) + len(line) // 40 for line in prose) <= _PLACEHOLDER_WORDS


def keeps_most_lines(before: Document, after: Document) -> bool:
    lines, kept = _written_lines(before), set(after.text.split("\n"))
    return 2 * sum(line in kept for line in lines) >= len(lines)


def _written_lines(document: Document) -> list[str]:
    return [line for line in document.body.split("\n") if line.strip()]


class Overwrites:
    def __init__(self, timeline: Timeline, reference: Reference) -> None:
        self._timeline, self._reference = timeline, reference
        self._documents = timeline.documents
        self._survivals: dict[int | None, Survival] = {}

    def __iter__(self) -> Iterator[Loss]:
        timeline, base = self._timeline, self._reference.base
        changes: list[tuple[int | None, Edits]]
        if base is None:
            changes = [(position, step.edits) for position, step in enumerate(timeline.steps)]
        else:
            changes = [(None, edits_between(base, timeline.files))]
        changes = [(position, self._of_memories(edits)) for position, edits in changes]
        self._documents.preload(b for _, edits in changes for edit in edits.values() if edit[0] for b in edit if b)
        losses: dict[str, Loss] = {}
        for position, edits in changes:
            for loss in self._in_change(position, edits):
                step = self._step(position, loss)
                is_old = position is not None and position < self._reference.position
                commit = step.commit if step else None
                loss = replace(loss, commit=commit, is_old=is_old, is_error=loss.is_error and not is_old)
                if loss.path not in losses or loss.is_error >= losses[loss.path].is_error:
                    losses[loss.path] = loss
        return iter(losses.values())

    def _of_memories(self, edits: Edits) -> Edits:
        # A memory bank's active context is meant to be rewritten.
        membership = self._timeline.membership
        return {p: e for p, e in edits.items() if p in membership and not p.lower().endswith("activecontext.md")}

    def _step(self, position: int | None, loss: Loss) -> Step | None:
        return self._timeline.last_step_to_change(loss.lost) if position is None else self._timeline.steps[position]

    def _before(self, position: int | None) -> Files:
        return self._reference.base or {} if position is None else self._timeline.sample(position)

    def _in_change(self, position: int | None, edits: Edits) -> Iterator[Loss]:
        owner = self._timeline.owner
        shrunk = {owner[p] for p, (old, new) in edits.items() if p in owner and self._size(new) < self._size(old)}
        covered: set[str] = set()
        for store in sorted(shrunk):
            own = {path: edit for path, edit in edits.items() if owner.get(path) == store}
            loss, wiped = self._store_loss(store, position, own)
            covered |= wiped
            if loss:
                covered.update(loss.lost)
                yield loss
        for path, (old, new) in edits.items():
            is_candidate = old and new and path in self._timeline.files and path not in covered
            if is_candidate and (loss := self._file_loss(path, position, str(old), str(new))):
                yield loss

    def _size(self, blob: str | None) -> int:
        return len(self._documents.of(blob).text.strip().encode()) if blob else 0

    @cached_property
    def _indexes(self) -> set[str | None]:
        return {store.index for store in self._timeline.membership.stores.values()}

    def _store_loss(self, store: str, position: int | None, edits: Edits) -> tuple[Loss | None, set[str]]:
        """The loss of most of a store's bytes; and the files that `wipe` reports instead."""
        timeline = self._timeline
        before = timeline.counted({p: b for p, b in self._before(position).items() if timeline.owner.get(p) == store})
        emptied = {path for path, (old, new) in edits.items() if self._size(old) and not self._size(new)}
        added = sum(not old for old, _ in edits.values()) if position is not None else 0
        severity = Thresholds().severity(len(emptied) - added, len(before))
        if severity or len(before) < Thresholds.min_files:
            return None, emptied if severity == 2 else set()
        # An index shrinks because its memories went, which is judged on its own.
        edits = {path: edit for path, edit in edits.items() if path not in self._indexes}
        fall = sum(self._size(old) - self._size(new) for old, new in edits.values())
        total = sum(self._documents.blobs.size(blob) or 0 for blob in before.values())
        if 2 * fall <= total:
            return None, set()
        gone = Counter[str]()
        for path, (old, _) in edits.items():
            if old and any(self._survival(position).lost_and_moved([path])):
                gone[path] = round(
                    self._size(old) * self._missing_share(path, position, content(self._documents.of(old)))
                )
        lost_bytes = min(fall, gone.total())
        if 2 * lost_bytes <= total:
            return None, set()
        lost = sorted(path for path, size in gone.items() if 2 * size > self._size(before.get(path)) > 0)
        percent = round(100 * lost_bytes / total, 1)
        return Loss(store, "bytes", True, total, total - fall, percent, lost, {p: before[p] for p in lost}), set()

    def _file_loss(self, path: str, position: int | None, old: str, new: str) -> Loss | None:
        before, after = self._documents.of(old), self._documents.of(new)
        if (after.problem and new in self._documents.blobs.missing) or "limit" in (after.problem or ""):
            return None
        if keeps_most_lines(before, after):
            return None
        lines, kept = _written_lines(before), set(after.text.split("\n"))
        if path in self._indexes:
            lines = [line for line in lines if listed_files(path, line.lstrip()) <= self._timeline.current.keys()]
        store = self._timeline.owner.get(path, ".")
        has_stub = any(is_stub_line(line) for line in kept.difference(lines))
        text = "\n".join(lines)
        kind: LossKind
        if len(lines) >= _LONG_LINES and (has_stub or is_placeholder(after.body)):
            kind, least = "stub", 0.5
        elif len(lines) >= _LONG_LINES and is_journal(path_in_store(path, store)):
            kind, least = "journal", 0.9
        elif len(text.encode()) >= _LONG_BYTES and 10 * self._size(new) < self._size(old):
            kind, least = "shrunk", 0.5
        else:
            return None
        missing = self._missing_share(path, position, text)
        if missing < least:
            return None
        left = len(_written_lines(after))
        return Loss(path, kind, kind != "shrunk", len(lines), left, round(100 * missing, 1), [path], {path: old})

    def _missing_share(self, path: str, position: int | None, text: str) -> float:
        """How much of `text` is neither still in its file nor anywhere else by now."""
        wanted = phrases(text)
        blob = self._timeline.files.get(path)
        missing = wanted - phrases_held(self._documents.of(blob).text) if blob else wanted
        return len(missing) * (1 - self._survival(position).share(missing)) / len(wanted) if missing else 0

    def _survival(self, position: int | None) -> Survival:
        if position not in self._survivals:
            timeline = self._timeline
            after = timeline.files
            if position is not None:
                # Outside the stores, look only at the files that this commit edited: there may be thousands of others.
                after = {p: b for p, b in after.items() if p in timeline.owner or p in timeline.steps[position].edits}
            self._survivals = {position: Survival(self._before(position), after, timeline.owner, self._documents)}
        return self._survivals[position]
