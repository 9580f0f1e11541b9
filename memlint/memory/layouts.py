"""Where each agent keeps its memories. A layout looks at a tree and yields the stores of its kind."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from memlint.memory import front_matter
from memlint.memory.journals import is_dated
from memlint.memory.markdown import listed_files
from memlint.model import INDEX, Store, Tree
from memlint.text import decode, unix_lines

Layout = Callable[[Tree], Iterable[Store]]

_NO_STORE_BELOW = re.compile(
    r"(?:^|/)(?:node_modules|vendor|third_party|site-packages|\.specify|\.?worktrees|skills|_*tests?_*|testdata"
    r"|test[-_]data|_*fixtures?_*|(?:[^/]*[-_.])?(?:templates?|examples?|samples?|starter(?:-kit)?|backups?)"
    r"|archives?|history)/",
    re.IGNORECASE,
)
_PROJECT_DOCS = frozenset({"readme.md", "claude.md", "agents.md", "changelog.md", "contributing.md", "license.md"})
_CLAUDE_TYPES = frozenset({"user", "feedback", "project", "reference"})
_BANK_DURABLE = frozenset({"projectbrief.md", "productcontext.md", "brief.md", "product.md"})
_BANK_CORE = _BANK_DURABLE | {"activecontext.md", "systempatterns.md", "techcontext.md", "progress.md"}
_BANK_CORE |= {"context.md", "architecture.md", "tech.md"}
_OPENCLAW_PERSONA = ("SOUL.md", "USER.md", "IDENTITY.md")
_SAMPLES_A_FOLDER = 3


def letta(tree: Tree) -> Iterator[Store]:
    system = tree.markdown("system")
    described = sum("description" in meta_of(tree, path) for path in system[:_SAMPLES_A_FOLDER])
    # A code repository that Letta merely works in has a `.letta/` too.
    if (described or any(path.startswith(".letta/") for path in tree.paths)) and _is_mostly_markdown(tree):
        yield Store(".", "letta", tree.markdown(), always_loaded=frozenset(system))


def openclaw(tree: Tree) -> Iterator[Store]:
    for folder in _folders(tree, "memory/"):
        workspace = folder.removesuffix("memory")
        files, prose = tree.markdown(folder), workspace + INDEX
        persona = [workspace + name for name in _OPENCLAW_PERSONA]
        has_dated_notes = any(is_dated(path[len(folder) + 1 :][:10]) for path in files)
        is_workspace = prose in tree and persona[0] in tree
        is_indexed = f"{folder}/{INDEX}" in tree or workspace.endswith((".claude/", ".agents/"))
        if is_workspace or (has_dated_notes and not is_indexed):
            members = [*files, prose] if prose in tree else files
            yield Store(folder, "openclaw", members, always_loaded={prose}, guarded=(prose, *persona))


def serena(tree: Tree) -> Iterator[Store]:
    for folder in _folders(tree, ".serena/memories/"):
        yield Store(folder, "serena", tree.markdown(folder))


def memory_bank(tree: Tree) -> Iterator[Store]:
    for folder in _folders(tree, "memory-bank/"):
        names = {path: path[len(folder) + 1 :].lower() for path in tree.markdown(folder)}
        core = {path for path, name in names.items() if name in _BANK_CORE}
        if core or folder == "memory-bank" or folder.endswith("/rules/memory-bank"):
            durable = {path for path in core if names[path] in _BANK_DURABLE}
            yield Store(folder, "memory-bank", list(names), always_loaded=core, durable=durable)


def claude(tree: Tree) -> Iterator[Store]:
    known = {*_folders(tree, ".claude/memory/"), *_folders(tree, ".agents/memory/")}
    for parent in _folders(tree, ".claude/agent-memory/"):
        inner = (path[len(parent) + 1 :] for path in tree.markdown(parent))
        known |= {f"{parent}/{name.split('/')[0]}" for name in inner if "/" in name}
    for parent in _folders(tree, ".claude/projects/"):
        known |= {
            folder for folder in _folders(tree, "memory/") if posixpath.dirname(posixpath.dirname(folder)) == parent
        }
    indexed = (posixpath.dirname(path) for path in tree.markdown() if path.endswith(f"/{INDEX}"))
    known |= {folder for folder in indexed if folder not in known and _has_index(tree, folder)}
    for folder in sorted(known):
        yield claude_store(folder, tree.markdown(folder))
    if INDEX in tree:
        listed = listed_files(INDEX, text_of(tree, INDEX))
        nearby = {".", *(posixpath.dirname(path) or "." for path in listed)}
        members = [
            path
            for path in tree.markdown()
            if path == INDEX
            or (path in listed and posixpath.basename(path).lower() not in _PROJECT_DOCS)
            or ((posixpath.dirname(path) or ".") in nearby and _is_memory(meta_of(tree, path)))
        ]
        yield claude_store(".", members)


def claude_store(folder: str, files: Sequence[str]) -> Store:
    index = posixpath.normpath(f"{folder}/{INDEX}")
    return Store(folder, "claude", files, index=index, always_loaded={index}, guarded=(index,))


def notes(tree: Tree) -> Iterator[Store]:
    """Folders whose front matter is a memory tool's."""
    by_folder: dict[str, list[str]] = {}
    for path in tree.markdown():
        by_folder.setdefault(posixpath.dirname(path), []).append(path)
    hits = [
        folder
        for folder, files in by_folder.items()
        if _could_hold_notes(folder, len(by_folder))
        and any(_is_memory(meta_of(tree, path)) for path in _spread(files, _SAMPLES_A_FOLDER))
    ]
    yield from _notes_under(tree, hits)


