"""The files that an action may change: on disk, and under `--staged` in the index too."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from memlint.engine.session import Session
from memlint.errors import MemlintError
from memlint.files import inside, write_atomically
from memlint.records.spool import Spool
from memlint.text import decode, encode_like


def private_folder(session: Session) -> Path:
    """For what memlint keeps about one working tree, outside of it."""
    target = session.target
    return target.repository.git_dir / "memlint" if target.repository else Path(Spool(str(target.root)).folder)


class Workspace:
    def __init__(self, session: Session) -> None:
        target = session.target
        if target.kind == "commit":
            raise MemlintError("a commit cannot be changed; run this on the working tree, without --rev")
        self._root, self._tree, self._repository = target.root, target.tree, target.repository
        self._index = target.repository if target.kind == "staged changes" else None
        self._lock_file = private_folder(session) / "write.lock"
        self._originals: dict[str, bytes | None] = {}
        self._written: dict[str, bytes | None] = {}

    @property
    def is_staging(self) -> bool:
        return self._index is not None

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other memlints from writing here. Each write does so itself; this is for several that go together."""
        from filelock import FileLock  # slow to import, and a plain check writes nothing

        with ExitStack() as stack:
            with suppress(OSError):  # an agent's sandbox may keep `.git` read-only, and must not stop it deciding
                stack.enter_context(FileLock(self._lock_file, is_singleton=True))
            yield

    def read(self, path: str) -> bytes | None:
        """What is on disk, or None if nothing is."""
        try:
            return inside(self._root, path).read_bytes()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise MemlintError(f"cannot read {path}: {error.strerror}") from None

    def stored(self, path: str) -> bytes:
        """What git's index holds for a file, as it would be on disk."""
        return self._repository.staged(path) if self._repository else self._tree.read(path)

    def write(self, path: str, data: bytes) -> None:
        with self.locked():
            self._put(path, data)
            if self._index:
                self._index.stage(path, data)

    def remove(self, path: str) -> None:
        with self.locked():
            self._put(path, None)
            if self._index:
                self._index.unstage(path)

    def edit(self, path: str, change: Callable[[str], str]) -> bool:
        """Change a file's text and keep its encoding. Unstaged work in it stays unstaged."""
        with self.locked():
            on_disk, staged = _changed(path, self.read(path), change), None
            if on_disk is not None:
                self._put(path, on_disk)
            if self._index and path in self._tree:
                path = self._tree.follow(path)
                if (staged := _changed(path, self.stored(path), change)) is not None:
                    self._index.stage(path, staged)
        return on_disk is not None or staged is not None

    def remember(self, path: str) -> None:
        """Note what a file holds before something changes it."""
        if path not in self._originals:
            self._originals[path] = self.read(path)

    def undo(self) -> None:
        """Put back all that was changed on disk. Files return before any copy of them goes."""
        with self.locked():
            for path, data in self._written.items():
                if self.read(path) not in (data, self._originals[path]):
                    raise MemlintError(f"{path} has changed since, so undoing this would lose text")
            for path, data in sorted(self._originals.items(), key=lambda item: item[1] is None):
                self._put(path, data)

    def _put(self, path: str, data: bytes | None) -> None:
        self.remember(path)
        self._written[path] = data
        file = inside(self._root, path)
        if data is not None:
            write_atomically(file, data)
            return
        try:
            file.unlink(missing_ok=True)
        except OSError as error:
            raise MemlintError(f"cannot remove {path}: {error.strerror}") from None
        with suppress(OSError):  # the first folder that is not empty ends it
            while (path := posixpath.dirname(path)).startswith(".memlint"):
                (self._root / path).rmdir()


def _changed(path: str, data: bytes | None, change: Callable[[str], str]) -> bytes | None:
    if data is None:
        return None
    try:
        before = decode(data)
        after = change(before)
        return None if after == before else encode_like(data, after)
    except ValueError as error:
        raise MemlintError(f"{path} {error}") from None
