"""Which of the files that one change deleted are among those that it added. Only content pairs two names."""

from __future__ import annotations

import posixpath
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property, partial
from typing import AnyStr

from memlint.git.trees import Edits
from memlint.memory.documents import Documents
from memlint.memory.words import worded_lines
from memlint.model import is_markdown

_SIMILAR = 0.5  # git's own threshold
_MOST_COMPARED = 12
# A line that this many files share is boilerplate, and would make pairing quadratic.
_COMMON_LINE = 20

Lines = Mapping[bytes, int]
"""A file's distinct lines, each with its weight."""


class Renames:
    def __init__(self, edits: Edits, documents: Documents) -> None:
        self._gone = {path: old for path, (old, new) in edits.items() if old and not new}
        self._added = {path: new for path, (old, new) in edits.items() if new and not old}
        self._documents = documents
        self._lines = cache(lambda blob: worded_lines(documents.of(blob).body))
        self._closest: dict[str, str | None] = {}
        self._candidates: dict[str, Sequence[str]] = {}

    def old_name(self, path: str) -> str | None:
        """Of several equal files, any will do: they have the same text."""
        if is_markdown(path):
            return self.of_markdown.get(path) if self._is_like_one_that_went(path) else None
        blob = self._added.get(path)
        possible = (old for old, was in self._gone.items() if was == blob or path in self._likeliest(old))
        return next((old for old in possible if self.new_name(old) == path), None)

    def new_name(self, path: str) -> str | None:
        """None if that is in doubt, since a fix may be made from it."""
        if not self._added or path not in self._gone:
            return None
        blob = self._gone[path]
        if same := self._added_by_blob.get(blob):
            if len(same) == self._gone_blobs[blob] == 1:
                return same[0] if self._documents.blobs.size(blob) != 0 else None
            # Among copies, only a file that kept its name can be told from the others.
            named = [new for new in same if posixpath.basename(new) == posixpath.basename(path)]
            return named[0] if len(named) == 1 else None
        if path not in self._closest:
            self._closest[path] = self._new_markdown_names.get(path) if is_markdown(path) else None
            self._closest[path] = self._closest[path] or self._most_similar(path)
        return self._closest[path]

    @cached_property
    def of_markdown(self) -> Mapping[str, str]:
        """New path to old. Unlike git, this goes by words, so it sees through reformatting."""
        gone, added = self._markdown
        pairs = _equal(gone, added)
        gone, added = _unpaired(gone, added, pairs)
        if gone and added:
            self._documents.preload([*gone.values(), *added.values()])
            bodies = {path: self._documents.of(blob).body for path, blob in (gone | added).items()}
            lines = {path: self._lines(blob) for path, blob in (gone | added).items()}
            pairs |= _equal(*({p: b" ".join(lines[p]) for p in side if bodies[p].strip()} for side in (gone, added)))
            rest = _unpaired(gone, added, pairs)
            pairs |= _similar(*({p: dict.fromkeys(lines[p], 1) for p in side} for side in rest))
        return pairs

    @cached_property
    def _markdown(self) -> list[dict[str, str]]:
        """The files that went, and those that were added."""
        return [{p: b for p, b in side.items() if is_markdown(p)} for side in (self._gone, self._added)]

    def _is_like_one_that_went(self, path: str) -> bool:
        """A new file seldom is, and then the many that may have come with it need not be read."""
        gone, added = self._markdown
        if not gone or path not in added:
            return False
        if added[path] in self._gone_blobs or len(added) < 2 * len(gone):
            return True
        lines, (all_lines, texts) = self._lines(added[path]), self._gone_text
        return b" ".join(lines) in texts or len(all_lines.intersection(lines)) >= _SIMILAR * len(set(lines))

    @cached_property
    def _gone_text(self) -> tuple[set[bytes], set[bytes]]:
        """The lines of the Markdown that went, and each file's words."""
        self._documents.preload(blobs := self._markdown[0].values())
        files = list(map(self._lines, blobs))
        return set[bytes]().union(*files), set(map(b" ".join, files))

    @cached_property
    def _new_markdown_names(self) -> Mapping[str, str]:
        return {old: new for new, old in self.of_markdown.items()}

    def _likeliest(self, path: str) -> Sequence[str]:
        """A commit may move thousands of files, so only a few are compared with one that went."""
        if len(self._edited) <= _MOST_COMPARED:
            return self._edited
        if path not in self._candidates:
            near = (
                other
                for key in _neighbourhoods(path)
                for other in sorted(self._neighbours.get(key, ()), key=partial(_nearness, path), reverse=True)
            )
            self._candidates[path] = list(dict.fromkeys(near))[:_MOST_COMPARED]
        return self._candidates[path]

    def _most_similar(self, path: str) -> str | None:
        blobs, candidates = self._documents.blobs, self._likeliest(path)
        contents = dict(blobs.stream([self._gone[path], *map(self._added.__getitem__, candidates)]))
        old = {path: _raw_lines(contents.get(self._gone[path], b""))}
        return next(iter(_similar(old, {p: _raw_lines(contents.get(self._added[p], b"")) for p in candidates})), None)

    @cached_property
    def _gone_blobs(self) -> Counter[str]:
        return Counter(self._gone.values())

    @cached_property
    def _added_by_blob(self) -> Mapping[str, list[str]]:
        return _grouped((blob, path) for path, blob in self._added.items())

    @cached_property
    def _edited(self) -> Sequence[str]:
        return [path for path, blob in self._added.items() if blob not in self._gone_blobs]

    @cached_property
    def _neighbours(self) -> Mapping[str, list[str]]:
        return _grouped((key, path) for path in self._edited for key in _neighbourhoods(path))


