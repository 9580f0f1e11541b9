"""One checked tree under one config: its stores, memories and history, each read when first needed."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from memlint.config import CONFIG_FILES, Config
from memlint.engine.injection import Fixtures
from memlint.engine.plugins import Plugins
from memlint.engine.request import Request
from memlint.engine.target import Target
from memlint.evidence.lineage import Lineage, pair_renames
from memlint.evidence.links import Links
from memlint.evidence.loss.samples import Edits, edits_between
from memlint.git.history import History
from memlint.git.trees import ObjectTree
from memlint.memory.discovery import Discovery, make_memory
from memlint.memory.documents import Document, Documents
from memlint.model import Memory, Store, is_markdown, is_under
from memlint.records.decisions import Decision, read_decisions

# Below both, checking everything is as quick as working out what to leave out.
_MANY_MEMORIES, _MANY_FILES = 100, 2000


@dataclass(eq=False)
class Session:
    request: Request
    target: Target
    plugins: Plugins
    config: Config
    now: datetime
    documents: Documents
    after: Session | None = None
    """In a session at the base: the session that is compared with it."""

    @property
    def tree(self) -> ObjectTree:
        return self.target.tree

    @cached_property
    def fixtures(self) -> Fixtures:
        return Fixtures(self.plugins.fixtures, {"_session": self})

    @cached_property
    def discovery(self) -> Discovery:
        return Discovery(self.plugins.layouts, self.config, self.target.selected)

    @cached_property
    def found_stores(self) -> Sequence[Store]:
        """The stores with their blank files still in them."""
        return self.discovery.stores(self.tree)

    @cached_property
    def stores(self) -> Sequence[Store]:
        paths = [path for store in self.found_stores for path in store.files]
        if self.is_narrowed:
            blobs = self.documents.blank(self.tree.ids[path] for path in paths)
            blank = {path for path in paths if self.tree.ids[path] in blobs}
        else:
            self.documents.preload_paths(self.tree, paths)
            blank = {path for path in paths if self.document(path).is_blank}
        return [replace(s, files=[path for path in s.files if path not in blank]) for s in self.found_stores]

    @cached_property
    def store_of(self) -> Mapping[str, Store]:
        return {path: store for store in self.stores for path in store.files}

    def document(self, path: str) -> Document:
        if path not in self._documents:
            self._documents[path] = self.documents.at(self.target.tree, path)
        return self._documents[path]

    def memory(self, path: str) -> Memory | None:
        """None for a file that is no memory, or that cannot be read."""
        if path not in self._memories:
            if path not in self.store_of or self.document(path).problem:
                return None
            self._memories[path] = make_memory(path, self.store_of[path], self.document(path))
        return self._memories[path]

    def memories(self, paths: Iterable[str] | None = None) -> list[Memory]:
        """The readable memories among these paths; by default, all of them."""
        wanted = [path for path in (self.store_of if paths is None else paths) if path in self.store_of]
        self.documents.preload_paths(self.tree, wanted)
        return list(filter(None, map(self.memory, wanted)))

    def links(self, store: Store) -> Links:
        if store not in self._links:
            self._links[store] = Links(store, self.tree, lambda: self.memories(store.files))
        return self._links[store]

    def is_selected(self, path: str) -> bool:
        """Whether the user's PATHs take in this file, or overlap this store."""
        store = self.store_of.get(path)
        return not self.target.selected or any(
            is_under(path, named) or is_under(named, path) or (store is not None and store.path == named)
            for named in self.target.selected
        )

    @cached_property
    def history(self) -> History:
        return self.target.repository.history(self.target.head) if self.target.repository else History(())

    @cached_property
    def head_tree(self) -> ObjectTree:
        repository, head = self.target.repository, self.target.head
        return repository.commit_tree(head) if repository and head else ObjectTree(self.tree.blobs)

    @cached_property
    def lineage(self) -> Lineage:
        return Lineage(self.history, self.tree, self.head_tree, self.documents)

    @cached_property
    def decisions(self) -> Sequence[Decision]:
        return read_decisions(self.tree, is_lenient=self.after is not None, is_nested=self.target.repository is None)

    @cached_property
    def at_base(self) -> Session | None:
        """The base, under this session's config and clock."""
        return replace(self, target=self.target.at(self.target.base), after=self) if self.target.base else None

    @cached_property
    def edits(self) -> Edits:
        """Every file that differs from the base."""
        if self.at_base is None:
            return {}
        before, tree = self.at_base.tree.ids, self.tree
        return edits_between(before, {path: blob or tree.blob(path) for path, blob in tree.ids.items()})

    @cached_property
    def renamed_from(self) -> Mapping[str, str]:
        """The base's path for each Markdown file that the change renamed."""
        edits = {path: edit for path, edit in self.edits.items() if is_markdown(path)}
        gone = {path: old for path, (old, new) in edits.items() if old and not new}
        added = {path: new for path, (old, new) in edits.items() if new and not old}
        return pair_renames(gone, added, self.documents)

    @cached_property
    def is_narrowed(self) -> bool:
        """Whether only what a staged change can affect is checked, so that history need not be read."""
        if self.after:
            return self.after.is_narrowed
        target = self.target
        if not (self.request.may_narrow and target.kind == "staged changes" and target.base == (target.head or "")):
            return False
        is_large = len(self.tree.paths) > _MANY_FILES or sum(s.count for s in self.found_stores) > _MANY_MEMORIES
        return is_large and not any(path in CONFIG_FILES or path.startswith(".memlint/") for path in self.edits)

    def __post_init__(self) -> None:
        self._documents: dict[str, Document] = {}
        self._memories: dict[str, Memory] = {}
        self._links: dict[Store, Links] = {}
