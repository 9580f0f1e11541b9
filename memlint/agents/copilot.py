"""GitHub Copilot: its instructions for a repository, and those for some of its paths."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from memlint import Agent, Store, Tree
from memlint.agents.support.instructions import at_root, rule_file
from memlint.agents.support.layouts import meta_of
from memlint.engine.agent import InstructionFile, Unread, WasHeld

_RULES, _ENDING = ".github/instructions", ".instructions.md"


class Copilot(Agent):
    name = "Copilot"

    def instruction_files(self, tree: Tree) -> list[InstructionFile]:
        files = at_root(tree, ".github/copilot-instructions.md")
        files += (rule_file(tree, path, "applyto", False) for path in tree.markdown(_RULES) if path.endswith(_ENDING))
        return files and files + at_root(tree, "AGENTS.md")

    def unread(self, tree: Tree, stores: Sequence[Store], was_held: WasHeld) -> Iterator[Unread]:
        for path in tree.markdown(_RULES):
            if not path.endswith(_ENDING) and "applyto" in meta_of(tree, path):
                yield Unread(path, f"Copilot ignores a rule whose name does not end in {_ENDING}", "rename it")