def _grouped(pairs: Iterable[tuple[AnyStr, str]]) -> dict[AnyStr, list[str]]:
    groups: dict[AnyStr, list[str]] = {}
    for key, path in pairs:
        groups.setdefault(key, []).append(path)
    return groups


def _neighbourhoods(path: str) -> tuple[str, str]:
    folder, name = posixpath.split(path)
    return name.partition(".")[0].lower().replace("-", "").replace("_", ""), f"{folder}/"


def _nearness(one: str, other: str) -> int:
    return len(set(one.split("/")).intersection(other.split("/")))


def _unpaired(
    gone: Mapping[str, str], added: Mapping[str, str], pairs: Mapping[str, str]
) -> tuple[dict[str, str], dict[str, str]]:
    taken = set(pairs.values())
    return {p: b for p, b in gone.items() if p not in taken}, {p: b for p, b in added.items() if p not in pairs}


def _equal(gone: Mapping[str, AnyStr], added: Mapping[str, AnyStr]) -> dict[str, str]:
    pairs, by_content = {}, _grouped((content, path) for path, content in gone.items())
    for path, content in added.items():
        if candidates := by_content.get(content):
            name = posixpath.basename(path)
            pairs[path] = next((old for old in candidates if old.endswith(name)), candidates[0])
            candidates.remove(pairs[path])
    return pairs


def _similar(gone: Mapping[str, Lines], added: Mapping[str, Lines]) -> dict[str, str]:
    """New path to old, where half of the larger file is in lines that both have. The best matches choose first."""
    in_both = set[bytes]().union(*gone.values()) & set[bytes]().union(*added.values())
    holders = _grouped((line, path) for path, lines in gone.items() for line in in_both.intersection(lines))
    sizes = {path: sum(lines.values()) for path, lines in (*gone.items(), *added.items())}
    scores = []
    for path, lines in added.items():
        shared = Counter[str]()
        for line in in_both.intersection(lines):
            for old in holders[line] if len(holders[line]) < _COMMON_LINE else ():
                shared[old] += min(lines[line], gone[old][line])
        scores += [
            (weight / max(sizes[path], sizes[old]), _nearness(old, path), path, old) for old, weight in shared.items()
        ]
    pairs, taken = {}, set()
    for score, _, path, old in sorted(scores, reverse=True):
        if score >= _SIMILAR and path not in pairs and old not in taken:
            pairs[path] = old
            taken.add(old)
    return pairs


def _raw_lines(data: bytes) -> Lines:
    return {line: (len(line) + 1) * count for line, count in Counter(data.splitlines()).items()}
