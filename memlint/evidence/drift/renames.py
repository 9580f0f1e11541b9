"""Where a deleted file or folder went. As in git, only content pairs two names."""

from __future__ import annotations

import posixpath
from collections import Counter
from collections.abc import Sequence

from memlint.evidence.drift.codebase import Codebase
from memlint.evidence.drift.sources import stem
from memlint.git.history import Change, Commit

_SIMILAR = 0.5  # git's own threshold
_MOST_COMPARED = 12
_FOLDER_SAMPLE = 6


class _Arrivals:
    """The files that one commit added."""

    def __init__(self, code: Codebase, commit: Commit) -> None:
        self.blobs = {c.path: blob for c in commit.changes if c.old is None and (blob := code.blob_after(c))}
        self.departed = Counter(change.old for change in commit.changes if change.new is None)
        self.by_blob: dict[str, list[str]] = {}
        self.by_neighbour: dict[str, list[str]] = {}
        self.edited = [path for path, blob in self.blobs.items() if blob not in self.departed]
        for path, blob in self.blobs.items():
            self.by_blob.setdefault(blob, []).append(path)
        for path in self.edited:
            for key in _neighbourhoods(path):
                self.by_neighbour.setdefault(key, []).append(path)

    def worth_comparing(self, path: str) -> Sequence[str]:
        if len(self.edited) <= _MOST_COMPARED:
            return self.edited
        near = (
            other for key in _neighbourhoods(path) for other in _closest_first(path, self.by_neighbour.get(key, ()))
        )
        return list(dict.fromkeys(near))[:_MOST_COMPARED]


class Renames:
    def __init__(self, code: Codebase) -> None:
        self._code = code
        self._arrivals: dict[Commit, _Arrivals] = {}
        self._steps: dict[Change, str | None] = {}

    def step(self, deletion: Change) -> str | None:
        """The name that the deleting commit gave the file."""
        if deletion not in self._steps:
            self._steps[deletion] = self._pair(deletion)
        return self._steps[deletion]

    def follow(self, deletion: Change) -> tuple[str | None, Change]:
        """The file's present name, if it has one, and the last deletion on the way there."""
        while (name := self.step(deletion)) and name not in self._code.tree.ids:
            later = self._code.deletion(name)
            if later is None or later.commit.order >= deletion.commit.order:
                return None, deletion
            deletion = later
        return name, deletion

    def folder(self, folder: str, deletions: Sequence[Change]) -> str | None:
        """The present name of a folder whose last files all went to one place."""
        sample = deletions[:: max(1, len(deletions) // _FOLDER_SAMPLE)]
        moves = [(name, deletion.path[len(folder) :]) for deletion in sample if (name := self.follow(deletion)[0])]
        homes = {name.removesuffix(tail) if name.endswith(tail) else None for name, tail in moves}
        return homes.pop() if len(homes) == 1 and 2 * len(moves) > len(sample) else None

    def _pair(self, deletion: Change) -> str | None:
        if deletion.commit not in self._arrivals:
            self._arrivals[deletion.commit] = _Arrivals(self._code, deletion.commit)
        arrivals = self._arrivals[deletion.commit]
        if not arrivals.blobs or not deletion.old:
            return None
        if same := arrivals.by_blob.get(deletion.old):
            if len(same) == arrivals.departed[deletion.old] == 1:
                return same[0] if self._code.tree.blobs.size(deletion.old) != 0 else None
            # Among copies, only a file that kept its name can be told from the others.
            named = [path for path in same if posixpath.basename(path) == posixpath.basename(deletion.path)]
            return named[0] if len(named) == 1 else None
        candidates = arrivals.worth_comparing(deletion.path)
        contents = dict(self._code.read([deletion.old, *(arrivals.blobs[path] for path in candidates)]))
        old = contents.get(deletion.old, b"")
        lines = Counter(old.splitlines())
        scores = {path: _similarity(len(old), lines, contents.get(arrivals.blobs[path], b"")) for path in candidates}
        best = max(scores, key=scores.__getitem__, default=None)
        return best if best and scores[best] >= _SIMILAR else None


def _neighbourhoods(path: str) -> tuple[str, str]:
    return stem(path).lower().replace("-", "").replace("_", ""), f"{posixpath.dirname(path)}/"


def _closest_first(path: str, others: Sequence[str]) -> list[str]:
    parts = set(path.split("/"))
    return sorted(others, key=lambda other: -len(parts.intersection(other.split("/"))))


def _similarity(size: int, lines: Counter[bytes], new: bytes) -> float:
    """The share of the larger file that is in lines which both have."""
    larger = max(size, len(new))
    if min(size, len(new)) <= larger * _SIMILAR:
        return 0
    return sum((len(line) + 1) * count for line, count in (lines & Counter(new.splitlines())).items()) / larger
