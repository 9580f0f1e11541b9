"""What a diff takes away that a memory could cite. It needs no history, so a commit hook can afford it."""

from __future__ import annotations

import posixpath
from collections.abc import Collection, Iterator, Mapping

from memlint.evidence.drift.definitions import definition
from memlint.evidence.drift.mentions import SHORTEST_SYMBOL, symbol_mentions
from memlint.evidence.drift.sources import is_source, words_in
from memlint.evidence.loss.samples import Edits
from memlint.git.trees import ObjectTree


def lost_endings(edits: Edits, tree: ObjectTree) -> set[str]:
    """How any citation of a deleted file or an emptied folder ends: its name, with its folder if the name lives on."""
    deleted = [path for path, (_, new) in edits.items() if new is None]
    if not deleted:
        return set()
    folders = set(_folders(tree.paths))
    living = {path.rpartition("/")[2] for paths in (tree.paths, folders) for path in paths}
    lost = (path.split("/") for path in {*deleted, *_folders(deleted)} - folders)
    return {"/".join(parts[-2:]) if parts[-1] in living else parts[-1] for parts in lost}


def _folders(files: Collection[str]) -> Iterator[str]:
    for folder in {path.rpartition("/")[0] for path in files}:
        while folder:
            yield folder
            folder = posixpath.dirname(folder)


class LostNames:
    """The names that changed source files held before, and do not now."""

    def __init__(self, edits: Edits, tree: ObjectTree) -> None:
        self._holders: dict[bytes, list[bytes]] = {}
        pairs = [(old, new) for path, (old, new) in edits.items() if old and is_source(path)]
        contents = dict(tree.blobs.stream(blob for pair in pairs for blob in pair if blob))
        for old, new in pairs:
            before = contents.get(old, b"")
            for name in set(words_in(before)).difference(words_in(contents.get(new or "", b""))):
                if len(name) >= SHORTEST_SYMBOL and not name.isdigit():
                    self._holders.setdefault(name, []).append(before)

    def __bool__(self) -> bool:
        return bool(self._holders)

    def cited_in(self, texts: Mapping[str, str]) -> set[str]:
        """The paths of the texts that cite a name whose definition went."""
        held = {path: self._holders.keys() & _symbols(text) for path, text in texts.items()}
        mentioned = {name for names in held.values() for name in names}
        defined = {name for name in mentioned if any(definition(data, name) for data in self._holders[name])}
        return {path for path, names in held.items() if not defined.isdisjoint(names)}


def _symbols(text: str) -> list[bytes]:
    return [name.encode() for _, names in symbol_mentions(text.split("\n")) for name in names]
