"""Commits beside the checked one's own line: those being merged in, and those that a branch was moved away from."""

from __future__ import annotations

import os
from collections.abc import Sequence
from itertools import pairwise

from memlint.git.log import LOG_COMMAND, CommitLog, parse_log
from memlint.git.repository import Repository
from memlint.git.runner import as_text

_DEFAULT_BRANCHES = (
    "remotes/origin/HEAD",
    "remotes/origin/main",
    "remotes/origin/master",
    "heads/main",
    "heads/master",
)


def parents_of_a_clean_merge() -> list[str]:
    """Such a merge runs its hook before it writes `MERGE_HEAD`, but has named each parent in the environment."""
    return [name.removeprefix("GITHEAD_") for name in os.environ if name.startswith("GITHEAD_")]


def being_merged(repository: Repository) -> list[str]:
    """The other parents of a merge that is not committed yet, which answer for their own losses.

    A branch that arrives on the default one is not among them: as in a pull request, it is the change to judge.
    """
    file = repository.git_dir / "MERGE_HEAD"
    names = file.read_text("ascii").split() if file.exists() else parents_of_a_clean_merge()
    parents = [commit for commit in map(repository.find, names) if commit and commit != repository.head]
    if not (parents and _is_on_default_branch(repository)):
        return parents
    upstream = repository.find("@{upstream}")
    return [commit for commit in parents if upstream and repository.merge_base(commit, upstream) == commit]


def _is_on_default_branch(repository: Repository) -> bool:
    def branch_of(ref: str) -> str:
        target = as_text(repository.git.run("symbolic-ref", "-q", ref, ok=(0, 1, 128))).strip()
        return target.removeprefix("refs/heads/").removeprefix("refs/remotes/origin/")

    default = branch_of("refs/remotes/origin/HEAD")
    return branch_of("HEAD") in ([default] if default else ["main", "master"])


def merged_from_default_branch(repository: Repository, log: CommitLog, base: str) -> list[str]:
    """The newest commit of the default branch that a side branch has merged in since `base`, if there is one.

    A merge the other way is how a pull request arrives, so what its other parent lost is the very change to judge.
    """
    behind = {commit.id for commit in log.ancestors([base])}
    merges = [commit for commit in log.first_parents if commit.is_merge and commit.id not in behind]
    if not merges:
        return []
    default = next(filter(None, (repository.find(f"refs/{name}") for name in _DEFAULT_BRANCHES)), None)
    shared = repository.merge_base(default, log.first_parents[0].id) if default else None
    if shared is None or shared in behind or log.commits.get(shared) in log.mainline:
        return []
    on_default = {commit.id for commit in log.ancestors([shared])}
    return [shared] if base not in on_default or _is_off_first_parents(log, shared, base) else []


def _is_off_first_parents(log: CommitLog, tip: str, commit: str) -> bool:
    return all(other.id != commit for other in CommitLog(log.ancestors([tip])).first_parents)


def former_tips(repository: Repository, log: CommitLog, since: float) -> Sequence[str]:
    """Where the checked-out branch stood before each reset, rebase or forced update since then. Newest first."""
    branch = as_text(repository.git.run("symbolic-ref", "-q", "HEAD", ok=(0, 1))).strip()
    command = ("log", "--walk-reflogs", "--no-notes", "--date=unix", "--format=%H %gd %gs", branch, "--")
    output = as_text(repository.git.run(*command, ok=(0, 128))) if branch else ""
    entries = [line.split(" ", 2) for line in output.split("\n") if line]
    tips = (
        commit
        for (_, selector, action), (commit, _, _) in pairwise(entries)
        if int(selector.rpartition("{")[2][:-1]) >= since and not action.startswith("commit:")
    )
    return [commit for commit in dict.fromkeys(tips) if commit not in log.commits]


def log_of_other_refs(repository: Repository) -> CommitLog:
    """The commits of every branch, tag and stash that HEAD does not lead to."""
    stashes = as_text(repository.git.run("rev-list", "--walk-reflogs", "refs/stash", "--", ok=(0, 128))).split()
    others = ("--all", *stashes, *([f"^{repository.head}"] if repository.head else ()))
    return parse_log(repository.git.run(*LOG_COMMAND, *others, "--"), repository.edges)
