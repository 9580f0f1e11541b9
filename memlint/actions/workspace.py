"""The files that an action may change: on disk, and under `--staged` in the index too."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from memlint.engine.session import Session
from memlint.errors import MemlintError
from memlint.files import inside, write_atomically
from memlint.text import decode


class Workspace:
    def __init__(self, session: Session) -> None:
        target = session.target
        if target.kind == "commit":
            raise MemlintError("a commit cannot be changed; run this on the working tree, without --rev")
        self._root, self._tree = target.root, target.tree
        self._index = target.repository if target.kind == "staged changes" else None
        self._staged: dict[str, bytes] = {}

    def file(self, path: str) -> Path:
        return inside(self._root, path)

    def read(self, path: str) -> bytes | None:
        """What is on disk, or None if nothing is."""
        try:
            return self.file(path).read_bytes()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise MemlintError(f"cannot read {path}: {error.strerror}") from None

    def write(self, path: str, data: bytes) -> None:
        write_atomically(self.file(path), data)
        self.stage(path, data)

    def stage(self, path: str, data: bytes) -> None:
        if self._index:
            self._index.stage({path: data})
            self._staged[path] = data

    def edit(self, path: str, change: Callable[[str], str]) -> bool:
        """Change a file's text and keep its encoding. Unstaged work in it stays unstaged."""
        on_disk = _changed(path, self.read(path), change)
        if on_disk is not None:
            write_atomically(self.file(path), on_disk)
        staged = None
        if self._index and (path in self._staged or path in self._tree):
            path = path if path in self._staged else self._tree.follow(path)
            staged = _changed(path, self._staged.get(path) or self._tree.read(path), change)
        if staged is not None:
            self.stage(path, staged)
        return on_disk is not None or staged is not None


def _changed(path: str, data: bytes | None, change: Callable[[str], str]) -> bytes | None:
    if data is None:
        return None
    try:
        decoded = decode(data)
        text = change(decoded.text)
        return None if text == decoded.text else decoded.encode(text)
    except UnicodeEncodeError as error:
        raise MemlintError(f"{path} is saved as {error.encoding}, which cannot hold the new text") from None
    except ValueError as error:
        raise MemlintError(f"{path} {error}") from None
