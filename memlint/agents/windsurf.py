"""Windsurf, now Devin Desktop: its rules."""

from __future__ import annotations

from memlint import Agent, LoadLimit, Tree
from memlint.agents.support.instructions import at_root, files_under, rule_file
from memlint.agents.support.layouts import meta_of
from memlint.engine.agent import InstructionFile

_LIMIT = LoadLimit("Windsurf", 12_000, effect="unknown")


class Windsurf(Agent):
    name = "Windsurf"
    lenient_keys = ("globs",)

    def instruction_files(self, tree: Tree) -> list[InstructionFile]:
        files = at_root(tree, ".windsurfrules")
        for path in (*files_under(tree, ".windsurf/rules"), *files_under(tree, ".devin/rules")):
            trigger = meta_of(tree, path).get("trigger")
            rule = rule_file(tree, path, "globs", trigger == "always_on")
            files.append(rule._replace(globs=rule.globs if trigger == "glob" else (), limit=_LIMIT))
        return files and files + at_root(tree, "AGENTS.md")
