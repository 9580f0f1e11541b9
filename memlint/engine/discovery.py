"""Which stores a tree holds, and which file belongs to which."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from weakref import WeakKeyDictionary

from memlint.config import Config, glob_matcher
from memlint.engine.agent import Agent
from memlint.git.trees import ObjectTree
from memlint.model import Store, Tree, is_under
from memlint.text import shell_word

Layout = Callable[[Tree], Iterable[Store]]


class Discovery:
    def __init__(
        self, layouts: Sequence[Layout], agents: Sequence[Agent], config: Config, named: Sequence[str]
    ) -> None:
        """`named` are folders and files that the user pointed at, which are memories whatever they look like."""
        self._layouts, self._agents, self._config, self._named = layouts, agents, config, named
        self._known: WeakKeyDictionary[ObjectTree, list[Store]] = WeakKeyDictionary()

    def stores(self, tree: ObjectTree) -> list[Store]:
        """The stores with all their files, blank ones too."""
        if tree not in self._known:
            self._known[tree] = self._share_out(self._candidates(tree))
        return self._known[tree]

    def linked_stores(self, tree: ObjectTree) -> dict[str, str | None]:
        """Links that stand where a store would, and where each leads; None is out of the repository."""
        usual = [folder for agent in self._agents for folder in agent.store_folders]
        return {
            link: tree.link_destination(link)
            for link in sorted(tree.links)
            if any(link.count("/") == folder.count("/") and fnmatchcase(link, folder) for folder in usual)
        }

    def notices(self, tree: ObjectTree) -> Iterator[str]:
        for link, destination in self.linked_stores(tree).items():
            if destination is None:
                yield f"{link} is a link out of the repository; check it with `memlint check {shell_word(link)}`"
        for folder in self._config.stores or ():
            if not tree.markdown(folder) and folder not in tree:
                yield f"{self._config.source} names the store {folder}, which holds no Markdown that git would keep"

    def _candidates(self, tree: ObjectTree) -> list[Store]:
        found: list[Store] = []
        for store in (store for layout in self._layouts for store in layout(tree)):
            # Two stores can share a folder, but a second opinion on the same files is no second store.
            if all(set(store.files).isdisjoint(other.files) for other in found if other.path == store.path):
                found.append(store)
        if self._config.stores is not None:
            found = list(
                dict.fromkeys(store for folder in self._config.stores for store in self._at(tree, folder, found))
            )
        else:
            for folder in filter(None, self.linked_stores(tree).values()):
                if not any(is_under(store.path, folder) for store in found):
                    found.append(self._whole_folder(tree, folder))
        for path in self._named:
            found = self._with_named(tree, path, found)
        return found

    def _at(self, tree: ObjectTree, folder: str, found: Sequence[Store]) -> list[Store]:
        """The stores that a configured folder stands for: those found in it, and the rest of it."""
        if folder in tree.links:
            folder = tree.link_destination(folder) or folder
        inner, whole = [store for store in found if is_under(store.path, folder)], self._whole_folder(tree, folder)
        return _widened(inner, whole) if any(store.path == folder for store in inner) else [*inner, whole]

    def _with_named(self, tree: ObjectTree, path: str, found: list[Store]) -> list[Store]:
        files = [path] if path in tree else tree.markdown(path)
        if {file for store in found for file in store.files}.intersection(files):
            return _widened(found, self._whole_folder(tree, ".")) if path == "." else found
        folder = (posixpath.dirname(path) or ".") if path in tree else path
        home = next((s for s in found if s.path == folder), None) or replace(self._whole_folder(tree, folder), files=())
        return [*(store for store in found if store is not home), replace(home, files=[*home.files, *files])]

    def _whole_folder(self, tree: ObjectTree, folder: str) -> Store:
        adopted = (agent.adopt(tree, folder) for agent in self._agents)
        return next(filter(None, adopted), None) or Store(folder, "notes", tree.markdown(folder))

    def _share_out(self, stores: Iterable[Store]) -> list[Store]:
        """Each file goes to the deepest store that wants it."""
        is_excluded = glob_matcher(self._config.exclude)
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


def _widened(stores: Sequence[Store], whole: Store) -> list[Store]:
    """A layout may take only part of a folder, as at the root. Naming the folder gives it all."""
    return [whole if (store.path, store.layout) == (whole.path, whole.layout) else store for store in stores]
