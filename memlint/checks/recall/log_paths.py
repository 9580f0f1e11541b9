"""Which memory a log means by a path: perhaps an old name, a link, a worktree's or another machine's."""

from __future__ import annotations

import os
import posixpath
import unicodedata
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from memlint.engine.session import Session, per_session
from memlint.engine.usage import is_absolute
from memlint.model import is_markdown, is_under, path_in_store
from memlint.text import by_misread_name

_LONGEST_PATH, _DEEPEST_FOLDER = 4096, 40


def _tidy(path: str) -> str:
    return posixpath.normpath(unicodedata.normalize("NFC", path).replace("\\", "/"))


def _is_plausible(logged: str) -> bool:
    return is_markdown(logged) and len(logged) <= _LONGEST_PATH


class LogPaths:
    def __init__(self, session: Session) -> None:
        self._session, self._root, self._tree, self._stores = session, session.target.root, session.tree, session.stores
        self._resolved: dict[str, str | None] = {}

    def _was_committed(self, path: str) -> bool:
        return path in self._session.log.changes

    @cached_property
    def store_of(self) -> dict[str, str]:
        return {path: store.path for store in self._stores for path in store.files}

    def file(self, logged: str) -> str | None:
        """The present path of the memory that a log names, or the last path of a deleted one."""
        if logged not in self._resolved:
            self._resolved[logged] = (self._memory(logged) or self._deleted(logged)) if _is_plausible(logged) else None
        return self._resolved[logged]

    def store(self, logged: str) -> str | None:
        """The store that a logged path lies in, whether or not such a file exists."""
        if (path := self.file(logged)) in self.store_of:
            return self.store_of[path]
        inside = (s.path for suffix in self._suffixes(logged) for s in self._stores if suffix.startswith(f"{s.path}/"))
        return max(inside, key=len, default=None) if _is_plausible(logged) else None

    def renamed(self, path: str) -> str:
        """The present name for a path from the root, such as the ledger holds."""
        return path if path in self.store_of else self._by_any_name(_tidy(path)) or path

    def store_now(self, logged: str) -> str | None:
        """The present path of a store that a ledger names."""
        if any(store.path == logged for store in self._stores):
            return logged
        return next((self.store_of[now] for old, now in self._former.items() if is_under(old, logged)), None)

    def _memory(self, logged: str) -> str | None:
        # Present names go first, since old ones cost a reading of history.
        return (
            next(filter(None, map(self._present.get, self._suffixes(logged))), None)
            or next(filter(None, map(self._by_old_name, self._suffixes(logged))), None)
            or self._through_links(logged)
            or self._within_a_store(_tidy(logged))
        )

    def _deleted(self, logged: str) -> str | None:
        """Only a name that git has held: any other may be private, or another project's."""
        inside = (path for path in self._suffixes(logged) if any(is_under(path, store.path) for store in self._stores))
        return next((path for path in inside if path not in self._tree and self._was_committed(path)), None)

    def _by_any_name(self, path: str) -> str | None:
        return self._present.get(path) or self._by_old_name(path)

    def _by_old_name(self, path: str) -> str | None:
        spellings = {path, unicodedata.normalize("NFD", path)}
        was_moved = path not in self._tree and any(map(self._was_committed, spellings))
        return self._former.get(path) if was_moved else None

    def _suffixes(self, logged: str) -> Iterator[str]:
        """What the path may be from the root, longest first."""
        path = _tidy(logged).removeprefix(f"{_tidy(str(self._root))}/")
        yield path
        if is_absolute(path) or "worktrees/" in path or path.startswith("../"):
            parts = path.split("/")
            yield from (
                "/".join(parts[start:]) for start in range(max(1, len(parts) - _DEEPEST_FOLDER), len(parts) - 1)
            )
            # A bare name says too little, unless the folder above it has this project's name or role.
            if len(parts) > 1 and parts[-2] in (self._root.name, "memory"):
                yield parts[-1]

    def _through_links(self, logged: str) -> str | None:
        try:
            real = Path(os.path.realpath(self._root / os.path.expanduser(logged)))
        except (OSError, ValueError):
            return None
        return self._by_any_name(_tidy(str(real.relative_to(self._root)))) if real.is_relative_to(self._root) else None

    def _within_a_store(self, path: str) -> str | None:
        """An agent's own folder is often a link to a store, and a log's paths may start from a store."""
        agent_of = self._session.plugins.agent_of
        named = (f"{s.path}/{name}" for s in self._stores if (name := agent_of(s).logged_name(path, s)))
        candidates = list(filter(None, map(self._present.get, map(_tidy, named))))
        if not candidates and path not in self._tree:
            candidates = self._by_path_in_store.get(path, [])
        return candidates[0] if len(candidates) == 1 else None

    @cached_property
    def _present(self) -> dict[str, str]:
        present = by_misread_name(self.store_of) | {_tidy(path): path for path in self.store_of}
        for link, folder in self._session.discovery.linked_stores(self._tree).items():
            inside = (path for path in self.store_of if folder and is_under(path, folder))
            present |= {_tidy(f"{link}/{path_in_store(path, str(folder))}"): path for path in inside}
        return present

    @cached_property
    def _former(self) -> dict[str, str]:
        return {_tidy(name): path for path in self.store_of for name in self._session.history.names(path)}

    @cached_property
    def _by_path_in_store(self) -> dict[str, list[str]]:
        within: dict[str, list[str]] = {}
        for store in self._stores:
            for path in store.files:
                within.setdefault(_tidy(path_in_store(path, store.path)), []).append(path)
        return within


@per_session
def log_paths_of(session: Session) -> LogPaths:
    return LogPaths(session)
