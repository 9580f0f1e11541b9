"""Kiro: its steering files, and their references."""

from __future__ import annotations

from collections.abc import Iterator

from memlint import Agent, Markdown, Tree, WrittenLink
from memlint.agents.support.instructions import at_root, files_under, prose_matches, rule_file
from memlint.agents.support.layouts import meta_of
from memlint.engine.agent import InstructionFile
from memlint.patterns import regex

_REFERENCE = regex(r"#\[\[file:([^\[\]\n]{1,500}+)\]\]")


class Kiro(Agent):
    name = "Kiro"
    settings_folder = ".kiro"

    def instruction_files(self, tree: Tree) -> list[InstructionFile]:
        files = []
        for path in files_under(tree, ".kiro/steering"):
            inclusion = meta_of(tree, path).get("inclusion") or "always"
            rule = rule_file(tree, path, "filematchpattern", inclusion == "always")
            files.append(rule if inclusion == "fileMatch" else rule._replace(globs=()))
            named = (link.target for link in self.imports(Markdown(tree.text(path))))
            files += (InstructionFile(target, rule.at_start) for target in named if target in tree)
        return files and files + at_root(tree, "AGENTS.md")

    def imports(self, markdown: Markdown) -> Iterator[WrittenLink]:
        return prose_matches(markdown, _REFERENCE)
