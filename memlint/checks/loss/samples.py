"""Samples: what the stores held before and after each recent commit that changed a memory."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from memlint.git.log import Commit, CommitLog
from memlint.git.trees import Edits, ObjectTree
from memlint.model import MARKDOWN_ENDINGS, is_markdown
from memlint.records import decisions

DAY = 86_400
_RECORDS = (decisions.FOLDER, decisions.ARCHIVE)
Files = Mapping[str, str]
"""A sample: the blob of each path."""


class Step(NamedTuple):
    """From one sample to the next."""

    commit: Commit | None
    """None for what is not committed yet."""
    edits: Edits
    is_arrival: bool = False
    """The first half of a merge: the files that the other side created come in."""


def undo(sample: dict[str, str], edits: Edits) -> None:
    for path, (old, _) in edits.items():
        if old:
            sample[path] = old
        else:
            sample.pop(path, None)


def redo(sample: dict[str, str], edits: Edits) -> None:
    undo(sample, {path: (new, old) for path, (old, new) in edits.items()})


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
