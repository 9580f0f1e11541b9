"""A file of the hook's cache, under the git folder."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from contextlib import suppress

from memlint import __version__
from memlint.errors import MemlintError
from memlint.files import remove_drafts, write_atomically
from memlint.git.repository import Repository
from memlint.git.runner import as_bytes


class SealedFile:
    """It opens with a hash of its content and of all that the content rests on, its `grounds`.

    So a file that is out of date, damaged or another version's does not match, and counts as empty.
    """

    def __init__(self, repository: Repository, name: str, grounds: Iterable[str]) -> None:
        # A worktree has a git folder of its own, which goes when it does.
        self._file = repository.git_dir / "memlint" / f"{name}.cache"
        self.key = hashlib.sha256(as_bytes("\0".join([__version__, *grounds]))).digest()

    def read(self) -> bytes:
        with suppress(OSError), self._file.open("rb") as stream:
            key, seal = stream.read(len(self.key)), stream.read(len(self.key))
            if key == self.key and seal == hashlib.sha256(content := stream.read()).digest():
                return content
        return b""

    def write(self, content: bytes) -> None:
        """Of two hooks that write at once, one wins."""
        with suppress(MemlintError, OSError):
            remove_drafts(self._file.parent)
            write_atomically(self._file, self.key + hashlib.sha256(content).digest() + content)
