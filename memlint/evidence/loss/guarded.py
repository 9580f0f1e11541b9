"""An index or a pinned memory that went while the rest of its store stayed: more evidence for `wipe`."""

from __future__ import annotations

import posixpath
from collections.abc import Collection, Iterator
from typing import NamedTuple

from memlint.evidence.loss.survival import Survival
from memlint.evidence.loss.timeline import Reference, Timeline
from memlint.evidence.loss.verdict import Loss
from memlint.evidence.marks import says_pinned


class _Gone(NamedTuple):
    path: str
    blob: str
    position: int
    """The last sample that held it."""


def guarded_losses(
    timeline: Timeline, reference: Reference, pinned: Collection[str], reported: Collection[str]
) -> Iterator[Loss]:
    guard = timeline.membership.guard
    for path, blob, position in _gone(timeline, reference):
        store = timeline.owner.get(path) or guard[path]
        left = timeline.counts[store][0][1] if store in timeline.counts else 0
        is_pinned = path in pinned or says_pinned(timeline.documents.of(blob).header.meta.get("pinned"))
        if path in reported or not left or not (is_pinned or path in guard):
            continue
        before = timeline.sample(position) if reference.base is None else reference.base
        if path in guard:
            # It does its job under one name only, so its text living on under another is no help.
            name = posixpath.basename(path)
            is_lost = not any(p in timeline.files and p not in before and p.endswith(name) for p in guard)
        else:
            is_lost = any(Survival(before, timeline.files, timeline.owner, timeline.documents).sort([path]))
        if is_lost:
            step = timeline.last_step_to_change([path])
            is_old = reference.base is None and position < reference.position
            previous = left + (path in timeline.owner)
            percent = round(100 * (previous - left) / previous, 1)
            commit = step.commit if step else None
            yield Loss(
                store, "guarded", not is_old, previous, left, percent, [path], {path: blob}, commit, is_old=is_old
            )


def _gone(timeline: Timeline, reference: Reference) -> list[_Gone]:
    """The memories and guarded files that are now missing or blank."""
    if reference.base is None:
        edits = ((n, path, old) for n, step in enumerate(timeline.steps) for path, (old, _) in step.edits.items())
        versions = [_Gone(path, old, position) for position, path, old in edits if old]
    else:
        versions = [_Gone(path, blob, 0) for path, blob in reference.base.items() if timeline.files.get(path) != blob]
    versions = [v for v in versions if v.path in timeline.membership and v.path not in timeline.current]
    documents = timeline.documents
    documents.preload(version.blob for version in versions)
    latest = {version.path: version for version in versions if not documents.of(version.blob).is_blank}
    return [
        v for path, v in latest.items() if path not in timeline.files or documents.of(timeline.files[path]).is_blank
    ]
