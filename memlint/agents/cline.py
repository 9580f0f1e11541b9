"""Cline: its rules, in one file or a folder. Its memory bank is shared with other agents."""

from __future__ import annotations

from memlint import Agent, Tree
from memlint.agents.support.instructions import at_root, rule_file
from memlint.agents.support.layouts import meta_of
from memlint.engine.agent import InstructionFile

_RULES = ".clinerules"
_NO_RULES = tuple(f"{_RULES}/{folder}/" for folder in ("workflows", "hooks", "skills"))


class Cline(Agent):
    name = "Cline"

    def instruction_files(self, tree: Tree) -> list[InstructionFile]:
        files = [file for file in at_root(tree, _RULES) if tree.text(_RULES)]
        for path in tree.markdown(_RULES):
            if not path.startswith(_NO_RULES):
                is_scoped = isinstance(meta_of(tree, path).get("paths"), list)
                files.append(rule_file(tree, path, "paths", None if is_scoped else True))
        texts = (path for path in tree.paths if path.endswith(".txt") and path.startswith(f"{_RULES}/"))
        files += at_root(tree, *(path for path in texts if not path.startswith(_NO_RULES)))
        return files and files + at_root(tree, ".cursorrules", ".windsurfrules", "AGENTS.md")
