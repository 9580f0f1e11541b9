"""Every loss in a timeline: the count alarm, and the measure of text, both for one change and over the window."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain

from memlint.checks.loss.drops import Drops
from memlint.checks.loss.overwrites import IsPinned, overwritten_files
from memlint.checks.loss.samples import Step, harmful_steps
from memlint.checks.loss.store_text import StoreText
from memlint.checks.loss.survival import Files, Survival
from memlint.checks.loss.timeline import Baseline, Timeline, undo
from memlint.checks.loss.verdict import Loss, LossRule, Thresholds
from memlint.checks.loss.vital_files import vital_losses

_ROUTINE = 3


class Judge:
    def __init__(self, timeline: Timeline, reference: Baseline, limits: Thresholds, is_pinned: IsPinned) -> None:
        self._timeline, self._reference, self._limits, self._is_pinned = timeline, reference, limits, is_pinned
        self._members, self._texts = timeline.membership, timeline.texts

    def losses(self) -> list[Loss]:
        """Those of both rules. They may overlap."""
        timeline, reference = self._timeline, self._reference
        change = None if reference.base is None else timeline.survival(reference.base, timeline.files)
        found = list(Drops(timeline, reference, self._limits, change))
        found += vital_losses(timeline, reference, self._is_pinned)
        if change is None:
            found += _with_routine_ones_as_notes(list(self._in_each_step()))
            found += self._over_window(self._members.paths, found)
            return [replace(loss, is_note=True) if self._is_retired(loss) else loss for loss in found]
        found += map(self._dated, self._in_change(change))
        harmed = change.removed if reference.wants_existing else list(filter(change.missing, change.removed))
        return [*found, *(slow for slow in self._over_window(harmed, found) if self._has_part_in(change, slow))]

    def _in_change(self, survival: Survival, *, is_net: bool = False) -> list[Loss]:
        stores = StoreText(survival, self._limits, is_net=is_net)
        return [*stores.halved(), *stores.many(), *overwritten_files(survival, self._is_pinned)]

    def _is_retired(self, loss: Loss) -> bool:
        """Whether it is old, and nothing is left of the stores that it was in."""
        owner, counts = self._timeline.owner, self._timeline.counts
        return loss.is_old and all(path in owner and not counts[owner[path]][0][1] for path in loss.lost)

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
                since = timeline.survival(before, timeline.homes_after(step), step.edits)
                still = self._in_change(since.without_heirs(), is_net=is_net)
                places = {(loss.path, loss.kind == "many") for loss in still}
                found = [loss for loss in found if (loss.path, loss.kind == "many") in places]
            for loss in found:
                yield replace(loss.as_old() if position < self._reference.position else loss, commit=step.commit)

    def _over_window(self, paths: Collection[str], found: Sequence[Loss]) -> Iterator[Loss]:
        """Slow losses of these files and their stores, each measured from when it was at its fullest."""
        owner = self._members.owner
        stores = sorted({owner[path] for path in paths if path in owner} & self._steps_by_store.keys())
        vital = sorted(path for path in paths if self._is_vital(path) and path in self._timeline.files)
        failed = {(loss.rule, loss.path) for loss in found if loss.is_error and not loss.existing}
        for loss in chain(*(self._slow_in_store(store, failed) for store in stores), *map(self._slow_in_file, vital)):
            if self._reference.base is not None or not all(map(self._timeline.was_moved_out, loss.lost)):
                yield replace(self._dated(loss), is_slow=True)

    def _slow_in_store(self, store: str, failed: Collection[tuple[str, str]]) -> Iterator[Loss]:
        timeline, files = self._timeline, self._members.files_of.get(store, ())
        thresholds = {"wipe": self._limits.threshold_percent, "overwrite": Thresholds.threshold_percent}

        def percent_lost(before: Files, after: Files) -> float:
            """Looking in this store alone, which is quick."""
            survival = timeline.survival(before, {path: after[path] for path in files if path in after})
            return StoreText(survival, self._limits, is_net=True).percent([store])

        for position, before in self._fullest(files, self._steps_by_store[store]):
            # A rule answers only if some of the files went, or only if some stayed, and need not fail twice.
            changed = [path for path, blob in before.items() if timeline.files.get(path) != blob]
            open_rules: set[LossRule] = {"overwrite" if path in timeline.files else "wipe" for path in changed}
            limits = {rule: thresholds[rule] for rule in open_rules if (rule, store) not in failed}
            already = percent_lost(before, self._then) if limits and position < self._reference.position else 0
            limits = {rule: threshold for rule, threshold in limits.items() if already <= threshold}
            now = percent_lost(before, timeline.files) if limits else 0
            if rules := [rule for rule, threshold in limits.items() if threshold < now]:
                survival = timeline.survival(timeline.sample(position), timeline.files, files)
                found = StoreText(survival, self._limits, is_net=True).of_stores(store, [store])
                yield from (loss for loss in found if loss.rule in rules and not self._is_turnover(loss))

    def _is_turnover(self, loss: Loss) -> bool:
        """A capped list of entries takes a new one only in an old one's place, so over time it must also shrink."""
        return self._members.separators.keys() >= set(loss.lost) and 2 * loss.current >= loss.previous

    def _slow_in_file(self, path: str) -> Iterator[Loss]:
        timeline, steps = self._timeline, self._steps_by_store.get(self._members.owner.get(path, ""), {})
        for position, before in self._fullest([path], steps)[:1]:
            peak, then, now = (self._texts.size(path, side.get(path)) for side in (before, self._then, timeline.files))
            if 4 * now < peak and (position >= self._reference.position or 4 * then >= peak):
                survival = timeline.survival(timeline.sample(position), timeline.files, [path])
                yield from overwritten_files(survival, self._is_pinned)

    @cached_property
    def _then(self) -> Files:
        base = self._reference.base
        return self._timeline.sample(self._reference.position) if base is None else base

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
        return {store: {n: Step(None, edits) for n, edits in steps.items()} for store, steps in found.items()}

    def _fullest(self, paths: Collection[str], steps: Mapping[int, Step]) -> Sequence[tuple[int, Files]]:
        """The sample in which these files were largest, and the first in which they were half of that."""
        timeline, size, wanted = self._timeline, self._texts.size, set(paths)
        edited = [edit for step in steps.values() for path, edit in step.edits.items() if path in wanted]
        if not any(old for old, _ in edited):
            return []
        now = {path: timeline.files[path] for path in paths if path in timeline.files}
        self._texts.documents.blobs.measure(filter(None, chain(now.values(), *edited)))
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


def _with_routine_ones_as_notes(losses: Sequence[Loss]) -> list[Loss]:
    """A plain memory that is replaced again and again, such as a note of the last session, is meant to be."""
    times = Counter(loss.path for loss in losses if loss.kind == "shrunk" and not loss.is_vital)
    return [replace(x, is_note=True) if times[x.path] >= _ROUTINE and not x.is_error else x for x in losses]
