"""Partial clones, which hold only some of their history's contents."""

from __future__ import annotations

from memlint.git.repository import Repository
from memlint.git.runner import as_text


def held_objects(repository: Repository) -> frozenset[str] | None:
    """None in a full clone. In a partial one, asking for an object that is not here can take git a second."""
    if not any((repository.common_dir / "objects" / "pack").glob("*.promisor")):
        return None
    listing = repository.git.run("cat-file", "--batch-all-objects", "--unordered", "--batch-check=%(objectname)")
    return frozenset(as_text(listing).split())
