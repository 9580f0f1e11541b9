"""What memlint knows of one agent. Each method has a default, so a subclass says only what is so."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from memlint.engine.agent_hook import HookFormat
from memlint.engine.limits import LoadLimit as LoadLimit
from memlint.engine.usage import UsageReader
from memlint.memory.markdown import Markdown, WrittenLink
from memlint.model import Store, Tree


class InstructionFile(NamedTuple):
    """A file of standing instructions, as one agent sees it."""

    path: str
    at_start: bool = False
    """It loads in every conversation that starts at the project's root."""
    globs: Sequence[str] = ()
    """It loads only with files that match these."""
    globs_line: int | None = None
    limit: LoadLimit | None = None


class Unread(NamedTuple):
    """A file or a store that does not reach the agent for which it was written."""

    path: str
    reason: str
    remedy: str
    line: int | None = None
    is_doubtful: bool = False
    """It may be meant so, or the agent may come to it another way."""


WasHeld = Callable[[Sequence[str]], bool]
"""Whether git has ever held a file that matches one of these patterns."""


class Project(NamedTuple):
    root: Path
    """The repository or folder that holds the memories."""
    checkouts: Sequence[Path]
    """The folders in which an agent may have worked with them."""
    stores: Sequence[Store]


class Agent:
    name = ""
    """As its users know it."""
    layout = ""
    """The layout of the stores that it finds."""
    rank = 0
    """Lower ranks get the first say on a folder, and on a log."""
    store_folders: Sequence[str] = ()
    """Patterns for where its stores usually are. A link in such a place is followed."""
    settings_folder: str | None = None
    """At a project's root. The words in its files are the agent's, and not the project's."""
    serves_every_project = False
    """One store holds its memories of all projects, so a path in them may be another project's."""
    usage_readers: Sequence[UsageReader] = ()
    generated_files: Sequence[str] = ()
    """Its output among the instruction files, which nobody edits."""
    cleared_files: Sequence[str] = ()
    """Names of the instruction files, beside a store's guarded ones, that it empties or deletes when done with them."""
    stock_lines: Sequence[str] = ()
    """A line from each file that it writes for its user to replace."""
    lenient_keys: Sequence[str] = ()
    """Front-matter keys of its instruction files whose values need not be valid YAML."""
    hook: HookFormat | None = None
    """How it calls `memlint hook`, if it can."""

    def stores(self, tree: Tree) -> Iterable[Store]:
        return ()

    def adopt(self, tree: Tree, folder: str) -> Store | None:
        """A folder that the user named, as one of its stores; None if it shows no sign of this agent."""
        return None

    def as_own(self, store: Store) -> Store | None:
        """A store of `notes` whose place shows it to be this agent's, though its files do not."""
        return None

    def load_limits(self, store: Store, tree: Tree) -> Mapping[str, LoadLimit]:
        """By path, for one of its own stores."""
        return {}

    def notices(self, tree: Tree, stores: Sequence[Store]) -> Iterable[str]:
        """What is wrong with its own settings, where memlint goes by them. `stores` are its own."""
        return ()

    def links(self, markdown: Markdown) -> Iterable[WrittenLink]:
        """Those in a syntax of its own."""
        return ()

    def instruction_files(self, tree: Tree) -> Iterable[InstructionFile]:
        """Those that it can load, with what they import. Empty where the tree shows no sign of this agent."""
        return ()

    def imports(self, markdown: Markdown) -> Iterable[WrittenLink]:
        """The files that an instruction file names in a syntax of this agent's own."""
        return ()

    def loader(self, store: Store) -> str | None:
        """Who is given the `always_loaded` files of one of its own stores at every start."""
        return self.name or None

    def unread(self, tree: Tree, stores: Sequence[Store], was_held: WasHeld) -> Iterable[Unread]:
        """What was written for it, and never reaches it. `stores` are its own."""
        return ()

    def local_files(self, tree: Tree) -> Iterable[str]:
        """Files and folders in the tree that it means to stay on one machine."""
        return ()

    def memory_folder(self, project: Path) -> Path | None:
        """Where on this machine it keeps a project's memories, if that is outside the project."""
        return None

    def projects_in(self, folder: Path) -> Mapping[Path, Path | None]:
        """If this is its own folder on this machine: each project's memory folder, and the project if it is found."""
        return {}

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
