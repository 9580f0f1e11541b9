"""Telling a folder of memories from one that only looks like it."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Mapping, Sequence
from typing import Any

from memlint import Tree
from memlint.memory import front_matter
from memlint.memory.markdown import listed_files
from memlint.model import INDEX

NO_STORE_BELOW = re.compile(
    r"(?:^|/)(?:node_modules|vendor|third_party|site-packages|\.specify|\.?worktrees|skills|_*tests?_*|testdata"
    r"|test[-_]data|_*fixtures?_*|(?:[^/]*[-_.])?(?:templates?|examples?|samples?|starter(?:-kit)?|backups?)"
    r"|archives?|history)/",
    re.IGNORECASE,
)
_CLAUDE_TYPES = frozenset({"user", "feedback", "project", "reference"})
SAMPLES_A_FOLDER = 3


def folders_named(tree: Tree, ending: str) -> list[str]:
    """Each outermost folder whose path ends so, that holds Markdown and is no fixture or template."""
    parents = {f"/{path}".partition(f"/{ending}")[0] for path in tree.markdown() if f"/{ending}" in f"/{path}"}
    return sorted(f"{parent}/{ending}"[1:-1] for parent in parents if not NO_STORE_BELOW.search(f"{parent}/"))


def meta_of(tree: Tree, path: str) -> Mapping[str, Any]:
    return front_matter.parse(tree.text(path)).meta


def has_memory_header(meta: Mapping[str, Any]) -> bool:
    keys = meta.keys()
    return (
        (keys >= {"name", "description"} and str(meta.get("type")).lower() in _CLAUDE_TYPES)
        or (keys >= {"title", "type", "permalink"} and "layout" not in keys)  # basic-memory, not Jekyll
        or ("content_type" in keys and keys.isdisjoint({"layout", "weight", "slug"}))  # ClawMem, not Hugo
        or keys >= {"created_at", "updated_at", "source"}  # Cortex
    )


def spread(files: Sequence[str], most: int) -> Sequence[str]:
    return files[:: -(-len(files) // most)] if files else files


def index_in(tree: Tree, folder: str, name: str = INDEX) -> str | None:
    """The folder's file of this name, if it lists about half of the others or more."""
    index, files = posixpath.normpath(f"{folder}/{name}"), tree.markdown(folder)
    listed = listed_files(index, tree.text(index)).intersection(files)
    return index if listed and 2 * (len(listed) + 1) >= len(files) else None
