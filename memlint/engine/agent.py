"""What memlint knows of one agent. Each method has a default, so a subclass says only what is so."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from memlint.engine.usage import UsageReader
from memlint.memory.markdown import Markdown, WrittenLink
from memlint.model import Store, Tree


class LoadLimit(NamedTuple):
    """How much of a file an agent loads. Each limit is a number, or the name of the option that holds it."""

    agent: str
    characters: float | str = math.inf
    """In UTF-16 units."""
    lines: float | str = math.inf


class Project(NamedTuple):
    root: Path
    """The repository or folder that holds the memories."""
    checkouts: Sequence[Path]
    """The folders in which an agent may have worked with them."""
    stores: Sequence[Store]


class Agent:
    layout = ""
    """The layout of the stores that it finds."""
    rank = 0
    """Lower ranks get the first say on a folder, and on a log."""
    store_folders: Sequence[str] = ()
    """Patterns for where its stores usually are. A link in such a place is followed."""
    usage_readers: Sequence[UsageReader] = ()

    def stores(self, tree: Tree) -> Iterable[Store]:
        return ()

    def adopt(self, tree: Tree, folder: str) -> Store | None:
        """A folder that the user named, as one of its stores; None if it shows no sign of this agent."""
        return None

    def load_limits(self, store: Store, tree: Tree) -> Mapping[str, LoadLimit]:
        """By path, for one of its own stores."""
        return {}

    def links(self, markdown: Markdown) -> Iterable[WrittenLink]:
        """Those in a syntax of its own."""
        return ()

    def memory_folder(self, project: Path) -> Path | None:
        """Where on this machine it keeps a project's memories, if that is outside the project."""
        return None

    def logs_in_tree(self, store: Store) -> Iterable[Sequence[str]]:
        """Paths of logs that a project may keep beside a store. The first group that has one is read."""
        return ()

    def logs_on_machine(self, project: Project) -> Iterable[Path]:
        """Where `usage import` should look. They need not exist."""
        return ()

    def logged_name(self, logged: str, store: Store) -> str | None:
        """The path within `store` that a log means by a path in the agent's own folder."""
        return None

    def touched_files(self, tool: str, arguments: Mapping[str, Any], cwd: str) -> Iterable[tuple[str, str]]:
        """The Markdown files of one of its tool calls, each with `read` or `edit`."""
        return ()
