"""The one measure of loss: how much of the earlier text survives, in its own file or in any other."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from memlint.checks.loss.membership import Membership
from memlint.checks.loss.phrases import Phrases, not_held, phrases
from memlint.checks.loss.rewrites import Rewrites
from memlint.checks.loss.samples import Files
from memlint.checks.loss.templates import is_filled_in
from memlint.checks.loss.texts import Texts
from memlint.git.trees import Edits
from memlint.memory.markdown import listed_files
from memlint.model import is_markdown


class _Removal(NamedTuple):
    lines: Sequence[str]
    phrases: Phrases


class _Fate(NamedTuple):
    own: Phrases
    """What left the file, less the lines that other memories had already."""
    in_no_memory: Phrases
    nowhere: Phrases


class Survival:
    """What `edits` did to the text of `before`. Only `paths`, if they are given, are asked about."""

    def __init__(
        self, before: Files, edits: Edits, members: Membership, texts: Texts, paths: Iterable[str] | None = None
    ) -> None:
        self.before, self.edits, self.members, self.texts = before, edits, members, texts
        self._asked = [p for p in (edits if paths is None else paths) if p in edits and p in members and p in before]
        self._heirs: dict[str, str | None] = {}

    def after(self, path: str) -> str | None:
        return self.edits[path][1] if path in self.edits else self.before.get(path)

    @cached_property
    def removed(self) -> Mapping[str, Phrases]:
        """What left each file. It is quick to work out, and no more than this can be missing."""
        return {path: removal.phrases for path, removal in self._removals.items()}

    def missing(self, path: str) -> Phrases:
        """What left the file and is in no other."""
        return self._fates[path].nowhere if path in self._fates else set()

    def size(self, path: str) -> int:
        """In phrases, before the change."""
        return len(self.texts.phrases(path, self.before[path]))

    def is_smaller_than(self, path: str, size: int) -> bool:
        """Most edits are small, and then the top of the file shows that it is larger."""
        top = self.texts.lines(self.before[path])[: size // 2]
        is_shown = 2 * len(top) < self.texts.line_count(path, self.before[path]) and len(phrases(top)) >= size
        return (not is_shown or self.texts.is_opaque(path, self.before[path])) and self.size(path) < size

    def share(self, path: str) -> float:
        missing = len(self.missing(path))
        return missing and missing / self.size(path)

    def share_not_moved(self, path: str) -> float:
        """The same, where a copy that another file had already makes up for nothing."""
        written = {p: new for p, (_, new) in self.edits.items() if new and is_markdown(p)}
        return len(self._not_gained(self.removed.get(path, set()), written)) / self.size(path)

    def lost_and_moved(self, paths: Collection[str]) -> tuple[list[str], list[str]]:
        """Of files that are gone: those lost, and those moved out of every store. The rest live on."""
        fates = {path: self._fates[path] for path in sorted(paths) if path in self._fates}
        # What a template gave to many files says nothing of any one of them.
        holders = Counter(phrase for fate in fates.values() for phrase in fate.own)
        shared = {phrase for phrase, count in holders.items() if count > 1}
        lost: list[str] = []
        moved: list[str] = []
        for path, fate in fates.items():
            own = fate.own - shared or fate.own
            if 2 * len(own & fate.in_no_memory) > len(own):
                (lost if 2 * len(own & fate.nowhere) > len(own) else moved).append(path)
        return lost, moved

    def without_heirs(self) -> Survival:
        """For a caller that asks only whether there is a loss. Telling a rewrite takes a reading of every memory."""
        self._heirs = dict.fromkeys(self._asked)
        return self

    def heir(self, path: str) -> str | None:
        """The file in which the change rewrote this one, if it did."""
        if path not in self._heirs:
            is_possible = self._written and not self.texts.is_opaque(path, self.before[path])
            text, lines = self.texts.text(self.before[path]), self.texts.lines(self.before[path])
            kept = "\n".join(sorted(set(lines).intersection(self.texts.lines(self.after(path)))))
            self._heirs[path] = self._rewrites.heir(path, text, kept) if is_possible else None
        return self._heirs[path]

    @cached_property
    def _removals(self) -> Mapping[str, _Removal]:
        self.texts.documents.preload(blob for path in self._asked for blob in self.edits[path] if blob)
        renamed = {new for path, (_, new) in self.edits.items() if path in self.members}
        removals = {path: self._removal(path) for path in self._asked if self.before[path] not in renamed}
        return {path: removal for path, removal in removals.items() if removal.phrases}

    def _removal(self, path: str) -> _Removal:
        old, new = self.before[path], self.after(path)
        if (by_size := self.texts.lost_by_size(path, old, new)) is not None:
            return _Removal((), by_size)
        lines, gone = self.texts.removed(old, new)
        if lines and new and is_filled_in(self.texts.lines(old), self.texts.lines(new)):
            return _Removal((), set())
        if lines and path in self.members.indexes and (kept := self.texts.lines(new)):
            lines = self._without_settled_entries(path, lines, "\n".join(kept))
            gone = gone & phrases(lines)
        return _Removal(lines, gone)

    def _without_settled_entries(self, index: str, lines: Sequence[str], text: str) -> list[str]:
        """An index loses nothing when it rewords an entry, or drops one together with its memory."""
        listed = listed_files(index, text)
        targets = {line: listed_files(index, line.lstrip()) for line in lines}
        unlisted = set().union(*targets.values()) - listed
        living = {path for path in unlisted if self.after(path)}
        # Where it also drops as many living memories as it keeps, it was cut short, and not tidied.
        lost = unlisted if living and len(living) >= len(listed) else living
        return [line for line in lines if not targets[line] or not lost.isdisjoint(targets[line])]

    @cached_property
    def _fates(self) -> Mapping[str, _Fate]:
        if not self._removals:
            return {}
        alone = self._in_no_other_memory({line for removal in self._removals.values() for line in removal.lines})
        held = {blob for path in self.members.paths if (blob := self.after(path))}
        own = {
            path: gone if alone.issuperset(lines) else gone & phrases(filter(alone.__contains__, lines))
            for path, (lines, gone) in self._removals.items()
            if self.before[path] not in held
        }
        outside = {p: new for p, (_, new) in self.edits.items() if new and p not in self.members and is_markdown(p)}
        in_no_memory = self._not_gained(set().union(*own.values()), self._written_memories)
        nowhere = self._not_gained(in_no_memory, outside)
        copied = set(outside.values())
        return {
            path: _Fate(gone, gone & in_no_memory, set() if self.before[path] in copied else gone & nowhere)
            for path, gone in own.items()
        }

    def _in_no_other_memory(self, lines: set[str]) -> set[str]:
        """Less those that a memory had before the change and has still."""
        kept = [path for path in self._earlier if self.after(path) and not self.members.is_disposable(path)]
        self.texts.documents.preload(blob for path in kept for blob in (self.before[path], self.after(path)) if blob)
        for path in kept:
            if had := lines.intersection(self.texts.lines(self.before[path])):
                lines -= had.intersection(self.texts.lines(self.after(path)))
        return lines

    @cached_property
    def _earlier(self) -> Sequence[str]:
        return [path for path in self.members.paths if path in self.before]

    @cached_property
    def _written_memories(self) -> Files:
        return {path: new for path, (_, new) in self.edits.items() if new and path in self.members}

    def _not_gained(self, wanted: Phrases, files: Files) -> Phrases:
        if not (wanted and files):
            return wanted
        self.texts.documents.preload(blob for path in files for blob in self.edits[path] if blob)
        return not_held(wanted, (self.texts.gained(self.edits[path][0], new) for path, new in files.items()))

    @cached_property
    def _written(self) -> Mapping[str, str]:
        """The new text in each memory."""
        written = {path: self.texts.written(self.before.get(path), new) for path, new in self._written_memories.items()}
        return {path: text for path, text in written.items() if text}

    @cached_property
    def _rewrites(self) -> Rewrites:
        blobs = {self.before[path] for path in self._earlier if path not in self.members.indexes}
        self.texts.documents.preload(blobs)
        asked = (self.texts.text(self.before[path]) for path in self._asked)
        return Rewrites(list(map(self.texts.text, blobs)), self._written, asked)
