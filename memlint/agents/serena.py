"""Serena: its folder, its `mem:` links, and its tools, which other agents call."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from memlint import Agent, Markdown, Store, Tree, WrittenLink
from memlint.agents.support.layouts import folders_named, memories_in
from memlint.patterns import regex

_LINK = regex(r"(?<![\w/-])mem:([\w][\w./-]{0,200}+)")
_EXAMPLE = regex(r"\b(?:e\.g\.|for example|such as|like)\W", re.IGNORECASE)
_OUTSIDE_THE_PROJECT = "global/"
_SEEDED, _SEEDED_TITLE = "memory_maintenance.md", "# Memory Maintenance\n"

MEMORY_TOOLS = {"read_memory": "read", "write_memory": "edit", "edit_memory": "edit", "delete_memory": "edit"}


class Serena(Agent):
    name, layout, rank = "Serena", "serena", 30
    store_folders = (".serena/memories",)
    settings_folder = ".serena"

    def stores(self, tree: Tree) -> Iterator[Store]:
        for folder in folders_named(tree, ".serena/memories/"):
            yield Store(folder, "serena", memories_in(tree, folder), durable={f"{folder}/{_SEEDED}"})

    def links(self, markdown: Markdown) -> Iterator[WrittenLink]:
        # The seeded memory describes a layout that the project may never have taken up.
        has_links = "mem:" in markdown.text and not markdown.text.startswith(_SEEDED_TITLE)
        for number, line in enumerate(markdown.text.split("\n") if has_links else (), 1):
            is_prose = number >= markdown.body_line and number not in markdown.code_lines
            for match in _LINK.finditer(line) if is_prose else ():
                is_pattern = match[1].endswith("/") or line.startswith(("<", "*", "{"), match.end())
                is_example = is_pattern or _EXAMPLE.search(line, max(0, match.start() - 30), match.start())
                if not is_example and not match[1].startswith(_OUTSIDE_THE_PROJECT):
                    name = match[1].rstrip(".")
                    yield WrittenLink(number, name, match.start(), match.start(1) + len(name), "name")

    def touched_files(self, tool: str, arguments: Mapping[str, Any], cwd: str) -> Iterable[tuple[str, str]]:
        name = arguments.get("memory_name") or arguments.get("memory_file_name")
        if not isinstance(name, str) or name.strip().removeprefix("mem:").startswith(_OUTSIDE_THE_PROJECT):
            return []
        path = f".serena/memories/{name.strip().removeprefix('mem:').removesuffix('.md')}.md"
        return [(path, event) for ending, event in MEMORY_TOOLS.items() if tool.endswith(ending)]
