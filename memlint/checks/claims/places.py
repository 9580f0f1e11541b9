"""From a path as a memory writes it to the files and folders that it may mean."""

from __future__ import annotations

import posixpath
import unicodedata
from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Literal, NamedTuple
from urllib.parse import unquote

from memlint.checks.claims.codebase import Codebase, codebase_of
from memlint.checks.claims.path_patterns import glob_folder, glob_pattern, is_telling_stem
from memlint.checks.claims.sources import is_own_code, stem
from memlint.engine.session import Session, per_session
from memlint.model import is_on_a_drive

Anchor = Literal["root", "memory", "suffix", "folder", "glob", "stem", "drawing"]
"""How the words lead to the path. With `folder`, only a folder that they pass through was ever in git."""


class Resolution(NamedTuple):
    """Folders end in `/`."""

    present: Sequence[str] = ()
    gone: Sequence[str] = ()
    anchor: Anchor = "suffix"
    path: str = ""
    """What was looked for, in git's spelling."""


class _Names:
    """Files and their folders, by the last part of their paths."""

    def __init__(self, files: Collection[str], other_folders: Collection[str] = ()) -> None:
        """`files` must be quick to search."""
        self.files = files
        self.folders: set[str] = set()
        self.by_name: dict[str, list[str]] = {}
        for file in files:
            above, _, name = file.rpartition("/")
            self.by_name.setdefault(name, []).append(file)
            while above and (folder := f"{above}/") not in self.folders and folder not in other_folders:
                self.folders.add(folder)
                above, _, name = above.rpartition("/")
                self.by_name.setdefault(name, []).append(folder)

    def at(self, path: str) -> list[str]:
        return [held for held in (path, f"{path}/") if held in self.files or held in self.folders]

    def ending_in(self, path: str) -> list[str]:
        endings = f"/{path.rstrip('/')}/", f"/{path}"
        return [held for held in self.by_name.get(_last_part(path), ()) if f"/{held}".endswith(endings)]


