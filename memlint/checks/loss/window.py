"""Which steps are worth judging: those that are recent, and of those, the ones that may have done harm."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from itertools import dropwhile
from typing import NamedTuple

from memlint.checks.loss.membership import Membership
from memlint.checks.loss.samples import Step
from memlint.checks.loss.texts import Texts, keeps_most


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
