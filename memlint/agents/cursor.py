"""Cursor: its rules, and its `mdc:` links."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Sequence

from memlint import Agent, Markdown, Store, Tree, WrittenLink
from memlint.agents.support.instructions import at_root, files_under, prose_matches, rule_file
from memlint.agents.support.layouts import meta_of
from memlint.engine.agent import InstructionFile, Unread, WasHeld
from memlint.patterns import regex

_RULES = ".cursor/rules"
_LINK = regex(r"\]\(mdc:([^\s():]{1,500}+)\)")


class Cursor(Agent):
    name = "Cursor"
    settings_folder = ".cursor"
    lenient_keys = ("globs", "description")

    def instruction_files(self, tree: Tree) -> list[InstructionFile]:
        files = at_root(tree, ".cursorrules")
        for path in (path for path in files_under(tree, _RULES) if path.endswith(".mdc")):
            meta = meta_of(tree, path)
            files.append(rule_file(tree, path, "globs", str(meta.get("alwaysapply")).lower() == "true"))
        return files and files + at_root(tree, "AGENTS.md")

    def imports(self, markdown: Markdown) -> Iterator[WrittenLink]:
        return prose_matches(markdown, _LINK)

    def unread(self, tree: Tree, stores: Sequence[Store], was_held: WasHeld) -> Iterator[Unread]:
        for path in files_under(tree, _RULES):
            # Without a rule's header, it may be a page that a rule refers to. RULE.md was once a rule's own name.
            is_ignored = f"{_RULES}/" in path and path.endswith(".md") and posixpath.basename(path) != "RULE.md"
            if is_ignored and f"{path}c" not in tree and meta_of(tree, path).keys() & {"globs", "alwaysapply"}:
                yield Unread(path, "Cursor ignores a rule whose name does not end in .mdc", f"rename it to {path}c")
