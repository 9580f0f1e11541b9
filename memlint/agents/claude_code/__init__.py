"""Claude Code: its stores and instruction files, its folder in the user's home, its tool calls and transcripts."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from memlint import Agent, LoadLimit, Markdown, Project, Store, Tree, Unread, UsageReader, WrittenLink
from memlint.agents.claude_code.home import memory_folder_of, projects_under, transcripts_of
from memlint.agents.claude_code.instructions import hidden_agents_files, loaded_files
from memlint.agents.claude_code.stores import (
    SUBAGENTS,
    has_memory_off,
    shows_claude,
    store_at,
    unread_stores,
    usual_folders,
)
from memlint.agents.claude_code.transcripts import files_in_call, is_transcript, read_transcript
from memlint.agents.serena import MEMORY_TOOLS
from memlint.agents.support.instructions import file_imports, files_named, files_under
from memlint.agents.support.layouts import folders_named, folders_with_a_main_file, inside, memories_in
from memlint.agents.support.writes import denial, replacements, whole_file
from memlint.engine.agent import InstructionFile, WasHeld
from memlint.engine.agent_hook import HookFormat
from memlint.model import INDEX


class ClaudeCode(Agent):
    name, layout, rank = "Claude Code", "claude", 50
    store_folders = (
        ".claude/memory",
        ".agents/memory",
        ".claude/agent-memory",
        ".claude/agent-memory/*",
        ".claude/projects/*/memory",
    )
    settings_folder = ".claude"
    lenient_keys = ("paths",)
    usage_readers = (UsageReader("claude-code", is_transcript, read_transcript),)
    hook = HookFormat(
        key="claude",
        settings=".claude/settings.json",
        private_settings=".claude/settings.local.json",
        before="PreToolUse",
        after=("PostToolUse", "PostToolUseFailure"),
        writers={"Write": whole_file, "Edit": replacements, "MultiEdit": replacements},
        shells=("Bash", "PowerShell"),
        readers=("Read", f"mcp__.*({'|'.join(MEMORY_TOOLS)})"),
        refusal=denial,
    )

    def stores(self, tree: Tree) -> Iterator[Store]:
        usual = usual_folders(tree)
        yield from (store_at(folder, memories_in(tree, folder)) for folder in sorted(usual))
        for folder, files in folders_with_a_main_file(tree).items():
            if folder not in usual and shows_claude(tree, folder, files):
                yield store_at(folder, files)

    def adopt(self, tree: Tree, folder: str) -> Store | None:
        files = memories_in(tree, folder)
        is_shown = inside(folder, INDEX) in tree and shows_claude(tree, folder, files)
        return store_at(folder, files) if is_shown or folder in usual_folders(tree) else None

    def as_own(self, store: Store) -> Store | None:
        return store_at(store.path, store.files) if inside(store.path, INDEX) in store.files else None

    def load_limits(self, store: Store, tree: Tree) -> Mapping[str, LoadLimit]:
        if has_memory_off(tree, store):
            return {}
        return dict.fromkeys(store.always_loaded, LoadLimit(self.name, "max_chars", "max_lines", counts="visible"))

    def loader(self, store: Store) -> str:
        is_a_subagents = any(folder in store.path for folder in SUBAGENTS)
        return f"{self.name}'s {posixpath.basename(store.path)}" if is_a_subagents else self.name

    def unread(self, tree: Tree, stores: Sequence[Store], was_held: WasHeld) -> Iterator[Unread]:
        yield from hidden_agents_files(tree)
        yield from unread_stores(tree, stores, was_held)
        for path in files_under(tree, ".claude/rules"):
            if path.endswith(".mdc") and ".claude/rules/" in path and path[:-1] not in tree:
                yield Unread(path, "Claude Code ignores a rule whose name ends in .mdc", f"rename it to {path[:-1]}")

    def local_files(self, tree: Tree) -> Iterable[str]:
        return [*folders_named(tree, SUBAGENTS[1]), *files_named(tree, "CLAUDE.local.md")]

    def instruction_files(self, tree: Tree) -> Iterable[InstructionFile]:
        return loaded_files(tree)

    def imports(self, markdown: Markdown) -> Iterable[WrittenLink]:
        return file_imports(markdown)

    def memory_folder(self, project: Path) -> Path:
        return memory_folder_of(project)

    def projects_in(self, folder: Path) -> Mapping[Path, Path | None]:
        return projects_under(folder)

    def logs_on_machine(self, project: Project) -> Iterable[Path]:
        return transcripts_of(project.checkouts, project.root)

    def logged_name(self, logged: str, store: Store) -> str | None:
        in_home = re.search(r"/projects/[^/]+/memory/(.+)", logged)
        return in_home[1] if in_home and "agent-memory/" not in store.path else None

    def touched_files(self, tool: str, arguments: Mapping[str, Any], cwd: str) -> Iterable[tuple[str, str]]:
        return files_in_call(tool, arguments, cwd)
