"""What all the manifests of a codebase declare, and the change that ended a declaration."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain

from memlint.checks.claims.codebase import Codebase, codebase_of
from memlint.checks.claims.manifests.declaration import Category, Declaration
from memlint.checks.claims.manifests.readers import declarations_in, is_manifest
from memlint.engine.session import Session, per_session
from memlint.git.log import Commit, FileChange
from memlint.model import Skip
from memlint.patterns import regex

Name = tuple[Category, str]

# A version, or a comment line. An edit to these alone brings no new name.
_NAMES_NOTHING = regex(rb"(?<![\w-])v?\d[\d.]*+|^\s*+#.*")


class Manifests:
    def __init__(self, code: Codebase) -> None:
        self._code = code
        self._contents: dict[str, bytes] = {}
        self._parsed: dict[tuple[str, str], Sequence[Declaration] | None] = {}

    @cached_property
    def paths(self) -> Sequence[str]:
        """Of those that are there now, from the root down."""
        tree = self._code.tree
        return sorted(set(filter(is_manifest, tree.ids)) - tree.links, key=lambda path: (path.count("/"), path))

    @cached_property
    def were_any(self) -> bool:
        return bool(self.paths) or any(map(is_manifest, self._code.gone))

    @cached_property
    def present(self) -> Mapping[Name, Mapping[str, Sequence[str]]]:
        """Each name's values, by manifest."""
        found: dict[Name, dict[str, list[str]]] = {}
        self._load(map(self._code.tree.blob, self.paths))
        for path in self.paths:
            for category, name, value in self.declared(path, self._code.tree.blob(path)) or ():
                found.setdefault((category, name), {}).setdefault(path, []).append(value)
        return found

    @cached_property
    def ever(self) -> Mapping[Name, Collection[str]]:
        """Each name that was ever declared, with its manifests."""
        found = {name: dict.fromkeys(by_path) for name, by_path in self.present.items()}
        past = {
            path: list(dict.fromkeys(change.old for change in self._code.changes(path) if change.old))
            for path in chain(self.paths, filter(is_manifest, self._code.gone))
        }
        self._load(chain.from_iterable(past.values()))
        for path, blobs in past.items():
            for blob in self._with_new_lines(blobs):
                for category, name, _ in self.declared(path, blob) or ():
                    found.setdefault((category, name), {})[path] = None
        return found

    def declared(self, path: str, blob: str | None) -> Sequence[Declaration] | None:
        """None if that version cannot be read."""
        if blob is None:
            return ()
        if (path, blob) not in self._parsed:
            self._load([blob])
            data = self._contents.get(blob)
            self._parsed[path, blob] = None if data is None else declarations_in(path, data)
        return self._parsed[path, blob]

    def content(self, path: str) -> bytes:
        self._load([blob := self._code.tree.blob(path)])
        return self._contents.get(blob, b"")

    def unreadable(self, paths: Iterable[str]) -> str | None:
        """A present manifest, of the same sort as one of these, that may declare anything."""
        names = {path.rpartition("/")[2] for path in paths}
        alike = (path for path in self.paths if path.rpartition("/")[2] in names)
        broken = next((path for path in alike if self.declared(path, self._code.tree.blob(path)) is None), None)
        return broken and f"{broken} cannot be parsed, so what it declares is unknown"

    def held_at(self, commit: Commit, paths: Iterable[str], matches: Callable[[Declaration], bool]) -> list[str]:
        """Those of the manifests that had such a declaration then."""
        return [
            path for path in paths if any(map(matches, self.declared(path, self._code.blob_at(path, commit)) or ()))
        ]

    def ending(self, paths: Iterable[str], matches: Callable[[Declaration], bool], word: str) -> FileChange | None:
        """The last change that took such a declaration out of one of these. Each version that has one holds `word`."""

        def holds(path: str, blob: str | None) -> bool:
            if blob:
                self._load([blob])
            is_there = word.encode(errors="replace") in self._contents.get(blob or "", b"")
            return is_there and any(map(matches, self.declared(path, blob) or ()))

        def last(path: str) -> FileChange | None:
            # A merge only repeats a branch's change, if that is there.
            changes = sorted(self._code.changes(path), key=lambda change: change.commit.is_merge)
            return next((c for c in changes if holds(path, c.old) and not holds(path, self._code.blob_after(c))), None)

        return min(filter(None, map(last, paths)), key=lambda change: change.commit.order, default=None)

    @cached_property
    def blind_spot(self) -> str | None:
        paths = {path for paths in self.ever.values() for path in paths}
        return self._code.blind_spot_in(paths)

    def _load(self, blobs: Iterable[str]) -> None:
        if unread := [blob for blob in blobs if blob not in self._contents]:
            self._contents.update(self._code.read(unread))

    def _with_new_lines(self, blobs: Iterable[str]) -> Iterator[str]:
        """Most versions of a manifest only raise a number, and parsing is slow."""
        seen: set[bytes] = set()
        shapes: set[bytes] = set()
        for blob in blobs:
            lines = set(self._contents.get(blob, b"").splitlines()) - seen
            seen |= lines
            if new := {_NAMES_NOTHING.sub(b"", line) for line in lines} - shapes:
                shapes |= new
                yield blob


@per_session
def manifests_of(session: Session) -> Manifests:
    code, checked = codebase_of(session), session.checked
    is_just_before = session is not checked and session.target.head == checked.target.head
    if is_just_before and checked.change and not any(map(is_manifest, checked.change.edits)):
        with suppress(Skip):
            return manifests_of(checked)
    return Manifests(code)


@per_session
def changed_declarations(session: Session) -> set[Declaration]:
    """What the change added to a manifest or took from one. This needs no history."""
    changed: set[Declaration] = set()
    for path, blobs in session.change.edits.items() if session.change else ():
        if is_manifest(path):
            contents = dict(session.tree.blobs.stream(filter(None, blobs)))
            old, new = (set(declarations_in(path, contents[b]) or ()) if b in contents else set() for b in blobs)
            changed |= old ^ new
    return changed
