"""Whole commit messages, which the log of changes leaves out."""

from __future__ import annotations

from memlint.git.repository import Repository
from memlint.git.runner import as_text


def messages(repository: Repository, head: str, *, holding: str) -> dict[str, str]:
    """Those that hold this text, by commit, newest first."""
    options = ("-z", "--date-order", "--no-notes", "--format=%H %B", "--fixed-strings", f"--grep={holding}")
    entries = (entry.partition(" ") for entry in as_text(repository.git.run("log", *options, head, "--")).split("\0"))
    return {commit: message for commit, _, message in entries if commit}
