"""Gemini CLI: its context files and their imports, its folder of memories, and its tools."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from memlint import Agent, Markdown, Store, Tree, WrittenLink
from memlint.agents.support.instructions import file_imports, files_named, with_imports
from memlint.agents.support.layouts import folders_named, index_in, memories_in
from memlint.agents.support.shell import files_in_command
from memlint.agents.support.writes import replacements, whole_file
from memlint.engine.agent import InstructionFile, Unread, WasHeld
from memlint.engine.agent_hook import HookFormat
from memlint.engine.usage import from_folder
from memlint.model import INDEX, is_markdown

_IMPORT_DEPTH = 5
_IN_HOME_ONLY = ".gemini/GEMINI.md"
_FILE_TOOLS = {"read_file": "read", "write_file": "edit", "replace": "edit"}
_SHELL = "run_shell_command"


class Gemini(Agent):
    name, layout, rank = "Gemini CLI", "gemini", 30
    store_folders = (".gemini/memory",)
    settings_folder = ".gemini"
    hook = HookFormat(
        key="gemini",
        settings=".gemini/settings.json",
        before="BeforeTool",
        after=("AfterTool",),
        writers={"write_file": whole_file, "replace": replacements},
        shells=(_SHELL,),
        readers=("read_file",),
        refusal=lambda reason: {"decision": "deny", "reason": reason},
        timeout_units_a_second=1000,
    )

    def stores(self, tree: Tree) -> Iterator[Store]:
        private = (f for f in folders_named(tree, "memory/") if "/.gemini/tmp/" in f"/{f}")
        for folder in (*folders_named(tree, ".gemini/memory/"), *private):
            main = {f"{folder}/{INDEX}"}
            index = index_in(tree, folder)
            yield Store(folder, self.layout, memories_in(tree, folder), index=index, always_loaded=main, guarded=main)

    def loader(self, store: Store) -> str | None:
        return self.name if ".gemini/tmp/" in store.path else None  # a project's own folder loads only by an import

    def instruction_files(self, tree: Tree) -> Iterable[InstructionFile]:
        files = (InstructionFile(path, not posixpath.dirname(path)) for path in files_named(tree, "GEMINI.md"))
        return with_imports(tree, files, _IMPORT_DEPTH)

    def unread(self, tree: Tree, stores: Sequence[Store], was_held: WasHeld) -> Iterator[Unread]:
        if _IN_HOME_ONLY in tree and "GEMINI.md" not in tree:
            reason = "Gemini CLI reads it there only in a home folder, and not in a project"
            yield Unread(_IN_HOME_ONLY, reason, "move it to the project's root", is_doubtful=True)

    def imports(self, markdown: Markdown) -> Iterable[WrittenLink]:
        return file_imports(markdown)

    def touched_files(self, tool: str, arguments: Mapping[str, Any], cwd: str) -> Iterable[tuple[str, str]]:
        found = [(str(arguments.get("file_path")), _FILE_TOOLS[tool])] if tool in _FILE_TOOLS else []
        found += files_in_command(str(arguments.get("command"))) if tool == _SHELL else ()
        folder = from_folder(cwd, str(arguments.get("dir_path") or "."))
        return [(from_folder(folder, path), event) for path, event in found if is_markdown(path)]
