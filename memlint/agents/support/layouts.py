"""Telling a folder of memories from one that only looks like it."""

from __future__ import annotations

import math
import posixpath
import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from memlint import Tree
from memlint.memory import front_matter
from memlint.memory.markdown import listed_files
from memlint.model import INDEX
from memlint.patterns import regex

NO_STORE_BELOW = regex(
    r"(?:^|/)(?:node_modules|vendor|third_party|site-packages|pkg/mod|\.specify|\.?worktrees|skills|_*tests?_*|testdata"
    r"|test[-_]data|_*fixtures?_*|(?:[^/]*[-_.])?(?:templates?|examples?|samples?|starter(?:-kit)?|backups?)"
    r"|archives?|history|backup[-_]docs)/",
    re.IGNORECASE,
)
PROJECT_DOCS = frozenset(
    {"readme.md", "claude.md", "agents.md", "gemini.md", "changelog.md", "contributing.md", "license.md"}
)
_BACKUPS = regex(r"/[._]?backups?/", re.IGNORECASE)
_SIGN_OF_A_BACKUP = "ackup"  # quicker to look for than the pattern, and fits "Backup" too
_NAMED_FOR_MEMORY = regex(r"(?:^|/)(?:[^/]*[-_.])?memor(?:y|ies)(?:/|$)", re.IGNORECASE)
_TOOLS_FOLDER = regex(r"\.(?:claude|agents?|codex|cursor|gemini|github)")
_TOOLING = regex(r"(?:^|/)\.[^/]+/(?:skills|agents|commands|rules)/")
_ENTRY = regex(r"^[ \t]*+(?:[-*+|]|\d++[.)])[ \t][^\n]*?(?:\[\[|\]\((?!\.\./)[^:()\n]{1,500}\.md)", re.MULTILINE)
_CLAUDE_TYPES = frozenset({"user", "feedback", "project", "reference"})
SAMPLES_A_FOLDER = 3


def folders_named(tree: Tree, ending: str) -> list[str]:
    """Each outermost folder whose path ends so, that holds Markdown and is no fixture or template."""
    if f"/{ending}" not in _joined_paths(tree):
        return []
    parents = {f"/{path}".partition(f"/{ending}")[0] for path in tree.markdown() if f"/{ending}" in f"/{path}"}
    return sorted(f"{parent}/{ending}"[1:-1] for parent in parents if not NO_STORE_BELOW.search(f"{parent}/"))


def folders_holding(tree: Tree, name: str) -> list[str]:
    """Each folder with a Markdown file of this name, that is no fixture or template. The root is `.`."""
    return [folder for folder in all_folders_holding(tree, name) if not NO_STORE_BELOW.search(f"{folder}/")]


def all_folders_holding(tree: Tree, name: str) -> list[str]:
    paths = _joined_paths(tree)
    ends = (match.start() for match in re.finditer(re.escape(f"/{name}\0"), paths))
    return [paths[paths.rfind("\0", 0, end) + 2 : end] or "." for end in ends]


@lru_cache(4)
def _joined_paths(tree: Tree) -> str:
    """Each agent looks for a few names, and one long text is much quicker to search than many short ones."""
    return "\0/".join(["", *tree.markdown()]) + "\0"


def inside(folder: str, name: str) -> str:
    return name if folder == "." else f"{folder}/{name}"


def memories_in(tree: Tree, folder: str) -> Sequence[str]:
    """Its Markdown, less skills, and backup copies. A folder `backups` that the index leads into is a topic."""
    files, start = tree.markdown(folder), len(inside(folder, ""))
    if not _may_hold_skills_or_backups(tree):
        return files
    skills = tuple(path.removesuffix("SKILL.md") for path in files if path.endswith("/SKILL.md", start))
    copies = {path for path in files if _SIGN_OF_A_BACKUP in path and _BACKUPS.search(f"/{path[start:]}")}
    if copies:
        index = inside(folder, INDEX)
        copies -= listed_files(index, tree.text(index))
    return [path for path in files if path not in copies and not path.startswith(skills)]


