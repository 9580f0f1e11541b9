"""The forms of `Tree`: objects (a commit or the index), and files on disk."""

from __future__ import annotations

import os
import posixpath
import stat
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import repeat
from pathlib import Path
from sys import intern
from typing import Literal

from memlint.git.blobs import MAX_FILE_BYTES, Blobs, too_large
from memlint.git.runner import as_bytes, as_text, fields_of
from memlint.model import Tree, is_on_a_drive
from memlint.text import decode, readable

Form = Literal["working tree", "staged changes", "commit"]
Edits = Mapping[str, tuple[str | None, str | None]]
"""Path to its blob before and after."""
LIST_INDEX = ("ls-files", "-s", "-z")
LIST_WORKING_TREE = (*LIST_INDEX, "-t", "--modified", "--others", "--exclude-standard")
LIST_COMMIT = ("ls-tree", "-r", "-z", "--full-tree")
FILE_MODE, LINK_MODE, _SUBMODULE = "100644", "120000", "160000"
_MAX_HOPS = 16
_SMALL_FILE = 1 << 16
_READ_BYTES = os.O_RDONLY | getattr(os, "O_BINARY", 0)
_NEVER_WALKED = frozenset({".git", "node_modules", "__pycache__", ".venv"})


class ObjectTree(Tree):
    """Paths that name git objects."""

    def __init__(self, blobs: Blobs, ids: dict[str, str] | None = None, commit: str | None = None) -> None:
        self.blobs = blobs
        self.commit = commit
        self.ids = ids if ids is not None else {}
        self.links: set[str] = set()
        self.submodules: set[str] = set()
        self.not_on_disk: set[str] = set()
        """Files that a sparse checkout leaves out, and those with proposed text."""

    @property
    def paths(self) -> Collection[str]:
        return self.ids.keys()

    def __contains__(self, path: object) -> bool:
        return path in self.ids

    def blob(self, path: str) -> str:
        """The id of the path's content."""
        return self.ids[path]

    def read(self, path: str) -> bytes:
        return self._read_file(self.follow(path))

    def preload(self, paths: Iterable[str]) -> None:
        """Say which files are about to be read, so that they come in one batch."""
        self.blobs.load(self.ids[path] for path in paths)

    def with_files(self, files: Mapping[str, bytes | None]) -> ObjectTree:
        laid = self._empty_copy()
        laid.ids = {path: blob for path, blob in self.ids.items() if path not in files}
        laid.ids |= {path: self.blobs.add(data) for path, data in files.items() if data is not None}
        laid.links, laid.submodules = self.links - files.keys(), self.submodules
        laid.not_on_disk = self.not_on_disk | files.keys()
        return laid

    def text(self, path: str) -> str:
        try:
            return readable(decode(self.read(path)))
        except (OSError, ValueError):
            return ""

    def _empty_copy(self) -> ObjectTree:
        return ObjectTree(self.blobs)

    def link_target(self, path: str) -> str | None:
        return as_text(self.blobs.read(self.ids[path])) if path in self.links else None

    def link_destination(self, path: str) -> str | None:
        """Where a link points, from the root; None if that is outside."""
        written = self.link_target(path) or ""
        target = posixpath.normpath(posixpath.join(posixpath.dirname(path), written))
        return None if is_on_a_drive(written) or target.startswith(("/", "../")) or target == ".." else target

    def follow(self, path: str) -> str:
        """The file that `path` is or links to, never one outside the tree."""
        if path in self.ids and path not in self.links:
            return path
        current = path
        for _ in range(_MAX_HOPS):
            if current not in self.ids:
                raise OSError("does not exist" if current == path else f"is a link to {current}, which is not there")
            if current not in self.links:
                return current
            destination = self.link_destination(current)
            if destination is None:
                raise OSError("is a link out of the repository, which memlint does not follow")
            current = destination
        raise OSError("is a link that loops")

    def _read_file(self, path: str) -> bytes:
        return self.blobs.read(self.ids[path])

    def _enter(self, path: str, mode: str, blob: str) -> None:
        if mode == _SUBMODULE:
            self.submodules.add(path)
            return
        self.ids[intern(path)] = intern(blob)  # two trees and the log have most of them in common
        if mode == LINK_MODE:
            self.links.add(path)


