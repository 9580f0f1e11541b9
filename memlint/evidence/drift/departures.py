"""How each file or folder that is gone left the tree."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from memlint.evidence.drift.codebase import Codebase, when
from memlint.evidence.drift.renames import Renames
from memlint.git.history import Change, Commit


class Departure(NamedTuple):
    path: str
    """A folder's ends in `/`."""
    deletions: Sequence[Change]
    """The file's, or those that emptied the folder."""

    @property
    def commit(self) -> Commit:
        return self.deletions[0].commit


class Fate(NamedTuple):
    renamed_to: str | None
    story: str


class Departures:
    def __init__(self, code: Codebase) -> None:
        self._code, self._renames = code, Renames(code)
        self._known: dict[str, Departure | None] = {}

    def of(self, paths: Sequence[str]) -> list[Departure]:
        """The latest first."""
        for path in paths:
            if path not in self._known:
                deletions = list(filter(None, map(self._code.deletion, self._files(path))))
                last = min((deletion.commit.order for deletion in deletions), default=None)
                final = [deletion for deletion in deletions if deletion.commit.order == last]
                self._known[path] = Departure(path, final) if final else None
        return sorted(filter(None, map(self._known.get, paths)), key=lambda departure: departure.commit.order)

    def still_to_come(self, departures: Sequence[Departure], commit: Commit | None) -> list[Departure]:
        """Those of paths that were there at that commit."""
        blob_at = self._code.blob_at
        return [d for d in departures if commit is None or any(blob_at(file, commit) for file in self._files(d.path))]

    def fate(self, departure: Departure) -> Fate:
        first = departure.commit
        if departure.path.endswith("/"):
            folder = self._renames.folder(departure.path[:-1], departure.deletions)
            name, last = folder and f"{folder}/", first
        else:
            name, deletion = self._renames.follow(departure.deletions[0])
            last = deletion.commit
        if last is first:
            return Fate(name, f"was renamed to {name} {when(last)}" if name else f"was deleted {when(last)}")
        return Fate(name, f"was renamed {when(first)}, and {f'is now {name}' if name else f'deleted {when(last)}'}")

    def _files(self, path: str) -> Sequence[str]:
        if not path.endswith("/"):
            return [path]
        # "0" is the character after "/".
        return self._gone[bisect_left(self._gone, path) : bisect_left(self._gone, f"{path[:-1]}0")]

    @cached_property
    def _gone(self) -> list[str]:
        return sorted(self._code.gone)