class CodePlaces:
    def __init__(self, code: Codebase, holds_memories: bool) -> None:
        self._code, self._holds_memories = code, holds_memories
        self._resolutions: dict[tuple[str, str], Resolution] = {}

    @cached_property
    def _present(self) -> _Names:
        files, marks = self._code.tree.ids, {f"{path}/.git": "" for path in self._code.tree.submodules}
        return _Names(files | marks if marks else files)

    @cached_property
    def _gone(self) -> _Names:
        return _Names(dict.fromkeys(self._code.gone), self._present.folders)

    @cached_property
    def spaced_names(self) -> dict[str, list[str]]:
        """The names with spaces in them, by their last word."""
        by_last_word: dict[str, list[str]] = {}
        for name in {**self._present.by_name, **self._gone.by_name}:
            if " " in name:
                by_last_word.setdefault(name.rpartition(" ")[2], []).append(name)
        return by_last_word

    def is_known(self, written: str) -> bool:
        name = _last_part(self._spelled(written))
        return name in self._present.by_name or name in self._gone.by_name or name in self.spaced_names

    def may_be_gone(self, written: str) -> bool:
        path = self._spelled(written)
        return _last_part(path) in self._gone.by_name or bool(self._gone_folder_above(path))

    def is_astray(self, written: str) -> bool:
        """Whether it starts in a folder that the tree has, and is not there."""
        path = written.removeprefix("./")
        top, _, rest = path.partition("/")
        return bool(rest) and self.has(f"{top}/") and not self._present.at(path)

    def has(self, path: str) -> bool:
        return path in self._present.files or path in self._present.folders

    def named(self, name: str) -> Sequence[str]:
        return self._present.by_name.get(name, ())

    def with_stem(self, name: str) -> Sequence[str]:
        return self._by_stem.get(name, ())

    def once_named(self, name: str) -> Sequence[str]:
        return self._gone.by_name.get(name, ())

    def in_any_case(self, path: str) -> str | None:
        return self._by_folded_path.get(path.rstrip("/").casefold())

    @cached_property
    def _by_folded_path(self) -> dict[str, str]:
        return {path.rstrip("/").casefold(): path for path in sorted([*self._present.files, *self._present.folders])}

    def files_under(self, folder: str) -> Sequence[str]:
        return under(self._present_files, folder)

    @cached_property
    def _present_files(self) -> list[str]:
        return sorted(self._code.tree.ids)

    @cached_property
    def gone_files(self) -> list[str]:
        return sorted(self._code.gone)

    def matching(self, glob: str) -> Resolution:
        """As with a path, a glob may start at the root or in any folder."""
        folder, pattern = glob_folder(glob), glob_pattern(glob)
        homes = self._present.ending_in(folder) + self._gone.ending_in(folder)

        def matches(files: Sequence[str]) -> Iterator[str]:
            return (path for home in homes for path in under(files, home) if pattern.match(path, len(home)))

        present = list(islice(matches(self._present_files), 1))
        if present and not (folder in homes and folder.count("/") > 1):
            return Resolution(present, (), "glob", glob)
        homes = [folder] if folder in homes else homes
        present = list(islice(matches(self._present_files), 1))
        return Resolution(present, () if present else list(matches(self.gone_files)), "glob", glob)

    @cached_property
    def gone_stems(self) -> dict[str, list[str]]:
        """The files of code that are gone, by a stem that nothing has now."""
        by_stem: dict[str, list[str]] = {}
        for name, paths in self._gone.by_name.items():
            is_telling = "-" in name and name.count(".") == 1 and is_telling_stem(stem(name))
            if is_telling and stem(name) not in self._by_stem and (files := list(filter(is_own_code, paths))):
                by_stem.setdefault(stem(name), []).extend(files)
        return by_stem

    def drawn(self, folders: Sequence[str], name: str) -> Resolution | None:
        """The top of a drawing may be the repository's own name. None where git knows no such path."""
        for start in range(min(2, len(folders))):
            path = "/".join([*folders[start:], name]).removeprefix("./").lstrip("/")
            if present := self._present.ending_in(path):
                return Resolution(present, (), "drawing", path)
            if gone := self._gone.at(path) or self._gone.ending_in(path):
                return Resolution((), gone, "drawing", path)
        return None

    def _gone_folder_above(self, path: str) -> list[str]:
        """From the root, and two deep at least: `lib/` could be anyone's."""
        while (path := path.rstrip("/").rpartition("/")[0]).count("/") and not self.has(f"{path}/"):
            if f"{path}/" in self._gone.folders:
                return [f"{path}/"]
        return []

    def resolve(self, written: str, folder: str) -> Resolution:
        """`folder` is the memory's own."""
        if written in self._code.tree.ids:
            return Resolution((written,), path=written)
        if (written, folder) not in self._resolutions:
            self._resolutions[written, folder] = self._resolve(self._spelled(written), folder)
        return self._resolutions[written, folder]

    def _spelled(self, written: str) -> str:
        path = written.replace("\\_", "_").replace("\\", "/") if "\\" in written else written
        path = unquote(path) if "%" in path else path
        if path.isascii() or _last_part(path) in self._gone.by_name:
            return path
        return unicodedata.normalize("NFC", path)

    def _resolve(self, path: str, folder: str) -> Resolution:
        if path.startswith(("/", "~", "$")) or is_on_a_drive(path):
            inside = self._inside(path)
            return Resolution(self._present.at(inside), self._gone.at(inside), "root", inside)
        plain = path.removeprefix("./").removeprefix("@").removeprefix("/")
        if present := self._present.at(plain):
            return Resolution(present, path=plain)
        beside = _joined(folder, path) if self._holds_memories else ""
        if present := self._present.at(beside):
            return Resolution(present, path=plain)
        elsewhere = self._present.ending_in(plain)
        if elsewhere and "/" not in plain.rstrip("/"):
            return Resolution(elsewhere, path=plain)
        if modules := self._modules(plain):
            return Resolution(modules, path=plain)
        if gone := self._gone.at(plain):
            return Resolution(elsewhere, gone, "root", plain)
        if elsewhere:
            return Resolution(elsewhere, path=plain)
        if gone := self._gone.at(beside):
            return Resolution((), gone, "memory", beside)
        if not (gone := self._gone.ending_in(plain)) and (folders := self._gone_folder_above(plain)):
            return Resolution((), folders, "folder", plain)
        return Resolution((), gone, "suffix", plain)

    def _inside(self, absolute: str) -> str:
        """The part from this repository's root, whichever machine the path was written on."""
        repository = self._code.repository
        for mark in (f"{repository.root.as_posix()}/", f"/{repository.main_root.name}/"):
            if mark in absolute:
                return absolute.partition(mark)[2]
        # A leading slash may stand for the root, but without an extension it is more often a URL's.
        return absolute[1:] if absolute[0] == "/" and "." in _last_part(absolute) else ""

    def _modules(self, path: str) -> list[str]:
        """An import leaves the extension out, so `lib/auth` still holds when that folder becomes `lib/auth.ts`."""
        if path.endswith("/") or "." in _last_part(path) or not self._gone.by_name.get(_last_part(path)):
            return []
        return [held for held in self._by_stem.get(_last_part(path), ()) if f"/{path}." in f"/{held}"]

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        by_stem: dict[str, list[str]] = {}
        for name, paths in self._present.by_name.items():
            by_stem.setdefault(stem(name), []).extend(paths)
        return by_stem


def under(files: Sequence[str], folder: str) -> Sequence[str]:
    """Of files in order. "0" is the character after "/"."""
    return files[bisect_left(files, folder) : bisect_left(files, f"{folder[:-1]}0")]


def _last_part(path: str) -> str:
    return path.rstrip("/").rpartition("/")[2]


def _joined(folder: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(folder, path)) + "/" * path.endswith("/")


@per_session
def places_of(session: Session) -> CodePlaces:
    return CodePlaces(codebase_of(session), holds_memories=session.target.code is None)
