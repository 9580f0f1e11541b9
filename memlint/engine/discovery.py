"""Which stores a tree holds, and which file belongs to which."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from itertools import accumulate
from pathlib import Path
from weakref import WeakKeyDictionary

from memlint.config import Config, glob_matcher
from memlint.engine.agent import Agent
from memlint.engine.instructions import Instructions, real_path
from memlint.git.trees import ObjectTree
from memlint.model import Store, Tree, is_markdown, is_under
from memlint.patterns import regex
from memlint.text import shell_word

Layout = Callable[[Tree], Iterable[Store]]
_PAGE_OF_THE_DAY = regex(r"(?:^|/)(?:today|active[-_]?context)\.md$", re.IGNORECASE)


class Discovery:
    def __init__(
        self,
        layouts: Sequence[Layout],
        agents: Sequence[Agent],
        config: Config,
        named: Sequence[str],
        root: Path = Path(),
        is_agents_folder: bool = False,
    ) -> None:
        """`named` are folders and files that the user pointed at, which are memories whatever they look like."""
        self._layouts, self._agents, self._config, self._named = layouts, agents, config, named
        self._root, self._is_agents_folder = root, is_agents_folder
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
        for agent in self._agents:
            yield from agent.notices(tree, [store for store in self.stores(tree) if store.layout == agent.layout])
        for entry in self._config.stores or ():
            if not (tree.markdown(entry) or entry in tree or _matching(tree, entry)):
                yield f"{self._config.source} names the store {entry}, which matches no Markdown that git would keep"

    def _candidates(self, tree: ObjectTree) -> list[Store]:
        found: list[Store] = []
        for store in (store for layout in self._layouts for store in layout(tree)):
            # Two stores can share a folder, but a second opinion on the same files is no second store.
            rivals = () if store.holds_instructions else (other for other in found if other.path == store.path)
            if all(set(store.files).isdisjoint(other.files) for other in rivals):
                found.append(self._with_named_copies(tree, store) if store.holds_instructions else store)
        if self._config.stores is not None:
            found = self._configured(tree, self._config.stores, found)
        else:
            for folder in filter(None, self.linked_stores(tree).values()):
                if not any(is_under(store.path, folder) for store in found):
                    found.append(self._whole_folder(tree, folder))
        for path in self._named:
            found = self._with_named(tree, path, found)
        return [self._placed(tree, store) if store.layout == "notes" else store for store in found]

    def _with_named_copies(self, tree: ObjectTree, store: Store) -> Store:
        """Of an instruction file and its copies, one is checked: the one that the user named, if any."""
        entries = (*self._named, *(self._config.stores or ()))
        named = {*entries, *(path for entry in entries for path in _matching(tree, entry))}
        for agent in (agent for agent in self._agents if named and isinstance(agent, Instructions)):
            originals = agent.originals(tree)
            copies = (path for path in sorted(named & originals.keys()) if originals[path] not in named)
            swaps = {originals[path]: real_path(tree, path) for path in copies}
            files, loaded = ([swaps.get(path, path) for path in paths] for paths in (store.files, store.always_loaded))
            store = replace(store, files=files, always_loaded=loaded)
        return store

    def _placed(self, tree: ObjectTree, store: Store) -> Store:
        """Notes are an agent's if they are in its usual place, or a link there leads to them."""
        links = (link for link, folder in self.linked_stores(tree).items() if folder == store.path)
        places = [self._root / place for place in (store.path, *links)]
        for agent in self._agents:
            is_there = any(place.match(folder) for place in places for folder in agent.store_folders)
            if (is_there or self._is_agents_folder) and (own := agent.as_own(store)):
                return own
        return store

    def _configured(self, tree: ObjectTree, entries: Sequence[str], found: Sequence[Store]) -> list[Store]:
        """Each entry is a folder, a file or a glob."""
        paths = [path for entry in entries for path in _matching(tree, entry) or [entry]]
        files = {real_path(tree, path) for path in paths if path in tree and is_markdown(path)}
        folders = (path for path in paths if not (path in tree and is_markdown(path)))
        stores = list(dict.fromkeys(store for folder in folders for store in self._at(tree, folder, found)))
        files.difference_update(*(store.files for store in stores))
        for store in found:
            if part := files.intersection(store.files):
                stores.append(replace(store, files=sorted(part), guarded=part.intersection(store.guarded)))
                files -= part
        return self._with_files(tree, files, stores)

    def _at(self, tree: ObjectTree, folder: str, found: Sequence[Store]) -> list[Store]:
        """The stores that a configured folder stands for: those found in it, and the rest of it."""
        if folder in tree.links:
            folder = tree.link_destination(folder) or folder
        inner, whole = [store for store in found if is_under(store.path, folder)], self._whole_folder(tree, folder)
        if any(store.path == folder and not store.holds_instructions for store in inner):
            return _widened(inner, whole)
        instructions = [store for store in found if store.holds_instructions and store not in inner]
        if instructions and set(whole.files) <= set(instructions[0].files):
            return [replace(instructions[0], files=whole.files)]
        return [*inner, whole]

    def _with_named(self, tree: ObjectTree, path: str, found: list[Store]) -> list[Store]:
        files = {path} if path in tree else set(tree.markdown(path))
        if any(not files.isdisjoint(store.files) for store in found if not store.holds_instructions):
            return _widened(found, self._whole_folder(tree, ".")) if path == "." else found
        for store in (store for store in found if store.holds_instructions):
            if path == "." and not is_mostly_markdown(tree):
                return found  # the project's own README and docs are no memories
            texts = set(map(tree.text, store.files)) - {""}
            files = {file for file in files.difference(store.files) if tree.text(file) not in texts}
        return self._with_files(tree, files, found, None if path in tree else path)

    def _with_files(
        self, tree: ObjectTree, files: Iterable[str], found: list[Store], folder: str | None = None
    ) -> list[Store]:
        """Each file joins the store of `folder`; by default, of its own."""
        by_folder: dict[str, list[str]] = {}
        for file in files:
            by_folder.setdefault(folder or posixpath.dirname(file) or ".", []).append(file)
        for place, members in by_folder.items():
            homes = (store for store in found if store.path == place and not store.holds_instructions)
            home = next(homes, None) or replace(self._whole_folder(tree, place), files=())
            found = [*(store for store in found if store is not home), replace(home, files=[*home.files, *members])]
        return found

    def _whole_folder(self, tree: ObjectTree, folder: str) -> Store:
        adopted = (agent.adopt(tree, folder) for agent in self._agents)
        return next(filter(None, adopted), None) or Store(folder, "notes", tree.markdown(folder))

    def _share_out(self, stores: Iterable[Store]) -> list[Store]:
        """Each file goes to the deepest store that wants it."""
        is_excluded = glob_matcher(self._config.exclude)
        taken: set[str] = set()
        shared: dict[tuple[str, str], Store] = {}
        for store in sorted(stores, key=lambda s: (s.path == ".", -s.path.count("/"))):
            if store.path == "." and store.index in taken and (".", store.layout) not in shared:
                continue  # what another store's file lists is no store of its own
            files = [
                path
                for path in sorted(store.files)
                if path not in taken and ".memlint/" not in path and not is_excluded(path)
            ]
            taken.update(files)
            if files:
                guarded = [path for path in store.guarded if not is_excluded(path)]
                if same := shared.get((store.path, store.layout)):
                    files, guarded = sorted([*same.files, *files]), [*same.guarded, *guarded]
                rewritten = {*store.rewritten, *filter(_PAGE_OF_THE_DAY.search, files)}
                shared[store.path, store.layout] = replace(store, files=files, guarded=guarded, rewritten=rewritten)
        return sorted(shared.values(), key=lambda store: store.path)


def is_mostly_markdown(tree: Tree) -> bool:
    return 2 * len(tree.markdown()) >= sum(not path.startswith(".") for path in tree.paths)


def _matching(tree: Tree, entry: str) -> list[str]:
    """The folders and Markdown files that a glob names. Empty for an entry that is a plain path."""
    if not any(sign in entry for sign in "*?[") or entry in tree or tree.markdown(entry):
        return []
    matches = glob_matcher((f"/{entry}",))
    # The outermost match stands for all that is in it.
    places = (accumulate(path.split("/"), posixpath.join) for path in tree.markdown() if matches(path))
    return list(dict.fromkeys(next(filter(matches, parents)) for parents in places))


def _widened(stores: Sequence[Store], whole: Store) -> list[Store]:
    """A layout may take only part of a folder, as at the root. Naming the folder gives it all."""
    return [whole if (store.path, store.layout) == (whole.path, whole.layout) else store for store in stores]
