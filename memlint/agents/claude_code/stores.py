"""Claude Code's stores: where they are, and those that it never reads."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence

from memlint import Store, Tree, Unread
from memlint.agents.support.instructions import files_under
from memlint.agents.support.layouts import SAMPLES_A_FOLDER, folders_named, has_typed_header, inside, meta_of, spread
from memlint.engine.agent import WasHeld
from memlint.model import INDEX
from memlint.patterns import regex

SUBAGENTS = (".claude/agent-memory/", ".claude/agent-memory-local/")
_ENTRY_WITH_A_HOOK = regex(r"^- \[[^\n]{1,300}?\]\([^\s()]++\) [\u2014\u2013-]", re.MULTILINE)


def store_at(folder: str, files: Sequence[str]) -> Store:
    index = posixpath.normpath(f"{folder}/{INDEX}")
    return Store(folder, "claude", files, index=index, always_loaded={index}, guarded=(index,))


def usual_folders(tree: Tree) -> set[str]:
    known = {*folders_named(tree, ".claude/memory/"), *folders_named(tree, ".agents/memory/")}
    for parent in (parent for ending in SUBAGENTS for parent in folders_named(tree, ending)):
        inner = (path[len(parent) + 1 :] for path in tree.markdown(parent))
        known |= {f"{parent}/{name.split('/')[0]}" for name in inner if "/" in name}
    projects = folders_named(tree, ".claude/projects/")
    folders = folders_named(tree, "memory/") if projects else ()
    return known | {folder for folder in folders if posixpath.dirname(posixpath.dirname(folder)) in projects}


def shows_claude(tree: Tree, folder: str, files: Sequence[str]) -> bool:
    """Whether a folder in no usual place has its headers or its form of entry, or is the one that its settings name."""
    settings = tree.text(".claude/settings.json")
    return (
        bool(_ENTRY_WITH_A_HOOK.search(tree.text(inside(folder, INDEX))))
        or any(has_typed_header(meta_of(tree, path)) for path in spread(files, 3 * SAMPLES_A_FOLDER))
        or bool(re.search(rf'"autoMemoryDirectory"\s*:\s*"[^"]*/{re.escape(folder)}/?"', settings))
        or bool(re.search(r"(?:^|/)projects/-[^/]+/memory$", folder))
    )


def has_memory_off(tree: Tree, store: Store) -> bool:
    """A subagent that is defined with no `memory` key is given no index. Its prompt may tell it to read one."""
    project, _, name = store.path.partition(SUBAGENTS[0])
    header = meta_of(tree, f"{project}.claude/agents/{name}.md") if name else {}
    return bool(header) and "memory" not in header


def unread_stores(tree: Tree, stores: Sequence[Store], was_held: WasHeld) -> Iterator[Unread]:
    """A subagent's store is read only in the project that defines it."""
    subagents = [store.path for store in stores if SUBAGENTS[0] in store.path]
    defined = {
        str(name).lower()
        for path in (files_under(tree, ".claude/agents") if subagents else ())
        for name in (posixpath.basename(path).removesuffix(".md"), meta_of(tree, path).get("name"))
    }
    has_one_at_root = any(path.startswith(SUBAGENTS[0]) for path in subagents)
    for path in subagents:
        project, _, name = path.partition(SUBAGENTS[0])
        if project:
            is_a_project = tree.markdown(f"{project}.claude/agents") or f"{project}.claude/settings.json" in tree
            if (has_one_at_root or name.lower() in defined) and not is_a_project:
                yield Unread(
                    path,
                    f"Claude Code, started at the root, reads {SUBAGENTS[0]}{name} and not this second store",
                    f"move what is worth keeping to {SUBAGENTS[0]}{name}, and delete this folder",
                )
        elif name.lower() not in defined and re.fullmatch(r"[\w-]+", name):
            was_defined = was_held([f".claude/agents/**/{name}.md"])
            if was_defined or defined:
                yield Unread(
                    path,
                    f".claude/agents {'no longer defines' if was_defined else 'does not define'} the subagent {name}, "
                    "which alone reads this store",
                    "move what is worth keeping to another store, and `memlint archive` the rest",
                    is_doubtful=not was_defined,  # it may be a user's own, or a plugin's
                )
