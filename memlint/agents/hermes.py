"""Hermes Agent: two small files of entries, both always loaded."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence

from memlint import Agent, InstructionFile, LoadLimit, Store, Tree, Unread
from memlint.agents.support.layouts import folders_holding, inside, is_utf8
from memlint.agents.support.settings import AgentSettings
from memlint.engine.agent import WasHeld

_SEPARATOR = "§"
_LIMITS = {"MEMORY.md": ("memory_char_limit", 2200), "USER.md": ("user_char_limit", 1375)}


def _home(folder: str) -> str:
    return posixpath.dirname(folder) or "."


def _settings(tree: Tree, store: Store) -> AgentSettings:
    return AgentSettings(tree, inside(_home(store.path), "config.yaml"), "memory")


def _folders(tree: Tree) -> Iterator[str]:
    for folder in sorted({folder for name in _LIMITS for folder in folders_holding(tree, name)}):
        files = [path for name in _LIMITS if (path := inside(folder, name)) in tree]
        is_in_its_home = posixpath.basename(folder) == "memories" and (
            len(files) == len(_LIMITS)
            or "hermes" in folder.lower()
            or "memory_char_limit" in tree.text(inside(_home(folder), "config.yaml"))
        )
        if is_in_its_home or any(re.search(f"\n{_SEPARATOR} *\n", tree.text(path)) for path in files):
            yield folder


def _may_be_an_imitation(tree: Tree, store: Store) -> bool:
    """Only the names are Hermes' own. It writes entries, and never a titled page."""
    texts = [tree.text(path) for path in store.files]
    is_titled = all(text.startswith("# ") and f"\n{_SEPARATOR}" not in text for text in texts)
    return is_titled and "hermes" not in store.path.lower() and inside(_home(store.path), "config.yaml") not in tree


class Hermes(Agent):
    name, layout, rank = "Hermes", "hermes", 12
    store_folders = (".hermes/memories",)
    serves_every_project = True

    def stores(self, tree: Tree) -> Iterator[Store]:
        for folder in _folders(tree):
            pair = [inside(folder, name) for name in _LIMITS]
            files = [path for path in pair if path in tree]
            yield Store(
                folder, self.layout, files, always_loaded=pair, durable=pair, guarded=pair, entry_separator=_SEPARATOR
            )

    def load_limits(self, store: Store, tree: Tree) -> Mapping[str, LoadLimit]:
        is_a_leftover = any(inside(store.path, f"memories/{name}") in tree for name in _LIMITS)
        if is_a_leftover or _may_be_an_imitation(tree, store):
            return {}
        config = _settings(tree, store)
        return {
            inside(store.path, name): LoadLimit(
                self.name, config.limit(key) or usual, unit="code points", effect="full"
            )
            for name, (key, usual) in _LIMITS.items()
        }

    def notices(self, tree: Tree, stores: Sequence[Store]) -> Iterator[str]:
        for store in stores:
            yield from _settings(tree, store).notices(*(key for key, _ in _LIMITS.values()))

    def loader(self, store: Store) -> str:
        return self.name if _home(store.path) == "." else f"{self.name} in {_home(store.path)}"

    def instruction_files(self, tree: Tree) -> Iterator[InstructionFile]:
        homes = dict.fromkeys(map(_home, (*_folders(tree), *self.store_folders)))
        for path in (*(inside(home, "SOUL.md") for home in homes), ".hermes.md", "HERMES.md"):
            if path in tree:
                yield InstructionFile(path, "/" not in path)

    def unread(self, tree: Tree, stores: Sequence[Store], was_held: WasHeld) -> Iterator[Unread]:
        for path in (path for store in stores for path in store.files if not is_utf8(tree, path)):
            yield Unread(path, "it is not UTF-8, so Hermes loads neither of its two memory files", "save it as UTF-8")