def _could_hold_notes(folder: str, folder_count: int) -> bool:
    # Reading a file from each of a monorepo's folders would cost more than the whole check.
    is_likely = folder_count <= 100 or "/" not in folder or re.search("memor|notes|knowledge|vault", folder)
    return (
        bool(is_likely)
        and not re.search(r"(?:^|/)\.(?:serena|claude|agents)/", f"{folder}/")
        and not (_NO_STORE_BELOW.search(f"{posixpath.dirname(folder)}/") or _NO_STORE_BELOW.match(f"{folder}/"))
    )


def _notes_under(tree: Tree, hits: list[str]) -> Iterator[Store]:
    if not hits:
        return
    common = posixpath.commonpath(hits)
    files = tree.markdown(common or ".")
    sample = _spread(files, 20)
    is_store = 2 * sum(_is_memory(meta_of(tree, path)) for path in sample) >= len(sample)
    if is_store and (common or _is_mostly_markdown(tree)):
        yield Store(common or ".", "notes", files)
        return
    branches: dict[str, list[str]] = {}
    for folder in hits:
        if folder != common:
            branches.setdefault(folder[len(common) :].lstrip("/").split("/")[0], []).append(folder)
    for branch in branches.values():
        yield from _notes_under(tree, branch)


LAYOUTS: Sequence[Layout] = (letta, openclaw, serena, memory_bank, claude, notes)


def text_of(tree: Tree, path: str) -> str:
    try:
        return unix_lines(decode(tree.read(path)).text)
    except (OSError, ValueError):
        return ""


def meta_of(tree: Tree, path: str) -> Mapping[str, Any]:
    return front_matter.parse(text_of(tree, path)).meta


def _is_memory(meta: Mapping[str, Any]) -> bool:
    keys = meta.keys()
    return (
        (keys >= {"name", "description"} and str(meta.get("type")).lower() in _CLAUDE_TYPES)
        or (keys >= {"title", "type", "permalink"} and "layout" not in keys)  # basic-memory, not Jekyll
        or ("content_type" in keys and keys.isdisjoint({"layout", "weight", "slug"}))  # ClawMem, not Hugo
        or keys >= {"created_at", "updated_at", "source"}  # Cortex
    )


def _has_index(tree: Tree, folder: str) -> bool:
    """Whether the folder's MEMORY.md indexes memories, and is not a page about, say, memory management."""
    index = f"{folder}/{INDEX}"
    files = tree.markdown(folder)
    if _NO_STORE_BELOW.search(f"{folder}/"):
        return False
    if re.search(r"(?:^|/)(?:[^/]*[-_.])?memor(?:y|ies)(?:/|$)", folder, re.I) and not _holds_code(tree, folder):
        return True
    listed = listed_files(index, text_of(tree, index)).intersection(files)
    return (bool(listed) and 2 * (len(listed) + 1) >= len(files)) or any(
        _is_memory(meta_of(tree, path)) for path in _spread(files, _SAMPLES_A_FOLDER) if path != index
    )


def _holds_code(tree: Tree, folder: str) -> bool:
    prefix = f"{folder}/"
    return sum(path.startswith(prefix) for path in tree.paths) > 2 * len(tree.markdown(folder))


def _folders(tree: Tree, ending: str) -> list[str]:
    """Each outermost folder whose path ends so, that holds Markdown and is no fixture or template."""
    parents = {f"/{path}".partition(f"/{ending}")[0] for path in tree.markdown() if f"/{ending}" in f"/{path}"}
    return sorted(f"{parent}/{ending}"[1:-1] for parent in parents if not _NO_STORE_BELOW.search(f"{parent}/"))


def _is_mostly_markdown(tree: Tree) -> bool:
    return 2 * len(tree.markdown()) >= sum(not path.startswith(".") for path in tree.paths)


def _spread(files: Sequence[str], most: int) -> Sequence[str]:
    return files[:: -(-len(files) // most)] if files else files