@lru_cache(4)
def _may_hold_skills_or_backups(tree: Tree) -> bool:
    return any(sign in _joined_paths(tree) for sign in ("/SKILL.md", _SIGN_OF_A_BACKUP))


def is_utf8(tree: Tree, path: str) -> bool:
    with suppress(OSError):
        try:
            tree.read(path).decode()
        except UnicodeDecodeError:
            return False
    return True


def meta_of(tree: Tree, path: str) -> Mapping[str, Any]:
    return front_matter.parse(tree.text(path)).meta


def has_typed_header(meta: Mapping[str, Any]) -> bool:
    """The front matter that Claude Code writes."""
    return meta.keys() >= {"name", "description"} and str(meta.get("type")).lower() in _CLAUDE_TYPES


def has_memory_header(meta: Mapping[str, Any]) -> bool:
    keys = meta.keys()
    return (
        has_typed_header(meta)
        or (keys >= {"title", "type", "permalink"} and "layout" not in keys)  # basic-memory, not Jekyll
        or ("content_type" in keys and keys.isdisjoint({"layout", "weight", "slug"}))  # ClawMem, not Hugo
        or keys >= {"created_at", "updated_at", "source"}  # Cortex
    )


def spread(files: Sequence[str], most: int) -> Sequence[str]:
    """At most so many, at even steps."""
    return files[:: math.ceil(len(files) / most)] if files else files


def index_in(tree: Tree, folder: str, name: str = INDEX) -> str | None:
    """The folder's file of this name, if it has entries for about half of the others or more."""
    index = inside(folder, name)
    entries = len(_ENTRY.findall(tree.text(index)))
    return index if entries and 2 * (entries + 1) >= len(memories_in(tree, folder)) else None


@lru_cache(4)
def folders_with_a_main_file(tree: Tree) -> Mapping[str, Sequence[str]]:
    """The memories of each folder whose `MEMORY.md` is an agent's, and no page about, say, memory management."""
    found = {}
    for folder in folders_holding(tree, INDEX):
        if files := _belonging_to(tree, folder) if _holds_much_else(folder) else _if_memories(tree, folder):
            found[folder] = files
    return found


def _holds_much_else(folder: str) -> bool:
    return folder == "." or bool(_TOOLS_FOLDER.fullmatch(posixpath.basename(folder)))


def _if_memories(tree: Tree, folder: str) -> Sequence[str]:
    index, files = inside(folder, INDEX), memories_in(tree, folder)
    if _NAMED_FOR_MEMORY.search(folder) and not _holds_code(tree, folder):
        return files
    listed = listed_files(index, tree.text(index)).intersection(files)
    is_store = (bool(listed) and 2 * (len(listed) + 1) >= len(files)) or any(
        has_memory_header(meta_of(tree, path)) for path in spread(files, SAMPLES_A_FOLDER) if path != index
    )
    return files if is_store else ()


def _belonging_to(tree: Tree, folder: str) -> Sequence[str]:
    """The index, what it lists, and the files with a memory's header among those."""
    index = inside(folder, INDEX)
    listed = listed_files(index, tree.text(index))
    nearby = {posixpath.dirname(path) for path in (index, *listed)}
    return [
        path
        for path in memories_in(tree, folder)
        if path == index
        or (path in listed and posixpath.basename(path).lower() not in PROJECT_DOCS and not _TOOLING.search(path))
        or (posixpath.dirname(path) in nearby and has_memory_header(meta_of(tree, path)))
    ]


def _holds_code(tree: Tree, folder: str) -> bool:
    paths = _sorted_paths(tree)
    # "0" is the character after "/".
    return bisect_left(paths, f"{folder}0") - bisect_left(paths, f"{folder}/") > 2 * len(tree.markdown(folder))


@lru_cache(4)
def _sorted_paths(tree: Tree) -> Sequence[str]:
    return sorted(tree.paths)