class DiskTree(ObjectTree):
    """Files on disk. Those in `dirty` differ from what git holds, and get an id when asked for one."""

    def __init__(self, blobs: Blobs, root: Path) -> None:
        super().__init__(blobs)
        self.root = root
        self._prefix = os.fsencode(root) + b"/"
        self.dirty: set[str] = set()

    def blob(self, path: str) -> str:
        if not self.ids[path]:
            target = self.link_target(path)
            try:
                content = self._read_file(path) if target is None else os.fsencode(target)
            except OSError as error:
                content = b"\0" + os.fsencode(f"{path} {error}")  # binary, so it counts as unreadable
            self.ids[path] = self.blobs.add(content)
        return self.ids[path]

    def preload(self, paths: Iterable[str]) -> None:
        super().preload(self.not_on_disk.intersection(paths))

    def link_target(self, path: str) -> str | None:
        if path in self.links and os.path.islink(self.root / path):
            return os.readlink(self.root / path)
        return super().link_target(path)

    def link_destination(self, path: str) -> str | None:
        target = Path(self.link_target(path) or "")
        if target.is_absolute() and (real := Path(os.path.realpath(target))).is_relative_to(self.root):
            return real.relative_to(self.root).as_posix()
        return super().link_destination(path)

    def _empty_copy(self) -> DiskTree:
        return DiskTree(self.blobs, self.root)

    def _file(self, path: str) -> bytes:
        """As bytes, because the locale's encoding may be unable to spell the name."""
        return self._prefix + as_bytes(path)

    def _read_file(self, path: str) -> bytes:
        if path in self.not_on_disk:
            return super()._read_file(path)
        try:
            # A file object makes twice the system calls, and a check reads every file of code.
            file = os.open(self._file(path), _READ_BYTES)
            try:
                data = os.read(file, _SMALL_FILE)
                size = len(data) if len(data) < _SMALL_FILE else os.fstat(file).st_size
                if size <= MAX_FILE_BYTES:
                    return data + os.read(file, size - len(data)) if size > len(data) else data
            finally:
                os.close(file)
        except OSError as error:
            raise OSError(f"cannot be opened ({error.strerror})") from None
        raise too_large(size)

    def _enter_from_disk(self, path: str) -> None:
        self.ids.pop(path, None)
        self.links.discard(path)
        try:
            mode = os.lstat(self._file(path)).st_mode
        except OSError:
            return
        if stat.S_ISREG(mode) or stat.S_ISLNK(mode):
            self.dirty.add(path)
            self._enter(path, LINK_MODE if stat.S_ISLNK(mode) else "", "")


def commit_tree(listing: bytes, blobs: Blobs, commit: str) -> ObjectTree:
    tree = ObjectTree(blobs, commit=commit)
    for details, _, path in _entries(listing):
        tree._enter(path, details[:6], details.rpartition(" ")[2])
    return tree


def index_tree(listing: bytes, blobs: Blobs) -> ObjectTree:
    tree = ObjectTree(blobs)
    for details, _, path in _entries(listing):
        tree._enter(path, details[:6], details[7:-2])
    return tree


def _entries(listing: bytes) -> Iterator[tuple[str, str, str]]:
    """Each file's details, a tab, and its path."""
    return map(str.partition, fields_of(listing), repeat("\t"))


def working_tree(listing: bytes, blobs: Blobs, root: Path) -> DiskTree:
    """Tracked and untracked files, but not ignored ones: git would not keep those."""
    tree = DiskTree(blobs, root)
    changed = []
    for details, tab, path in _entries(listing):
        tag = details[0]
        if tag in "HS":
            tree._enter(path, details[2:8], details[9:-2])
            if tag == "S":
                tree.not_on_disk.add(path)
        else:
            changed.append(details[2:] + tab + path if tag == "?" else path)
    for path in changed:
        tree._enter_from_disk(path)
    # git lists tracked files through a folder that has since become a link.
    linked_folders = tuple(f"{link}/" for link in tree.links & tree.dirty)
    for path in [path for path in tree.ids if path.startswith(linked_folders)] if linked_folders else ():
        del tree.ids[path]
    return tree


def folder_tree(root: Path) -> DiskTree:
    """A folder that git does not track."""
    tree = DiskTree(Blobs(None), root)
    for folder, subfolders, files in os.walk(root):
        prefix = Path(folder).relative_to(root)
        links = [name for name in subfolders if os.path.islink(os.path.join(folder, name))]
        subfolders[:] = [
            name
            for name in subfolders
            if name not in _NEVER_WALKED and not os.path.exists(os.path.join(folder, name, ".git"))
        ]
        for name in (*files, *links):
            tree._enter_from_disk((prefix / name).as_posix())
    return tree


def files_on_disk(blobs: Blobs, root: Path, paths: Iterable[str]) -> DiskTree:
    tree = DiskTree(blobs, root)
    for path in paths:
        tree._enter_from_disk(path)
    return tree


def index_entries(entries: Mapping[str, tuple[str, str]]) -> bytes:
    """Each path's mode and blob, as `git update-index -z --index-info` reads them."""
    return as_bytes("".join(f"{mode} {blob}\t{path}\0" for path, (mode, blob) in entries.items()))


def edits_between(old: Mapping[str, str], new: Mapping[str, str]) -> Edits:
    return {path: (old.get(path), new.get(path)) for path in {p for p, _ in old.items() ^ new.items()}}
