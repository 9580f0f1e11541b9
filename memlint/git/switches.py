"""Telling a change of branch from a loss."""

from __future__ import annotations

from memlint.git.repository import Repository
from memlint.git.runner import as_text


def switched_files(repository: Repository) -> set[str]:
    """If HEAD last moved by a checkout or a rebase: the files that this changed, and nothing has changed since."""
    if not repository.head:
        return set()
    moves = as_text(repository.git.run("log", "--walk-reflogs", "-50", "--format=%H %gs", "HEAD", "--")).splitlines()
    steps = next((n for n, move in enumerate(moves) if not _is_part_of_a_rebase(move)), len(moves))
    steps = steps or int(bool(moves) and moves[0].partition(" ")[2].startswith("checkout:"))
    if not 0 < steps < len(moves):
        return set()
    return _differing(repository, moves[steps].partition(" ")[0], "HEAD") - _differing(repository, "HEAD")


def _is_part_of_a_rebase(move: str) -> bool:
    return "rebase" in move.partition(":")[0]


def _differing(repository: Repository, *commits: str) -> set[str]:
    return set(as_text(repository.git.run("diff", "--name-only", "--no-renames", "-z", *commits, "--")).split("\0"))
