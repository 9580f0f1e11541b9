"""Codex: its `AGENTS.md` files."""

from __future__ import annotations

from memlint import Agent, Tree
from memlint.agents.support.instructions import files_named
from memlint.engine.agent import InstructionFile


class Codex(Agent):
    name, layout, rank = "Codex", "codex", 15

    def instruction_files(self, tree: Tree) -> list[InstructionFile]:
        paths = (*files_named(tree, "AGENTS.override.md"), *files_named(tree, "AGENTS.md"))
        return [InstructionFile(path, "/" not in path) for path in paths]
