"""Google's Antigravity: its rules, where people also have it keep a `memory.md`."""

from __future__ import annotations

from memlint import Agent, InstructionFile, Tree
from memlint.agents.support.instructions import files_under
from memlint.agents.support.layouts import meta_of


class Antigravity(Agent):
    name = "Antigravity"
    lenient_keys = ("globs", "glob")

    def instruction_files(self, tree: Tree) -> list[InstructionFile]:
        paths = files_under(tree, ".agent/rules")
        return [InstructionFile(path, meta_of(tree, path).get("trigger") == "always_on") for path in paths]
