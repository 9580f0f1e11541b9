"""Every commit and what it changed, from one pass of `git log`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property, partial
from sys import intern
from typing import NamedTuple

from memlint.dates import from_epoch
from memlint.git.runner import fields_of

LOG_COMMAND = (
    *("log", "-z", "--raw", "--no-abbrev", "--no-renames", "--no-ext-diff", "--no-textconv", "--no-notes"),
    *("--date-order", "--diff-merges=first-parent", "--ignore-submodules", "--format=%H %P|%at|%s"),
)
_LAST_SECOND = 253_402_214_400  # of the dates that `datetime` can hold


@dataclass(eq=False, slots=True)
class Commit:
    id: str
    parents: list[str]
    timestamp: int
    subject: str
    order: int
    """0 for the newest. A commit always comes before its parents."""
    is_edge: bool
    """At a shallow clone's edge, where every file looks newly added."""
    changes: list[FileChange] = field(default_factory=list)
    """Against the first parent."""

    @property
    def time(self) -> datetime:
        """The author date."""
        return from_epoch(min(self.timestamp, _LAST_SECOND))

    @property
    def is_merge(self) -> bool:
        return len(self.parents) > 1

    def __str__(self) -> str:
        return f"{self.id[:7]} ({self.time.date()})"


class FileChange(NamedTuple):
    commit: Commit
    path: str
    old: str | None
    """The blob before; None for an added file."""
    new: str | None


class CommitLog:
    """The commits that lead to one, newest first."""

    def __init__(self, commits: Iterable[Commit]) -> None:
        self.commits = {commit.id: commit for commit in commits}

    @cached_property
    def changes(self) -> dict[str, list[FileChange]]:
        """Each path's changes, newest first. A merge repeats those that it brings in."""
        by_path = defaultdict(list)
        for commit in self.commits.values():
            for change in commit.changes:
                by_path[change.path].append(change)
        return dict(by_path)

    @cached_property
    def first_parents(self) -> list[Commit]:
        chain = []
        commit = next(iter(self.commits.values()), None)
        while commit:
            chain.append(commit)
            commit = self.commits.get(commit.parents[0]) if commit.parents else None
        return chain

    @cached_property
    def mainline(self) -> frozenset[Commit]:
        return frozenset(self.first_parents)

    @cached_property
    def is_shallow(self) -> bool:
        return any(commit.is_edge for commit in self.commits.values())

    def ancestors(self, start: Iterable[str], skip: Collection[str] = ()) -> list[Commit]:
        """The `start` commits and all that lead to them, stopping at those in `skip`. Newest first."""
        found: dict[str, Commit] = {}
        pending = list(start)
        while pending:
            name = pending.pop()
            if name in self.commits and name not in found and name not in skip:
                found[name] = self.commits[name]
                pending += found[name].parents
        return sorted(found.values(), key=lambda commit: commit.order)


def parse_log(output: bytes, edges: Collection[str]) -> CommitLog:
    commits: list[Commit] = []
    fields = fields_of(output)
    # There can be a million changes, and a named tuple's own constructor is Python code.
    new_change = partial(tuple.__new__, FileChange)
    for entry in fields:
        if entry.startswith((":", "\n:")):
            _, _, old, new, status = entry.split(" ")
            commit = commits[-1]
            before, after = None if status == "A" else intern(old), None if status == "D" else intern(new)
            commit.changes.append(new_change((commit, intern(next(fields)), before, after)))
        elif entry.strip():
            ids, timestamp, subject = entry.split("|", 2)
            name, *parents = map(intern, ids.split())
            commits.append(Commit(name, parents, int(timestamp or 0), subject, len(commits), name in edges))
    return CommitLog(commits)
