"""Finding, from few old versions of files, the change that removed a name's definition."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import chain, islice
from typing import NamedTuple

from memlint.checks.claims.codebase import Codebase
from memlint.checks.claims.definitions import definition, successor
from memlint.checks.claims.sources import is_binary, is_source, is_test, names_in, stem
from memlint.git.log import Commit, FileChange

# What one run may read of the past. Small histories fit whole; in large ones the likeliest versions go first.
_MOST_VERSIONS, _MOST_BYTES = 2000, 12_000_000
_BATCH = 60
_FOCUSED_COMMIT = 40


class Lead(NamedTuple):
    """Where to look first for a name: the files that its memory cites, as they were when it named it."""

    written: Commit | None
    files: Sequence[str]


class SymbolRemoval(NamedTuple):
    change: FileChange
    renamed_to: str | None = None


class SymbolRemovals:
    def __init__(self, code: Codebase, recent: Collection[Commit]) -> None:
        """Whatever the `recent` commits and the uncommitted change replaced is searched, however much it is."""
        self._code, self._recent = code, recent
        self._is_source = cache(is_source)
        self.is_exhaustive = True

    def of(self, leads: Mapping[bytes, Sequence[Lead]]) -> dict[bytes, SymbolRemoval]:
        found: dict[bytes, SymbolRemoval] = {}
        wanted, seen = set(leads), set[str]()
        replaced = (c for commit in (self._code.uncommitted, *self._recent) for c in commit.changes)
        for _ in self._search(replaced, wanted, seen, found):
            pass
        versions = size = 0
        for length in self._search(self._likeliest_first(leads, wanted), wanted, seen, found):
            versions, size = versions + 1, size + length
            if versions > _MOST_VERSIONS or size > _MOST_BYTES:
                self.is_exhaustive = False
                break
        for name in wanted:
            modules = (path for path in self._by_stem.get(_plain(name.decode()), ()) if stem(path) == name.decode())
            if deletions := list(filter(None, map(self._code.deletion, modules))):
                found[name] = SymbolRemoval(min(deletions, key=lambda deletion: deletion.commit.order))
        return found

    def _search(
        self, changes: Iterable[FileChange], wanted: set[bytes], seen: set[str], found: dict[bytes, SymbolRemoval]
    ) -> Iterator[int]:
        """Looks in what each change replaced, and yields that version's size."""
        unseen = (c for c in changes if c.old and c.old not in seen and self._is_source(c.path))
        while wanted and (batch := {change.old: change for change in islice(unseen, _BATCH)}):
            seen.update(filter(None, batch))
            for blob, data in list(self._code.read(batch)):
                for name in names_in(data, wanted):
                    if not is_binary(data) and definition(data, name) and (last := self._follow(name, batch[blob])):
                        found[name] = last
                        wanted.remove(name)
                yield len(data)

    def _likeliest_first(self, leads: Mapping[bytes, Sequence[Lead]], wanted: set[bytes]) -> Iterator[FileChange]:
        for name, (written, files) in _each(leads, wanted):
            for path in chain(files, self._by_stem.get(_plain(name.decode()), ())[:4]):
                yield from self._next_change(path, written)
        for written in dict.fromkeys(lead.written for _, lead in _each(leads, wanted)):
            if written and len(written.changes) <= _FOCUSED_COMMIT:
                for change in written.changes:
                    yield from self._next_change(change.path, written)
        yield from self._most_cited_first([lead.written for _, lead in _each(leads, wanted)])

    def _next_change(self, path: str, after: Commit | None) -> Iterator[FileChange]:
        """The change that replaced the version which that commit saw."""
        later = [c for c in self._code.changes(path) if c.old and (after is None or c.commit.order < after.order)]
        yield from later[-1:]

    def _most_cited_first(self, moments: Sequence[Commit | None]) -> Iterator[FileChange]:
        """Every old version: first those that the most citations could have meant, and the last of deleted files."""
        orders = sorted(commit.order for commit in moments if commit)
        newer = {commit: bisect_right(orders, commit.order) for commit in self._code.log.commits.values()}
        by_score: defaultdict[int, list[FileChange]] = defaultdict(list)
        for path, changes in self._code.log.changes.items():
            if changes[0].old and self._is_source(path):
                weight = (1 if is_test(path) else 4) * (1 if path in self._code.tree.ids else 4)
                until = len(orders)
                for change in reversed(changes):
                    since = newer[change.commit]
                    by_score[weight * (until - since + (change.new is None))].append(change)
                    until = since
        return chain.from_iterable(by_score[score] for score in sorted(by_score, reverse=True))

    def _follow(self, name: bytes, change: FileChange) -> SymbolRemoval | None:
        """From a change that replaced a definition to the one that left none, through any moves."""
        while last := self._last_holder(name, change):
            moved = self._moved(name, last)
            if moved is None:
                old, new = (self._code.content(blob) for blob in (last.old, self._code.blob_after(last)))
                return SymbolRemoval(last, successor(old, new, name) if new else None)
            change = moved
        return None

    def _last_holder(self, name: bytes, since: FileChange) -> FileChange | None:
        """The change to that file, this one or a later, after which it no longer defined the name."""
        later = [c for c in self._code.changes(since.path) if c.commit.order <= since.commit.order and c.old][::-1]
        own = [change for change in later if not change.commit.is_merge]
        for changes in (own, later):
            index = bisect_left(changes, True, key=lambda c: not self._defines(self._code.blob_after(c), name))
            if index < len(changes) and self._defines(changes[index].old, name):
                after = changes[index].new
                return changes[index] if not after or self._code.holds(after) else None
        return None

    def _moved(self, name: bytes, removal: FileChange) -> FileChange | None:
        """If the commit put the definition in another file, that file's next change."""
        others = [c for c in removal.commit.changes if c.new and c.path != removal.path]
        if len(others) > _FOCUSED_COMMIT:
            others = [c for c in others if c.new == removal.old or stem(c.path) == stem(removal.path)]
        sources = {change.new: change for change in others[:_FOCUSED_COMMIT] if self._is_source(change.path)}
        holders = (sources[blob] for blob, data in list(self._code.read(sources)) if definition(data, name))
        return next((later for holder in holders for later in self._next_change(holder.path, removal.commit)), None)

    def _defines(self, blob: str | None, name: bytes) -> bool:
        return definition(self._code.content(blob), name) is not None

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        by_stem: dict[str, list[str]] = {}
        for path in filter(self._is_source, self._code.gone):
            by_stem.setdefault(_plain(path.rpartition("/")[2].rpartition(".")[0]), []).append(path)
        return by_stem


def _each(leads: Mapping[bytes, Sequence[Lead]], wanted: Collection[bytes]) -> Iterator[tuple[bytes, Lead]]:
    return ((name, lead) for name in leads for lead in leads[name] if name in wanted)


def _plain(name: str) -> str:
    """`UserStore` lives in `user_store.py` or `user.store.ts`."""
    return name.lower().replace("_", "").replace("-", "").replace(".", "")
