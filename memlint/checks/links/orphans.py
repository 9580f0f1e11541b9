"""The memories that no index leads to."""

from __future__ import annotations

import posixpath
import re
import unicodedata
from collections.abc import Sequence
from urllib.parse import unquote

from memlint.checks.links.targets import link_targets, linking_to_the_change
from memlint.engine.fixtures import fixture
from memlint.engine.session import Session
from memlint.memory.memory import Memory
from memlint.model import Store, path_in_store

_MENTION = re.compile(r"[^\s`'\"()\[\]<>|,;:*]++")


@fixture(replaceable=True, reach=linking_to_the_change)
def orphans(store: Store, _session: Session) -> Sequence[Memory]:
    """Those that cannot be reached from the index by any chain of links or file names."""
    if store.index not in _session.store_of:
        return []
    pending, links = {memory.path: memory for memory in _session.memories(store.files)}, link_targets(_session, store)
    reached = [pending.pop(store.index)] if store.index in pending else []
    if not reached:
        return []
    while reached and pending:
        memory = reached.pop()
        found = {reference.found for reference in links.of(memory)}
        reached += [pending.pop(path) for path in found if path in pending]
        if pending and (".md" in memory.body or memory.is_index):
            names = _mentions(memory)
            reached += [pending.pop(path) for path in list(pending) if _is_named(path, store, names)]
    return list(pending.values())


def _mentions(memory: Memory) -> set[str]:
    """The file names in a memory's text. An index may also point to a whole folder."""
    words = (word.rstrip(".") for word in _MENTION.findall(unicodedata.normalize("NFC", unquote(memory.body))))
    endings = (".md", "/") if memory.is_index else (".md",)
    return {posixpath.basename(word.rstrip("/")) + "/" * word.endswith("/") for word in words if word.endswith(endings)}


def _is_named(path: str, store: Store, names: set[str]) -> bool:
    *folders, name = unicodedata.normalize("NFC", path_in_store(path, store.path)).split("/")
    return name in names or any(f"{folder}/" in names for folder in folders)
