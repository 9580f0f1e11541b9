"""Which stores a tree holds, and which file belongs to which."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from memlint.config import Config, glob_matcher
from memlint.git.trees import ObjectTree
from memlint.memory.documents import Document
from memlint.memory.journals import is_journal
from memlint.memory.layouts import Layout, claude_store
from memlint.model import INDEX, Memory, Store, is_under

_STORE_LOCATIONS = (".claude/memory", ".agents/memory", ".claude/agent-memory", ".serena/memories", "memory-bank")


@dataclass(frozen=True)
class Discovery:
    layouts: Sequence[Layout]
    config: Config
    named: Sequence[str] = ()
    """Folders and files that the user pointed at, which are memories whatever they look like."""

    def stores(self, tree: ObjectTree) -> list[Store]:
        """The stores with all their files, blank ones too."""
        found: dict[str, Store] = {}
        for layout in self.layouts:
            for store in layout(tree):
                found.setdefault(store.path, store)
        if self.config.stores is not None:
            found = {s.path: s for folder in self.config.stores for s in _at(tree, folder, found.values())}
        else:
            for folder in filter(None, linked_stores(tree).values()):
                if not any(is_under(path, folder) for path in found):
                    found[folder] = _whole_folder(tree, folder)
        for path in self.named:
            _add_named(tree, path, found)
        return self._share_out(found.values())

    def _share_out(self, stores: Iterable[Store]) -> list[Store]:
        is_excluded = glob_matcher(self.config.exclude)
        taken: set[str] = set()
        shared = []
        for store in sorted(stores, key=lambda s: (s.path == ".", -s.path.count("/"))):
            files = [
                path
                for path in sorted(store.files)
                if path not in taken and ".memlint/" not in path and not is_excluded(path)
            ]
            taken.update(files)
            if files:
                guarded = [path for path in store.guarded if not is_excluded(path)]
                shared.append(replace(store, files=files, guarded=guarded))
        return sorted(shared, key=lambda store: store.path)


def linked_stores(tree: ObjectTree) -> dict[str, str | None]:
    """Links that stand where a store would, and where each leads; None is out of the repository."""
    return {
        link: tree.link_destination(link)
        for link in sorted(tree.links)
        if link in _STORE_LOCATIONS or posixpath.dirname(link) == ".claude/agent-memory"
    }


def _at(tree: ObjectTree, folder: str, found: Iterable[Store]) -> list[Store]:
    """The stores that a configured folder stands for: those found in it, and the rest of it."""
    if folder in tree.links:
        folder = tree.link_destination(folder) or folder
    inner = [store for store in found if is_under(store.path, folder)]
    whole = [store for store in inner if store.path == folder and (folder != "." or store.layout != "claude")]
    return [*inner, *(whole or [_whole_folder(tree, folder)])]


def _add_named(tree: ObjectTree, path: str, found: dict[str, Store]) -> None:
    files = [path] if path in tree else tree.markdown(path)
    if path == "." and "." in found and found["."].layout == "claude":
        found["."] = _whole_folder(tree, ".")
    elif not {file for store in found.values() for file in store.files}.intersection(files):
        folder = (posixpath.dirname(path) or ".") if path in tree else path
        store = found.get(folder) or replace(_whole_folder(tree, folder), files=())
        found[folder] = replace(store, files=[*store.files, *files])


def _whole_folder(tree: ObjectTree, folder: str) -> Store:
    files = tree.markdown(folder)
    has_index = posixpath.normpath(f"{folder}/{INDEX}") in tree
    return claude_store(folder, files) if has_index else Store(folder, "notes", files)


def path_in_store(path: str, store: str) -> str:
    return path.removeprefix(f"{store}/")


def make_memory(path: str, store: Store, document: Document) -> Memory:
    header = document.header
    return Memory(
        path=path,
        store=store,
        text=document.text,
        body=document.body,
        body_line=document.text.count("\n", 0, header.end) + 1,
        meta=header.meta,
        key_lines=header.key_lines,
        is_journal=is_journal(path_in_store(path, store.path)),
    )
