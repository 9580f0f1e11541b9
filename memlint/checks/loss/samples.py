"""Samples: what the stores held before and after each recent commit that changed a memory."""

from __future__ import annotations

import posixpath
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import dropwhile
from typing import NamedTuple

from memlint.checks.loss.membership import Membership
from memlint.checks.loss.texts import Texts, keeps_most
from memlint.git.log import Commit, CommitLog
from memlint.git.trees import Edits, ObjectTree
from memlint.model import MARKDOWN_ENDINGS, is_markdown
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
    files = {path: tree.ids[path] or tree.blob(path) for path in (*tree.markdown(), *records)}
    # An archived copy that was blanked or zeroed keeps nothing, so it is as good as deleted.
    copies = {path: files[path] for path in records if path.startswith(decisions.ARCHIVE)}
    empty = {blob for blob, data in tree.blobs.stream(copies.values()) if not data.strip(b"\0 \t\r\n")}
    return {path: blob for path, blob in files.items() if copies.get(path) not in empty} if empty else files


def steps_of(history: CommitLog) -> list[Step]:
    """A step for each first-parent commit that changed Markdown or a decision, oldest first."""
    steps = []
    seen: set[str] = set()
    watched = set(filter(is_watched, history.changes))
    for commit in reversed(history.first_parents):
        edits: dict[str, tuple[str | None, str | None]]
        edits = {path: (old, new) for _, path, old, new in commit.changes if path in watched}
        seen.add(commit.id)
        if commit.is_merge and (dropped := _dropped_by(commit, history, edits, seen)):
            arrived = {p: (None, new) for p, (old, new) in edits.items() if old is None and is_markdown(p)}
            steps.append(Step(commit, arrived | {p: (None, b) for p, b in dropped.items()}, is_arrival=True))
            edits = {p: e for p, e in edits.items() if p not in arrived} | {p: (b, None) for p, b in dropped.items()}
        if edits:
            steps.append(Step(commit, edits))
    return steps


def _dropped_by(merge: Commit, history: CommitLog, edits: Edits, seen: set[str]) -> dict[str, str]:
    """The files that the other side created and that the merge left out. That side's commits join `seen`."""
    side = history.ancestors(merge.parents[1:], skip=seen)
    seen.update(commit.id for commit in side)
    return {p: blob for p, blob in _created(side).items() if p not in edits and _never_on(history, p, merge)}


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


def abandoned_archives(changes: Iterable[Edits], files: Collection[str]) -> set[str]:
    """The memories that were archived, and that now have neither their file nor their archived copy."""
    archived = decisions.archived_paths(path for edits in changes for path in edits)
    return {path for path in archived if path not in files and decisions.archived_copy(path) not in files}


def unarchived(edits: Edits, abandoned: Collection[str]) -> Edits:
    """As if these memories had stayed in their stores until their archived copies were deleted or blanked."""
    changed = dict(edits)
    for path in decisions.archived_paths(edits).intersection(abandoned):
        (old, new), (old_copy, new_copy) = edits.get(path, (None, None)), changed.pop(decisions.archived_copy(path))
        changed[path] = old or old_copy, new or (None if old_copy else new_copy)
    return {path: (old, new) for path, (old, new) in changed.items() if old != new}


def within_reach(steps: Sequence[Step], membership: Membership, window: int, since: float) -> Sequence[Step]:
    """Those after the last commit that changed a memory and is too far back for the window."""
    commits = set()
    for position in reversed(range(len(steps))):
        if (commit := steps[position].commit) and membership.has_a_memory(steps[position].edits):
            commits.add(commit)
            if len(commits) > window and commit.timestamp < since:
                return steps[position + 1 :]
    return steps


def in_window(steps: Sequence[Step], membership: Membership, window: int, since: float) -> Sequence[Step]:
    def is_of_no_interest(step: Step) -> bool:
        if not step.commit or membership.has_a_memory(step.edits):
            return False
        return step.commit.timestamp < since or membership.instructions.isdisjoint(step.edits)

    return list(dropwhile(is_of_no_interest, within_reach(steps, membership, window, since)))


def harmful_steps(steps: Sequence[Step], membership: Membership, texts: Texts) -> set[int]:
    """The positions of the steps that may have taken half of some file. A file that only grows is read a few times."""
    runs: defaultdict[str, list[_Version]] = defaultdict(list)
    found = set()
    for position, step in enumerate(steps):
        for path, (old, new) in step.edits.items():
            if old and path in membership and not membership.is_disposable(path):
                runs[path].append(_Version(position, old, new)) if new else found.add(position)
    texts.documents.blobs.measure(blob for run in runs.values() for _, *pair in run for blob in pair)
    pending = list(runs.items())
    while pending:
        texts.documents.preload(blob for _, run in pending for blob in (run[0].old, run[-1].new))
        unsettled = [(path, run) for path, run in pending if not _is_harmless(path, run, texts)]
        found.update(run[0].position for _, run in unsettled if len(run) == 1)
        long = [(path, run, len(run) // 2) for path, run in unsettled if len(run) > 1]
        pending = [(path, half) for path, run, middle in long for half in (run[:middle], run[middle:])]
    return found


class _Version(NamedTuple):
    position: int
    old: str
    new: str


def _is_harmless(path: str, run: Sequence[_Version], texts: Texts) -> bool:
    """Whether the first version's text lasts to the end, and is most of every version between."""
    first, last = run[0].old, run[-1].new
    size, sizes = texts.size(path, first), [texts.size(path, version.new) for version in run]
    if min(sizes) < 0.8 * size or (len(run) > 1 and max(sizes) > 1.5 * size):
        return False
    if texts.is_opaque(path, first) or texts.is_opaque(path, last):
        return path in texts.filtered
    return keeps_most(texts.lines(first), texts.lines(last))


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
