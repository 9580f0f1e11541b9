"""Samples: what the stores held before and after each recent commit that changed a memory."""

from __future__ import annotations

import posixpath
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from memlint.engine.discovery import Discovery
from memlint.git.log import Commit, CommitLog
from memlint.git.trees import Edits, ObjectTree
from memlint.memory.documents import Documents
from memlint.model import MARKDOWN_ENDINGS, Store, is_markdown, is_under
from memlint.records import decisions

DAY = 86_400
_RECORDS = (decisions.FOLDER, decisions.ARCHIVE)


@dataclass(frozen=True, eq=False)
class Step:
    """From one sample to the next."""

    commit: Commit | None
    """None for what is not committed yet."""
    edits: Edits
    is_arrival: bool = False
    """The first half of a merge: the files that the other side created come in."""


def is_watched(path: str) -> bool:
    return path.endswith(MARKDOWN_ENDINGS) or path.startswith(_RECORDS)


def watched_files(tree: ObjectTree) -> dict[str, str]:
    records = [path for path in tree.ids if path.startswith(_RECORDS)]
    return {path: tree.ids[path] or tree.blob(path) for path in (*tree.markdown(), *records)}


def steps_of(history: CommitLog) -> list[Step]:
    """A step for each first-parent commit that changed Markdown or a decision, oldest first."""
    steps = []
    seen: set[str] = set()
    for commit in reversed(history.first_parents):
        edits: dict[str, tuple[str | None, str | None]]
        edits = {c.path: (c.old, c.new) for c in commit.changes if is_watched(c.path)}
        side = history.ancestors(commit.parents[1:], skip=seen) if commit.is_merge else []
        seen.update([commit.id, *(other.id for other in side)])
        dropped = {p: blob for p, blob in _created(side).items() if p not in edits and _never_on(history, p, commit)}
        if dropped:
            arrived = {p: (None, new) for p, (old, new) in edits.items() if old is None and is_markdown(p)}
            steps.append(Step(commit, arrived | {p: (None, b) for p, b in dropped.items()}, is_arrival=True))
            edits = {p: e for p, e in edits.items() if p not in arrived} | {p: (b, None) for p, b in dropped.items()}
        if edits:
            steps.append(Step(commit, edits))
    return steps


def _created(side: Sequence[Commit]) -> dict[str, str]:
    """The files that a merged branch added and still had at its tip."""
    created: dict[str, str] = {}
    for commit in reversed(side):
        for _, path, old, new in commit.changes:
            if new is None:
                created.pop(path, None)
            elif path in created or (old is None and not commit.is_merge and is_markdown(path)):
                created[path] = new
    return created


def _never_on(history: CommitLog, path: str, merge: Commit) -> bool:
    """Whether the mainline had not had this path by the time of `merge`, as after a cherry-pick it has."""
    return not any(c.commit.order > merge.order and c.commit in history.mainline for c in history.changes[path])


@dataclass(frozen=True)
class Membership:
    """Which store each file belongs to. A folder that is a store in any sample is one in all."""

    stores: Mapping[str, Store]
    owner: Mapping[str, str]

    @cached_property
    def guard(self) -> Mapping[str, str]:
        return {path: store.path for store in self.stores.values() for path in store.guarded}

    def __contains__(self, path: str) -> bool:
        return path in self.owner or path in self.guard


class Sampler:
    def __init__(self, discovery: Discovery, documents: Documents) -> None:
        self._discovery, self._documents = discovery, documents

    def membership(self, tree: ObjectTree, known: Iterable[Store], steps: Sequence[Step]) -> Membership:
        """`known` are the stores of the checked tree and its base; `steps` may show more."""
        found = list(known)
        oldest: dict[str, str] = {}
        deleted: dict[str, str] = {}
        for step in steps:
            for path, (old, new) in step.edits.items():
                oldest.setdefault(path, old or new or "")
                if old and not new and path not in tree:
                    deleted[path] = old
        if deleted:
            # Every file that any sample held, laid over the tree: one discovery serves all the samples.
            for versions in (deleted, oldest):
                overlay = ObjectTree(tree.blobs, tree.ids | {p: tree.blob(p) for p in tree.markdown()} | versions)
                found = [*self._discovery.stores(overlay), *found]
        stores = {store.path: store for store in found}
        by_depth = sorted(found, key=lambda store: (store.path != ".", store.path.count("/")))
        owner = {path: store.path for store in by_depth for path in store.files}
        # Laid over each other, two stores can look like one in their common folder.
        nested = [s.path for s in by_depth if any(s.path.startswith(f"{outer}/") for outer in stores)]
        for folder in nested:
            owner |= {
                path: folder for path, outer in owner.items() if len(outer) < len(folder) and is_under(path, folder)
            }
        return Membership(stores, owner)

    def recent(
        self, tree: ObjectTree, known: Sequence[Store], steps: Sequence[Step], window: int, since: float
    ) -> tuple[Sequence[Step], Membership]:
        """The steps inside the window, and the stores that they involve."""
        membership = self.membership(tree, known, steps)
        start = window_start(steps, membership, window, since)
        return steps[start:], self.membership(tree, known, steps[start:]) if start else membership


def window_start(steps: Sequence[Step], membership: Membership, window: int, since: float) -> int:
    start, commits = len(steps), set()
    for position in reversed(range(len(steps))):
        step = steps[position]
        if step.commit is None or not any(path in membership for path in step.edits):
            start = position if step.commit is None else start
            continue
        commits.add(step.commit)
        if len(commits) > window and step.commit.timestamp < since:
            break
        start = position
    return start


def moved_stores(steps: Sequence[Step], membership: Membership, alive: Iterable[str]) -> dict[str, str]:
    """For each store that was moved whole, the store that it is now."""
    moves: dict[str, str] = {}
    owner = membership.owner
    retired = membership.stores.keys() - set(alive)
    for step in reversed(steps) if retired else ():
        gone = [(p, old) for p, (old, new) in step.edits.items() if old and not new and owner.get(p) in retired]
        if not gone:
            continue
        added = [(p, new) for p, (old, new) in step.edits.items() if new and not old and p in owner]
        homes = {key: owner[p] for p, blob in added for key in _identities(p, blob, owner[p])}
        sizes = Counter(owner[path] for path, _ in gone)
        votes = Counter((owner[p], home) for p, blob in gone for home in _homes(homes, p, blob, owner[p]))
        for (old_store, new_store), count in votes.items():
            target = moves.get(new_store, new_store)
            if target != old_store and 2 * count > max(sizes[old_store], 1) and old_store not in moves.values():
                moves.setdefault(old_store, target)
    return moves


def _identities(path: str, blob: str, store: str) -> Iterator[str]:
    yield blob
    yield posixpath.relpath(path, store)


def _homes(homes: Mapping[str, str], path: str, blob: str, store: str) -> set[str]:
    return {homes[key] for key in _identities(path, blob, store) if key in homes}
