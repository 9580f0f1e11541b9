"""Which memory a log means by a path: perhaps an old name, a worktree's or another machine's."""

from __future__ import annotations

import posixpath
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from memlint.memory.discovery import path_in_store
from memlint.model import Store, is_markdown

_CLAUDE_HOME_MEMORY = re.compile(r"/projects/[^/]+/memory/(.+)")


def _tidy(path: str) -> str:
    return posixpath.normpath(unicodedata.normalize("NFC", path).replace("\\", "/"))


class LogPaths:
    def __init__(self, root: str, stores: Sequence[Store], names: Callable[[str], Iterable[str]]) -> None:
        self._root = _tidy(root)
        self._stores = stores
        self._names = names
        self.store_of = {path: store.path for store in stores for path in store.files}
        self._present = {_tidy(path): path for path in self.store_of}
        self._resolved: dict[str, str | None] = {}

    def memory(self, logged: str) -> str | None:
        """The memory's present path."""
        if logged not in self._resolved:
            self._resolved[logged] = self._resolve(_tidy(logged)) if is_markdown(logged) else None
        return self._resolved[logged]

    def deleted(self, logged: str) -> tuple[str, str] | None:
        """For a path inside a store that is no memory now: the store, and the path from the root."""
        path = f"/{_tidy(logged).removeprefix(f'{self._root}/')}"
        for store in sorted(self._stores, key=lambda store: -len(store.path)) if is_markdown(path) else ():
            _, found, rest = path.rpartition(f"/{store.path}/")
            if found:
                return store.path, f"{store.path}/{rest}"
        return None

    def store_now(self, logged: str) -> str | None:
        """The present path of a store that a ledger names."""
        if any(store.path == logged for store in self._stores):
            return logged
        return next((self.store_of[now] for old, now in self._former.items() if old.startswith(f"{logged}/")), None)

    @cached_property
    def _former(self) -> dict[str, str]:
        return {_tidy(name): path for path in self.store_of for name in self._names(path)}

    @cached_property
    def _within_stores(self) -> dict[str, list[tuple[Store, str]]]:
        within: dict[str, list[tuple[Store, str]]] = {}
        for store in self._stores:
            for path in store.files:
                within.setdefault(_tidy(path_in_store(path, store.path)), []).append((store, path))
        return within

    def _resolve(self, logged: str) -> str | None:
        path = logged.removeprefix(f"{self._root}/")
        if found := self._present.get(path) or self._former.get(path):
            return found
        parts = path.split("/")
        is_absolute = path.startswith(("/", "~")) or path[1:2] == ":"
        is_elsewhere = is_absolute or "worktrees/" in path or path.startswith("../")
        for start in range(1, len(parts)) if is_elsewhere else ():
            suffix = "/".join(parts[start:])
            found = self._present.get(suffix) or self._former.get(suffix)
            # A bare name says too little, unless the folder above it has this project's name or role.
            if found and ("/" in suffix or parts[-2] in (posixpath.basename(self._root), "memory")):
                return found
        # Claude Code's own folder is often a link to a store; and a log may be relative to one.
        home = _CLAUDE_HOME_MEMORY.search(path)
        candidates = self._within_stores.get(home[1] if home else path, [])
        if home:
            candidates = [(s, p) for s, p in candidates if s.layout == "claude" and "agent-memory/" not in s.path]
        return candidates[0][1] if len(candidates) == 1 else None
