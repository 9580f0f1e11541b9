"""Blobs as git would put them on disk: through its filters and line-end settings, and links as links."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from memlint.git.repository import Repository
from memlint.git.runner import Git, GitError, as_text
from memlint.git.trees import FILE_MODE, LINK_MODE, index_entries

_LONGEST_LINK = 4096


class OldFile(NamedTuple):
    data: bytes
    """For a link, where it points."""
    is_link: bool = False
    blob: str | None = None
    """None if git does not hold it."""


class Checkout:
    """`files` has the blob for each path. Any of `commits` may lead to the one that held it."""

    def __init__(self, repository: Repository, files: Mapping[str, str], commits: Iterable[str], scratch: Path) -> None:
        self._repository, self.files, self._folder = repository, files, scratch / "files"
        self._git = Git(repository.root, {**repository.environment, "GIT_INDEX_FILE": str(scratch / "index")})
        self._links = self._find_links(list(commits))
        self._failures: dict[str, str] = {}
        # Links go in as plain files, so that nothing is written through one.
        entries = {p: (FILE_MODE, b) for p, b in (self._lost_attributes() | dict(files)).items()}
        self._git.run("update-index", "--no-split-index", "--add", "-z", "--index-info", stdin=index_entries(entries))
        self._check_out([path for path in files if path not in self._links])

    def version(self, path: str) -> OldFile:
        """An OSError says why it is not to be had."""
        if path in self._failures:
            raise OSError(self._failures[path])
        if path in self._links:
            return OldFile(self._repository.blobs.read(self.files[path]), True, self.files[path])
        return OldFile((self._folder / path).read_bytes(), False, self.files[path])

    def _check_out(self, paths: list[str]) -> None:
        """git stops at the first failure, so halving finds the files that cause one."""
        try:
            names = b"".join(os.fsencode(path) + b"\0" for path in paths)
            self._git.run("checkout-index", "-f", "-z", "--stdin", f"--prefix={self._folder}/", stdin=names)
        except GitError as error:
            if len(paths) <= 1:
                self._failures |= dict.fromkeys(paths, str(error))
                return
            self._check_out(paths[: len(paths) // 2])
            self._check_out(paths[len(paths) // 2 :])

    def _lost_attributes(self) -> dict[str, str]:
        """A store may have gone together with the file that names its filter."""
        repository = self._repository
        committed = repository.commit_tree(repository.head).ids if repository.head else {}
        named = (path for path in committed if posixpath.basename(path) == ".gitattributes")
        return {path: committed[path] for path in named if not os.path.lexists(repository.root / path)}

    def _find_links(self, commits: list[str]) -> set[str]:
        """Only a tree says that a blob is a link, so history is searched for those that could be."""
        blobs = self._repository.blobs
        blobs.measure(self.files.values())
        short = (blob for blob in self.files.values() if (blobs.size(blob) or 0) < _LONGEST_LINK)
        doubtful = {blob for blob, data in blobs.stream(short) if b"\n" not in data}
        if not (doubtful and commits):
            return set()
        flags = ("--raw", "-z", "--no-abbrev", "--no-renames", "--diff-merges=first-parent", "--format=")
        fields = as_text(self._repository.git.run("log", *flags, *commits, "--")).split("\0")
        modes: dict[tuple[str, str], str] = {}
        for details, path in zip(fields[::2], fields[1::2], strict=False):
            _, mode, _, blob, _ = details.split()
            if blob in doubtful:
                modes.setdefault((path, blob), mode)
        return {path for path, blob in self.files.items() if modes.get((path, blob)) == LINK_MODE}


@contextmanager
def checked_out(repository: Repository, files: Mapping[str, str], commits: Iterable[str]) -> Iterator[Checkout]:
    with TemporaryDirectory(prefix="memlint-") as scratch:
        yield Checkout(repository, files, commits, Path(scratch))
