"""The values that rules and plugins work with. Standard library only."""

from __future__ import annotations

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from inspect import cleandoc
from typing import Any, Literal

Level = Literal["note", "warning", "error"]
LEVELS: tuple[Level, ...] = ("note", "warning", "error")
INDEX = "MEMORY.md"
# Rule files are Markdown under other names.
MARKDOWN_ENDINGS = (".md", ".MD", ".markdown", ".mdc", ".cursorrules", ".windsurfrules", ".clinerules")


class Skip(Exception):
    """Raised by a fixture or a rule that lacks the evidence to judge. The message is the reason."""


@dataclass(frozen=True)
class Fix:
    """Replace `old` with `new` on one line of the finding's file. `new=None` drops the line.

    `new` may hold line breaks. With an empty `old`, it is inserted.
    """

    line: int
    old: str
    new: str | None
    column: int | None = None
    """Where `old` starts in the line, counted from 0; by default, its first occurrence."""
    path: str | None = None
    """The file to change, if it is not the finding's."""
    blanks_secrets: bool = False
    """Instead, blank the secrets that start on the line. `old` is then empty, so that no result holds one."""


@dataclass(frozen=True)
class Finding:
    """One thing wrong. The engine adds the rule, the level and, by default, the path."""

    message: str
    _: KW_ONLY
    path: str | None = None
    line: int | None = None
    column: int | None = None
    end_column: int | None = None
    """Counted from 1, as editors do. `end_column` is that of the first character after the offending text."""
    key: str | None = None
    """What makes it the same finding at the base; by default, the offending line's text."""
    data: Mapping[str, Any] | None = None
    fix: Fix | None = None
    minor: bool = False
    """One level below the rule's."""
    at_most: Level = "error"
    """A ceiling on the level, whatever the rule's."""
    remedy: str | None = None
    """The way out. The word PATH in it stands for the finding's path."""
    existing: bool | None = None
    """Set by a rule that compares with the base itself; otherwise the engine decides."""
    unsafe_fix: Fix | None = None
    """A fix that is likely to be right, but not proven. Only `--unsafe-fixes` applies it."""
    cause: str | None = None
    """What brought it about, in a few words, such as `commit c6a3e5f`. Findings that share one are shown as one."""


class Tree(ABC):
    """A read-only set of files: the working tree, the index or a commit.

    Paths are relative to the root, with `/`.
    """

    @property
    @abstractmethod
    def paths(self) -> Collection[str]:
        """Every file."""

    @abstractmethod
    def read(self, path: str) -> bytes:
        """The file's bytes. An OSError says why they are not to be had."""

    @abstractmethod
    def text(self, path: str) -> str:
        """The file's text, with `\\n` line ends. Empty for a file that is not there, or is no text."""

    @abstractmethod
    def with_files(self, files: Mapping[str, bytes | None]) -> Tree:
        """This tree with proposed contents laid over it. None deletes a file. Nothing is written."""

    @abstractmethod
    def link_target(self, path: str) -> str | None:
        """What a symbolic link holds; None for any other path."""

    def __contains__(self, path: object) -> bool:
        return path in self.paths

    @cached_property
    def _markdown(self) -> list[str]:
        return sorted([path for path in self.paths if path.endswith(MARKDOWN_ENDINGS)])

    def markdown(self, folder: str = ".") -> Sequence[str]:
        """The Markdown files at any depth under `folder`, sorted."""
        if folder == ".":
            return self._markdown
        # "0" is the character after "/".
        start, end = bisect_left(self._markdown, f"{folder}/"), bisect_left(self._markdown, f"{folder}0")
        return self._markdown[start:end]


def is_markdown(path: str) -> bool:
    return path.endswith(MARKDOWN_ENDINGS)


def is_under(path: str, folder: str) -> bool:
    return folder == "." or path == folder or path.startswith(f"{folder}/")


def is_on_a_drive(path: str) -> bool:
    """As in `C:\\Users`, which is absolute whatever system reads it."""
    return path[1:3] in (":/", ":\\", ":") and path[0].isalpha()


def path_in_store(path: str, store: str) -> str:
    return path.removeprefix(f"{store}/")


@dataclass(frozen=True, eq=False)
class Store:
    """A folder of memories, known by its path and its layout. Every path is from the root, which is `.`."""

    path: str
    layout: str
    files: Sequence[str]
    _: KW_ONLY
    index: str | None = None
    always_loaded: Collection[str] = ()
    durable: Collection[str] = ()
    guarded: Collection[str] = ()
    """Files whose loss is an error on its own. They are counted only if `files` holds them too."""
    rewritten: Collection[str] = ()
    """Files that the agent rewrites or prunes by design, so that losing their text is no loss."""
    entry_separator: str | None = None
    """A line that parts the entries of each file, where those are what can be lost or repeated."""
    holds_instructions: bool = False
    """Its files are instructions, such as `AGENTS.md`: never stale, faded, orphaned or archived."""

    @property
    def count(self) -> int:
        return len(self.files)


RuleFunction = Callable[..., Iterable[Finding] | None]


@dataclass(frozen=True, eq=False)
class Rule:
    name: str
    level: Level
    function: RuleFunction
    loss: bool = False
    options: Mapping[str, Any] = field(default_factory=dict)
    _: KW_ONLY
    review_weight: float | None = None
    tell_agent: bool = False
    affected_by: Sequence[str] | None = None

    @property
    def doc(self) -> str:
        return cleandoc(self.function.__doc__ or "")

    def __call__(self, *args: Any, **kwargs: Any) -> Iterable[Finding] | None:
        return self.function(*args, **kwargs)


def rule(
    name: str,
    *,
    level: Level = "warning",
    loss: bool = False,
    review_weight: float | None = None,
    tell_agent: bool = False,
    affected_by: Sequence[str] | None = None,
) -> Callable[[RuleFunction], Rule]:
    """Make a function a rule. Its arguments are fixtures; keyword-only ones with defaults are options.

    A `loss` rule is reported first, obeys no ignore, also runs under the base's config, and is cleared by `accept`.
    `review_weight` is the harm that its findings do, which orders `review`. With `tell_agent`, an agent that
    reads the memory hears of them. `affected_by` has patterns for the files that it reads through `tree`, `history`
    or `change`; without it, a staged check never leaves the rule out.
    """
    if level not in LEVELS:
        raise ValueError(f"rule {name}: level must be one of {', '.join(LEVELS)}, not {level!r}")
    if isinstance(affected_by, str):
        raise ValueError(f"rule {name}: affected_by must be a list of patterns, such as [{affected_by!r}]")
    return lambda function: Rule(
        name,
        level,
        function,
        loss,
        dict(function.__kwdefaults__ or {}),
        review_weight=review_weight,
        tell_agent=tell_agent,
        affected_by=affected_by,
    )
