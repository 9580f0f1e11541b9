"""How the checked tree differs from its base."""

from __future__ import annotations

import posixpath
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from urllib.parse import unquote

from memlint.engine.renames import Renames
from memlint.git.trees import Edits, ObjectTree, edits_between
from memlint.memory.documents import Documents
from memlint.model import Tree

# With more names than this, searching each memory for each costs more than checking them all.
_MOST_NAMES = 200


class Change:
    """The `change` fixture."""

    def __init__(self, base: ObjectTree, tree: ObjectTree, documents: Documents) -> None:
        self.base, self._tree, self._documents = base, tree, documents

    @cached_property
    def edits(self) -> Edits:
        return edits_between(*map(_with_every_id, (self.base, self._tree)))

    @property
    def paths(self) -> Sequence[str]:
        """Every file that differs."""
        return sorted(self.edits)

    @property
    def added(self) -> Sequence[str]:
        return [path for path in self.paths if path not in self.base]

    @property
    def deleted(self) -> Sequence[str]:
        return [path for path in self.paths if path not in self._tree]

    def old_name(self, path: str) -> str | None:
        """The base's path for a file that was renamed."""
        return self.renames.old_name(path) if path not in self.base else None

    def diff(self, path: str) -> str:
        """In the unified format, with no heading. Empty for a file that did not change, or is no text."""
        import difflib

        before, after = self.base.text(self.old_name(path) or path), self._tree.text(path)
        lines = difflib.unified_diff(before.splitlines(), after.splitlines(), lineterm="")
        return "".join(f"{line}\n" for line in islice(lines, 2, None))

    @cached_property
    def renames(self) -> Renames:
        return Renames(dict(sorted(self.edits.items())), self._documents)

    @cached_property
    def moved_names(self) -> set[str]:
        """The last part of each file, folder and submodule that came or went."""
        moved = {*self.added, *self.deleted, *(self.base.submodules ^ self._tree.submodules)}
        moved |= self.base.links ^ self._tree.links
        if moved:
            moved |= _folders(self.base) ^ _folders(self._tree)
        return {posixpath.basename(path) for path in moved}


def _with_every_id(tree: ObjectTree) -> Mapping[str, str]:
    return tree.ids if all(tree.ids.values()) else {path: tree.blob(path) for path in tree.ids}


def _folders(tree: Tree) -> set[str]:
    folders: set[str] = set()
    for folder in tree.paths:
        while (folder := folder.rpartition("/")[0]) and folder not in folders:
            folders.add(folder)
    return folders


def may_name(names: Collection[str]) -> Callable[[str], bool]:
    """A test that passes every text which refers to one of these files or titles, however it spells it.

    A reference may leave out an extension or a prefix, and vary the case and the punctuation. So the test looks
    only for the last word before the first dot.
    """
    words = {["", *re.findall(r"[^\W_]+", _folded(name).lstrip(".").partition(".")[0])][-1] for name in names}
    if len(words) > _MOST_NAMES:
        return lambda text: True
    return lambda text: bool(words) and any(map(_folded(text).__contains__, words))


def may_cite(paths: Iterable[str]) -> Callable[[str], bool]:
    """A narrower test, for references that give a file's name letter for letter, if not its extension."""
    stems = {_folded(path.rpartition("/")[2]).lstrip(".").partition(".")[0] for path in paths}
    if len(stems) > _MOST_NAMES:
        return lambda text: True
    return lambda text: bool(stems) and any(map(_folded(text).replace("\\_", "_").__contains__, stems))


@lru_cache(4096)  # each kind of claim asks of every memory
def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", unquote(text)).casefold()
