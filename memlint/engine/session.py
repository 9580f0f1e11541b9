"""One checked tree under one config: its stores, memories and history, each read when first needed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cached_property, wraps
from typing import TypeVar

from memlint.config import Config, load_config
from memlint.engine.change import Change
from memlint.engine.discovery import Discovery
from memlint.engine.fixtures import Subject, Values
from memlint.engine.history import History
from memlint.engine.plugins import Plugins, load_plugins
from memlint.engine.target import Request, Target, locate
from memlint.git.log import CommitLog
from memlint.git.trees import ObjectTree
from memlint.memory.documents import Document, Documents
from memlint.memory.memory import Memory, make_memory
from memlint.model import Store, is_under
from memlint.records.decisions import Decision, read_decisions

Value = TypeVar("Value")


@dataclass(frozen=True, eq=False)
class Session:
    request: Request
    target: Target
    plugins: Plugins
    config: Config
    now: datetime
    documents: Documents
    discovery: Discovery
    _later: Session | None = None
    _memories: dict[str, Memory] = field(default_factory=dict, init=False)
    _store_values: dict[Store, Values] = field(default_factory=dict, init=False)

    def about(self, paths: Sequence[str]) -> Session:
        """The same, for these memories alone. Unlike naming them, it does not change which files are memories."""
        return replace(self, target=replace(self.target, selected=paths))

    def under(self, config: Config) -> Session:
        return replace(self, config=config, discovery=_discovery(self.request, self.target, self.plugins, config))

    @cached_property
    def at_base(self) -> Session | None:
        """The base, under this session's config and clock."""
        before = self.target.before
        return replace(self, target=replace(before, selected=()), _later=self) if before else None

    @property
    def checked(self) -> Session:
        """This session; or, at the base, the one that is compared with it. The two share its outside evidence."""
        return self._later or self

    @cached_property
    def change(self) -> Change | None:
        return Change(self.at_base.tree, self.tree, self.documents) if self.at_base else None

    @property
    def tree(self) -> ObjectTree:
        return self.target.tree

    def value(self, fixture: Callable[..., Value], subject: Subject = None) -> Value:
        """A built-in fixture's, or that of the plugin's which replaces it."""
        value: Value = self.values(subject)[self.plugins.fixtures.key(fixture.__name__, fixture)]
        return value

    def values(self, subject: Subject = None) -> Values:
        """A memory's values last only as long as the caller keeps them, which bounds the memory in use."""
        if subject is None:
            return self._run_values
        if isinstance(subject, Memory):
            return Values(self.plugins.fixtures, "memory", subject, self.values(subject.store))
        if subject not in self._store_values:
            self._store_values[subject] = Values(self.plugins.fixtures, "store", subject, self._run_values)
        return self._store_values[subject]

    @cached_property
    def _run_values(self) -> Values:
        return Values(self.plugins.fixtures, "_session", self)

    @property
    def found_stores(self) -> Sequence[Store]:
        """The stores with their blank files still in them."""
        return self.discovery.stores(self.tree)

    @cached_property
    def stores(self) -> Sequence[Store]:
        self.documents.preload_paths(self.tree, [path for store in self.found_stores for path in store.files])
        return [replace(s, files=[p for p in s.files if not self.document(p).is_blank]) for s in self.found_stores]

    @cached_property
    def store_of(self) -> Mapping[str, Store]:
        return {path: store for store in self.stores for path in store.files}

    def document(self, path: str) -> Document:
        return self.documents.at(self.target.tree, path)

    def memory(self, path: str) -> Memory | None:
        """None for a file that is no memory, or that cannot be read."""
        if path not in self._memories:
            if path not in self.store_of or self.document(path).problem:
                return None
            self._memories[path] = make_memory(path, self.store_of[path], self.document(path))
        return self._memories[path]

    def memories(self, paths: Iterable[str] | None = None) -> list[Memory]:
        """The readable memories among these paths; by default, all of them."""
        return list(filter(None, map(self.memory, self.store_of if paths is None else paths)))

    @cached_property
    def selected_paths(self) -> Sequence[str]:
        """Those of the memories that the user's PATHs take in."""
        return list(filter(self.is_selected, self.store_of) if self.target.selected else self.store_of)

    @cached_property
    def selected_stores(self) -> Sequence[Store]:
        return [s for s in self.stores if self.is_selected(s.path) or any(map(self.is_selected, s.files))]

    def is_selected(self, path: str) -> bool:
        """Whether the user's PATHs take in this file, or overlap this store."""
        store = self.store_of.get(path)
        return not self.target.selected or any(
            is_under(path, named) or is_under(named, path) or (store is not None and store.path == named)
            for named in self.target.selected
        )

    @cached_property
    def log(self) -> CommitLog:
        return self.target.repository.log(self.target.head) if self.target.repository else CommitLog(())

    @cached_property
    def head_tree(self) -> ObjectTree:
        repository, head = self.target.repository, self.target.head
        return repository.commit_tree(head) if repository and head else ObjectTree(self.tree.blobs)

    @cached_property
    def history(self) -> History:
        return History(
            self.log, self.tree, self.head_tree, self.documents, self._later.history if self._later else None
        )

    @cached_property
    def decisions(self) -> Sequence[Decision]:
        return read_decisions(self.tree, is_lenient=self._later is not None, is_nested=self.target.repository is None)

    @cached_property
    def renamed_from(self) -> Mapping[str, str]:
        """The base's path for each Markdown file that the change renamed."""
        return self.change.renames.of_markdown if self.change else {}

    def as_checked(self, memory: Memory) -> Memory:
        """What one of this session's memories is in the checked tree."""
        return self.checked.memory(self._later_names.get(memory.path, memory.path)) or memory

    @cached_property
    def _later_names(self) -> Mapping[str, str]:
        return {old: new for new, old in self._later.renamed_from.items()} if self._later else {}

    def previous(self, memory: Memory) -> Memory | None:
        """The memory at the base; with no base, before its last change. The base itself has nothing before it."""
        if self.at_base:
            return self.at_base.memory(self.renamed_from.get(memory.path, memory.path))
        if self._later or self.target.repository is None:
            return None
        blob = self.history.committed_blob(memory.path)
        if blob == self.tree.blob(memory.path):
            changes = self.history.changes(memory.path)
            blob = changes[0].old if changes else None
        document = self.documents.of(blob) if blob else None
        return make_memory(memory.path, memory.store, document) if document and not document.problem else None


def open_session(request: Request) -> Session:
    target = locate(request)  # first, so that git reads the history while the plugins load
    plugins, config = load_plugins(request.plugins), load_config(target.tree)
    now, documents = request.now or datetime.now(UTC), Documents(target.tree.blobs)
    return Session(request, target, plugins, config, now, documents, _discovery(request, target, plugins, config))


def _discovery(request: Request, target: Target, plugins: Plugins, config: Config) -> Discovery:
    is_an_agents_own = request.agent_folder is not None
    return Discovery(plugins.layouts, plugins.agents, config, target.selected, target.root, is_an_agents_own)


def per_session(build: Callable[[Session], Value]) -> Callable[[Session], Value]:
    """For evidence that is no public fixture: it is built once for each session, and so is its failure."""

    @wraps(build)
    def shared(session: Session) -> Value:
        value: Value = session._run_values[as_fixture]
        return value

    def as_fixture(_session: Session) -> Value:
        return build(_session)

    return shared
