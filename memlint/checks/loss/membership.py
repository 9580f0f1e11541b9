"""Which store each file belongs to, and what it is to that store."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from copy import copy
from functools import cached_property

from memlint.engine.agent import Agent
from memlint.engine.session import Session
from memlint.git.trees import Edits, ObjectTree
from memlint.model import Store, is_under, path_in_store
from memlint.patterns import regex

_DISPOSABLE = regex(
    r"(?:^|/)(?:\.?backups?/|"
    r"(?:active[-_]?context|today|short[-_]?term|working(?:[-_]memory)?|current[-_](?:task|feature))\.md$)",
    re.IGNORECASE,
)


class Membership:
    def __init__(self, found: Sequence[Store], agents: Sequence[Agent]) -> None:
        """`found` has the stores of every sample, the present ones last. A store in any sample is one in all."""
        counted = [store for store in found if not store.holds_instructions]
        self.stores = {store.path: store for store in counted}
        self.owner = _owners(counted)
        self.guard = {path: store.path for store in counted for path in store.guarded}
        self.indexes = {store.index for store in counted}
        self.always_loaded = {path for store in counted for path in store.always_loaded}
        self.separators = {path: s.entry_separator for s in counted if s.entry_separator for path in s.files}
        self.instructions = {path for store in found if store.holds_instructions for path in store.files}
        self.instructions -= self.owner.keys() | self.guard.keys()
        cleared_files = [name for agent in agents for name in agent.cleared_files]
        self.instructions -= {posixpath.join(posixpath.dirname(p), name) for p in self.guard for name in cleared_files}
        self.paths = {*self.owner, *self.guard, *self.instructions}
        self.stock_lines = {line for agent in agents for line in agent.stock_lines}
        self._rewritten = {path for store in found for path in store.rewritten}

    def __contains__(self, path: str) -> bool:
        return path in self.paths

    def is_vital(self, path: str) -> bool:
        return path in self.guard or path in self.always_loaded

    def has_a_memory(self, paths: Iterable[str]) -> bool:
        """Instruction files aside."""
        return any(path in self.owner or path in self.guard for path in paths)

    def after_moves(self, moves: Mapping[str, str]) -> Membership:
        """The same, where each store that was moved whole goes by its present path."""
        moved = copy(self)
        moved.owner = {path: moves.get(store, store) for path, store in self.owner.items()}
        vars(moved).pop("files_of", None)
        return moved

    def is_disposable(self, path: str) -> bool:
        """Whether it is rewritten by design, or is a backup copy."""
        return path in self._rewritten or bool(_DISPOSABLE.search(path_in_store(path, self.owner.get(path, "."))))

    @cached_property
    def files_of(self) -> Mapping[str, Collection[str]]:
        """Each store's files whose text can be lost."""
        files = defaultdict(list)
        for path, store in self.owner.items():
            if not self.is_disposable(path):
                files[store].append(path)
        return files


def _owners(stores: Sequence[Store]) -> dict[str, str]:
    by_depth = sorted(stores, key=lambda store: (store.path != ".", store.path.count("/")))
    owner = {path: store.path for store in by_depth for path in store.files}
    # Laid over each other, two stores can look like one in their common folder.
    folders = dict.fromkeys(store.path for store in by_depth)
    for folder in folders:
        if any(folder.startswith(f"{outer}/") for outer in folders):
            owner |= {p: folder for p, outer in owner.items() if len(outer) < len(folder) and is_under(p, folder)}
    return owner


def membership_of(session: Session, tree: ObjectTree, known: Sequence[Store], changes: Iterable[Edits]) -> Membership:
    """`known` are the stores of the checked tree and its base. `changes`, oldest first, may show more."""
    oldest: dict[str, str] = {}
    deleted: dict[str, str] = {}
    for edits in changes:
        for path, (old, new) in edits.items():
            oldest.setdefault(path, old or new or "")
            if old and not new and path not in tree:
                deleted[path] = old
    # Every file that any sample held, laid over the tree: one discovery serves all the samples.
    for versions in (deleted, oldest) if deleted else ():
        overlay = ObjectTree(tree.blobs, tree.ids | {path: tree.blob(path) for path in tree.markdown()} | versions)
        overlay.links = tree.links - versions.keys()
        known = [*session.discovery.stores(overlay), *known]
    return Membership(known, session.plugins.agents)
