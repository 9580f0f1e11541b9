"""Any other tool that keeps a folder of notes, known by their front matter."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from memlint import Agent, Store, Tree
from memlint.agents.support.layouts import (
    NO_STORE_BELOW,
    SAMPLES_A_FOLDER,
    has_memory_header,
    meta_of,
    spread,
)
from memlint.engine.discovery import is_mostly_markdown


class Notes(Agent):
    layout, rank = "notes", 90

    def stores(self, tree: Tree) -> Iterator[Store]:
        by_folder: dict[str, list[str]] = {}
        for path in tree.markdown():
            by_folder.setdefault(posixpath.dirname(path), []).append(path)
        hits = [
            folder
            for folder, files in by_folder.items()
            if _could_hold_notes(folder, len(by_folder))
            and any(has_memory_header(meta_of(tree, path)) for path in spread(files, SAMPLES_A_FOLDER))
        ]
        yield from _notes_under(tree, hits)


def _could_hold_notes(folder: str, folder_count: int) -> bool:
    # Reading a file from each of a monorepo's folders would cost more than the whole check.
    is_likely = folder_count <= 100 or "/" not in folder or re.search("memor|notes|knowledge|vault", folder)
    return (
        bool(is_likely)
        and not re.search(r"(?:^|/)\.(?:serena|claude|agents)/", f"{folder}/")
        and not (NO_STORE_BELOW.search(f"{posixpath.dirname(folder)}/") or NO_STORE_BELOW.match(f"{folder}/"))
    )


def _notes_under(tree: Tree, hits: list[str]) -> Iterator[Store]:
    if not hits:
        return
    common = posixpath.commonpath(hits)
    files = tree.markdown(common or ".")
    sample = spread(files, 20)
    is_store = 2 * sum(has_memory_header(meta_of(tree, path)) for path in sample) >= len(sample)
    if is_store and (common or is_mostly_markdown(tree)):
        yield Store(common or ".", "notes", files)
        return
    branches: dict[str, list[str]] = {}
    for folder in hits:
        if folder != common:
            branches.setdefault(folder[len(common) :].lstrip("/").split("/")[0], []).append(folder)
    for branch in branches.values():
        yield from _notes_under(tree, branch)
