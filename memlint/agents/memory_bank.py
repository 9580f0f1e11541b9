"""The memory bank of Cline, Kilo Code and their kin."""

from __future__ import annotations

from collections.abc import Iterator

from memlint import Agent, Store, Tree
from memlint.agents.support.layouts import folders_named

_BANK_DURABLE = frozenset({"projectbrief.md", "productcontext.md", "brief.md", "product.md"})
_BANK_CORE = _BANK_DURABLE | {"activecontext.md", "systempatterns.md", "techcontext.md", "progress.md"}
_BANK_CORE |= {"context.md", "architecture.md", "tech.md"}


class MemoryBank(Agent):
    layout, rank = "memory-bank", 40
    store_folders = ("memory-bank",)

    def stores(self, tree: Tree) -> Iterator[Store]:
        for folder in folders_named(tree, "memory-bank/"):
            names = {path: path[len(folder) + 1 :].lower() for path in tree.markdown(folder)}
            core = {path for path, name in names.items() if name in _BANK_CORE}
            if core or folder == "memory-bank" or folder.endswith("/rules/memory-bank"):
                durable = {path for path in core if names[path] in _BANK_DURABLE}
                yield Store(folder, "memory-bank", list(names), always_loaded=core, durable=durable)
