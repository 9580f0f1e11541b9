"""How each file or folder that is gone left the tree."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from memlint.checks.claims.codebase import Codebase, when
from memlint.checks.claims.places import CodePlaces, under
from memlint.checks.claims.successors import Successors
from memlint.git.log import Commit, FileChange
from memlint.records.decisions import ARCHIVE

_FOLDER_SAMPLE = 6


class PathRemoval(NamedTuple):
    path: str
    """A folder's ends in `/`."""
    deletions: Sequence[FileChange]
    """The file's, or those that emptied the folder."""

    @property
    def commit(self) -> Commit:
        return self.deletions[0].commit


class Fate(NamedTuple):
    renamed_to: str | None
    story: str


class PathRemovals:
    def __init__(self, code: Codebase, places: CodePlaces, successors: Successors) -> None:
        self._code, self._places, self._successors = code, places, successors
        self._known: dict[str, PathRemoval | None] = {}

    def of(self, paths: Sequence[str]) -> list[PathRemoval]:
        """The latest first."""
        for path in paths:
            if path not in self._known:
                deletions = list(filter(None, map(self._code.deletion, self._files(path))))
                last = min((deletion.commit.order for deletion in deletions), default=None)
                final = [deletion for deletion in deletions if deletion.commit.order == last]
                self._known[path] = PathRemoval(path, final) if final else None
        return sorted(filter(None, map(self._known.get, paths)), key=lambda removal: removal.commit.order)

    def still_to_come(self, removals: Sequence[PathRemoval], commit: Commit | None) -> list[PathRemoval]:
        """Those of paths that were there at that commit."""
        blob_at = self._code.blob_at
        return [d for d in removals if commit is None or any(blob_at(file, commit) for file in self._files(d.path))]

    def fate(self, removal: PathRemoval) -> Fate:
        first = removal.commit
        if removal.path.endswith("/"):
            folder = self._new_folder(removal.path[:-1], removal.deletions)
            name, last = folder and f"{folder}/", first
        else:
            name, deletion = self._follow(removal.deletions[0])
            last = deletion.commit
        if name and name.startswith(ARCHIVE):
            return Fate(None, f"was archived {when(last)}")
        if last is first:
            return Fate(name, f"was renamed to {name} {when(last)}" if name else f"was deleted {when(last)}")
        return Fate(name, f"was renamed {when(first)}, and {f'is now {name}' if name else f'deleted {when(last)}'}")

    def successors(self, removal: PathRemoval) -> list[str]:
        """The likely ones, for a file that git shows no present name of."""
        if removal.path.endswith("/"):
            return []
        name, deletion = self._follow(removal.deletions[0])
        return [] if name else self._successors.of_file(deletion)

    def _follow(self, deletion: FileChange) -> tuple[str | None, FileChange]:
        """The file's present name, if it has one, and the last deletion on the way there."""
        while (
            name := self._code.history.renames(deletion.commit).new_name(deletion.path)
        ) and name not in self._code.tree.ids:
            later = self._code.deletion(name)
            if later is None or later.commit.order >= deletion.commit.order:
                return None, deletion
            deletion = later
        return name, deletion

    def _new_folder(self, folder: str, deletions: Sequence[FileChange]) -> str | None:
        """The present name of a folder whose last files all went to one place."""
        sample = deletions[:: max(1, len(deletions) // _FOLDER_SAMPLE)]
        moves = [(name, deletion.path[len(folder) :]) for deletion in sample if (name := self._follow(deletion)[0])]
        homes = {name.removesuffix(tail) if name.endswith(tail) else None for name, tail in moves}
        return homes.pop() if len(homes) == 1 and 2 * len(moves) > len(sample) else None

    def _files(self, path: str) -> Sequence[str]:
        return under(self._places.gone_files, path) if path.endswith("/") else [path]
