"""Files that went: falls in a store's count, and an index or a pinned memory that is gone."""

from __future__ import annotations

import posixpath
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from memlint.checks.freshness.marks import says_pinned
from memlint.checks.loss.survival import Files, Survival
from memlint.checks.loss.timeline import Reference, Timeline
from memlint.checks.loss.verdict import Loss, LossKind, Thresholds


def _severity(loss: Loss | None) -> int:
    return 0 if loss is None else 1 + loss.is_error


class Drops:
    def __init__(self, timeline: Timeline, reference: Reference, limits: Thresholds) -> None:
        self._timeline, self._reference, self._limits = timeline, reference, limits
        self._end = len(timeline.steps)

    def __iter__(self) -> Iterator[Loss]:
        stores = sorted(self._timeline.counts)
        losses = [loss for store in stores if (loss := self._judge(store, {store}))]
        fresh = [loss for loss in losses if not loss.existing and not loss.is_old]
        total = self._judge(".", set(stores)) if len(stores) > 1 and not any(x.is_error for x in fresh) else None
        if total and not total.existing and not total.is_old:
            spans_stores = len({self._timeline.owner[path] for path in total.lost}) > 1
            if spans_stores and _severity(total) > max(map(_severity, fresh), default=0):
                losses = [loss for loss in losses if loss not in fresh] + [total]
        return iter(losses)

    @cached_property
    def _then(self) -> Files:
        base = self._reference.base
        return self._timeline.sample(self._reference.position) if base is None else base

    @cached_property
    def _counted_then(self) -> dict[str, list[str]]:
        return self._by_store(self._timeline.counted(self._then))

    @cached_property
    def _counted_now(self) -> dict[str, list[str]]:
        return self._by_store(self._timeline.current)

    def _by_store(self, counted: Files) -> dict[str, list[str]]:
        files: dict[str, list[str]] = {store: [] for store in self._timeline.counts}
        for path in counted:
            files[self._timeline.owner[path]].append(path)
        return files

    def _judge(self, name: str, stores: set[str]) -> Loss | None:
        position, base = self._reference.position, self._reference.base
        now = {path for store in stores for path in self._counted_now[store]}
        then = {path for store in stores for path in self._counted_then[store]}
        if base is not None and then <= now and not self._reference.wants_existing:
            return None
        whole = self._from_peak(name, stores, (0, self._end), self._timeline.files, now)
        if base is None:
            change = whole and self._from_peak(name, stores, (position, self._end), self._timeline.files, now)
        else:
            change = self._compare(name, base, then, self._timeline.files, now, net=False)
        if whole is None or (base is not None and change and change.is_error):
            return change
        earlier = self._from_peak(name, stores, (0, position), self._then, then)
        if _severity(earlier) >= _severity(whole):
            old = replace(whole, is_error=False, is_old=True) if base is None else replace(whole, existing=True)
            return change or old
        if base is not None and not self._base_holds_any(whole):
            return change or replace(whole, kind="drafts", is_error=False)
        return whole

    def _from_peak(
        self, name: str, stores: set[str], span: tuple[int, int], after: Files, left: set[str]
    ) -> Loss | None:
        count, position = self._timeline.peak(stores, *span)
        if not self._limits.severity(count - len(left), count):
            return None
        before = self._timeline.sample(position)
        owner = self._timeline.owner
        held = set(self._timeline.counted({path: blob for path, blob in before.items() if owner.get(path) in stores}))
        return self._compare(name, before, held, after, left, net=True)

    def _compare(
        self, name: str, before: Files, held: set[str], after: Files, left: set[str], *, net: bool
    ) -> Loss | None:
        """With `net`, files that were added make up for files that went."""
        fall = len(held) - len(left)
        most = fall if net else len(held - left)
        if not self._limits.severity(most, len(held)):
            return None
        lost, moved = self._survival(before, after).lost_and_moved(held - left)
        dropped = min(len(lost), most)
        kind: LossKind = "drop" if dropped <= fall else "replaced"
        severity = self._limits.severity(dropped, len(held))
        if not severity:
            kind, lost = "moved", lost + moved
            dropped = min(len(lost), most)
            if not self._limits.severity(dropped, len(held)):
                return None
        step = self._timeline.last_step_to_change(lost)
        percent = round(100 * dropped / len(held), 1)
        blobs = {path: before[path] for path in lost}
        return Loss(
            name, kind, severity == 2, len(held), len(left), percent, lost, blobs, step.commit if step else None
        )

    def _survival(self, before: Files, after: Files) -> Survival:
        return Survival(before, after, self._timeline.owner, self._timeline.documents)

    def _base_holds_any(self, loss: Loss) -> bool:
        """Whether the change itself took any of the lost text, wherever the base had it."""
        if not self._timeline.counted(self._then).keys().isdisjoint(loss.lost):
            return True
        gone_by_then, _ = self._survival(loss.blobs, self._then).lost_and_moved(loss.lost)
        return loss.kind != "moved" and len(gone_by_then) < len(loss.lost)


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
            # The agent loads it by name, so its text in a file of another name does not make up for it.
            name = posixpath.basename(path)
            is_lost = not any(p in timeline.files and p not in before and p.endswith(name) for p in guard)
        else:
            is_lost = any(Survival(before, timeline.files, timeline.owner, timeline.documents).lost_and_moved([path]))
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
