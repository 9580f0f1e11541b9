"""Letta's MemFS: the whole repository is the memory."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping

from memlint import Agent, LoadLimit, Store, Tree
from memlint.agents.support.layouts import SAMPLES_A_FOLDER, meta_of
from memlint.engine.discovery import is_mostly_markdown

_CONFIG = ".memfs.config.json"


class Letta(Agent):
    layout, rank = "letta", 10

    def stores(self, tree: Tree) -> Iterator[Store]:
        system = tree.markdown("system")
        described = sum("description" in meta_of(tree, path) for path in system[:SAMPLES_A_FOLDER])
        # A code repository that Letta merely works in has a `.letta/` too.
        if (described or any(path.startswith(".letta/") for path in tree.paths)) and is_mostly_markdown(tree):
            yield Store(".", "letta", tree.markdown(), always_loaded=frozenset(system))

    def load_limits(self, store: Store, tree: Tree) -> Mapping[str, LoadLimit]:
        return dict.fromkeys(store.always_loaded, LoadLimit("Letta", _configured_limit(tree) or "letta_max_chars"))


def _configured_limit(tree: Tree) -> int | None:
    try:
        limit = json.loads(tree.text(_CONFIG))["maxFileCharacters"]
    except (ValueError, LookupError, TypeError, RecursionError):
        return None
    return limit if isinstance(limit, int) else None
