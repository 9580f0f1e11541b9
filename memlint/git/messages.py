"""Whole commit messages, which the log of changes leaves out."""

from __future__ import annotations

from functools import lru_cache

from memlint.git.repository import Repository


@lru_cache(1)  # a staged change and its base have the same ones
def messages(repository: Repository, head: str, *, holding: str) -> dict[str, bytes]:
    """Those that hold this text, by commit, newest first. There can be megabytes, of which few are read."""
    options = ("-z", "--date-order", "--no-notes", "--format=%H %B", "--fixed-strings", f"--grep={holding}")
    entries = (entry.partition(b" ") for entry in repository.git.run("log", *options, head, "--").split(b"\0"))
    return {commit.decode(): message for commit, _, message in entries if commit}
