"""Every loss in a timeline: the count alarm, and the measure of text, both for one change and over the window."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from memlint.checks.loss.drops import Drops
from memlint.checks.loss.overwrites import IsPinned, overwritten_files
from memlint.checks.loss.samples import Step, harmful_steps
from memlint.checks.loss.store_text import StoreText
from memlint.checks.loss.survival import Files, Survival
from memlint.checks.loss.timeline import Reference, Timeline, undo
from memlint.checks.loss.verdict import Loss, Thresholds
from memlint.checks.loss.vital_files import vital_losses


class Judge:
    def __init__(self, timeline: Timeline, reference: Reference, limits: Thresholds, is_pinned: IsPinned) -> None:
        self._timeline, self._reference, self._limits, self._is_pinned = timeline, reference, limits, is_pinned
        self._members, self._texts = timeline.membership, timeline.texts

    def losses(self) -> list[Loss]:
        """Those of both rules. They may overlap."""
        timeline, reference = self._timeline, self._reference
        if reference.base is None:
            sudden, slow = list(self._in_each_step()), list(self._over_window(self._members.paths))
        else:
            change = timeline.survival(reference.base, timeline.files)
            sudden = [self._dated(loss) for loss in self._in_change(change)]
            slow = [loss for loss in self._over_window(change.removed) if self._has_part_in(change, loss)]
        drops = Drops(timeline, reference, self._limits)
        return [*drops, *vital_losses(timeline, reference, self._is_pinned), *sudden, *slow]

    def _in_change(self, survival: Survival, *, is_net: bool = False) -> list[Loss]:
        stores = StoreText(survival, self._limits, is_net=is_net)
        return [*stores.halved(), *stores.many(), *overwritten_files(survival, self._is_pinned)]

    def _is_vital(self, path: str) -> bool:
        return path in self._members.guard or path in self._members.always_loaded

    def _dated(self, loss: Loss) -> Loss:
        step = self._timeline.last_step_to_change(loss.lost)
        return replace(loss, commit=step.commit if step else None)

    def _in_each_step(self) -> Iterator[Loss]:
        """With no base, what each recent commit lost that is still missing."""
        timeline = self._timeline
        harmful, before = harmful_steps(timeline.steps, self._members, self._texts), dict(timeline.files)
        for position in reversed(range(min(harmful, default=len(timeline.steps)), len(timeline.steps))):
            step = timeline.steps[position]
            undo(before, step)
            if position not in harmful:
                continue
            is_net = bool(step.commit and step.commit.is_merge)  # a merge brings in many commits
            found = self._in_change(Survival(before, step.edits, self._members, self._texts), is_net=is_net)
            if found and step is not timeline.steps[-1]:
                still = self._in_change(timeline.survival(before, timeline.files, step.edits), is_net=is_net)
                places = {(loss.path, loss.kind == "many") for loss in still}
                found = [loss for loss in found if (loss.path, loss.kind == "many") in places]
            for loss in found:
                yield replace(loss.as_old() if position < self._reference.position else loss, commit=step.commit)

    def _over_window(self, paths: Collection[str]) -> Iterator[Loss]:
        """Slow losses of these files and their stores, each measured from when it was at its fullest."""
        timeline, owner = self._timeline, self._members.owner
        for store in sorted({owner[path] for path in paths if path in owner} & self._steps_by_store.keys()):
            files = self._members.files_of.get(store, ())
            for position, before in self._fullest(files, self._steps_by_store[store]):
                alone = timeline.survival(before, {p: timeline.files[p] for p in files if p in timeline.files})
                if StoreText(alone, self._limits).could_be_halved([store]):
                    yield from self._slow(position, files, store)
        for path in sorted(p for p in paths if self._is_vital(p) and p in timeline.files):
            edits = self._steps_by_store.get(owner.get(path, ""), {})
            for position, before in self._fullest([path], edits)[:1]:
                if 4 * self._texts.size(path, timeline.files[path]) < self._texts.size(path, before[path]):
                    yield from self._slow(position, [path], None)

    def _slow(self, position: int, files: Collection[str], store: str | None) -> Iterator[Loss]:
        timeline, reference = self._timeline, self._reference
        before = timeline.sample(position)

        def losses_by(after: Files) -> list[Loss]:
            survival = timeline.survival(before, after, files)
            if store is None:
                return list(overwritten_files(survival, self._is_pinned))
            return list(StoreText(survival, self._limits, is_net=True).of_stores(store, [store]))

        found, earlier = losses_by(timeline.files), []
        if found and (position < reference.position or reference.base is not None):
            earlier = losses_by(timeline.sample(reference.position) if reference.base is None else reference.base)
        for loss in found:
            if not any(other.rank >= loss.rank and other.rule == loss.rule for other in earlier):
                yield replace(self._dated(loss), is_slow=True)

    def _has_part_in(self, change: Survival, loss: Loss) -> bool:
        """A change that loses no text is never the last step of a slow loss."""
        files = self._members.files_of.get(loss.path, loss.lost)
        return any(map(change.missing, files))

    @cached_property
    def _steps_by_store(self) -> Mapping[str, Mapping[int, Step]]:
        """Each store's part of each step. Guarded files that no store counts are under the empty name."""
        found: defaultdict[str, dict[int, dict[str, tuple[str | None, str | None]]]] = defaultdict(dict)
        for position, step in enumerate(self._timeline.steps):
            for path in self._members.paths.intersection(step.edits):
                found[self._members.owner.get(path, "")].setdefault(position, {})[path] = step.edits[path]
        self._texts.documents.blobs.measure(b for p, b in self._timeline.files.items() if p in self._members)
        return {store: {n: Step(None, edits) for n, edits in steps.items()} for store, steps in found.items()}

    def _fullest(self, paths: Collection[str], steps: Mapping[int, Step]) -> Sequence[tuple[int, Files]]:
        """The sample in which these files were largest, and the first in which they were half of that."""
        timeline, size, wanted = self._timeline, self._texts.size, set(paths)
        now = {path: timeline.files[path] for path in paths if path in timeline.files}
        last = len(timeline.steps) if self._reference.base is None else self._reference.position
        total, sizes = sum(size(path, blob) for path, blob in now.items()), {}
        for position in reversed(list(steps)):
            edits = [(path, *edit) for path, edit in steps[position].edits.items() if path in wanted]
            total += sum(size(path, old) - size(path, new) for path, old, new in edits)
            if position < last and any(old for _, old, _ in edits):
                sizes[position] = total
        if not any(sizes.values()):
            return []
        peak = max(sizes, key=sizes.__getitem__)
        samples = []
        for position in dict.fromkeys([peak, min(n for n in sizes if 2 * sizes[n] >= sizes[peak])]):
            sample = dict(now)
            for later in reversed([n for n in steps if n >= position]):
                undo(sample, steps[later])
            samples.append((position, {path: blob for path, blob in sample.items() if path in wanted}))
        return samples
