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
MARKDOWN_ENDINGS = (".md", ".MD", ".markdown")
_INACTIVE_STATUSES = frozenset({"archived", "superseded", "rejected", "deprecated", "done"})


class Skip(Exception):
    """Raised by a fixture or a rule that lacks the evidence to judge. The message is the reason."""


@dataclass(frozen=True)
class Fix:
    """Replace `old` with `new` on one line of the finding's file. `new=None` drops the line."""

    line: int
    old: str
    new: str | None
    column: int | None = None
    """Where `old` starts in the line, counted from 0; by default, its first occurrence."""


@dataclass(frozen=True)
class Finding:
    """One thing wrong. The engine adds the rule, the level and, by default, the path."""

    message: str
    _: KW_ONLY
    path: str | None = None
    line: int | None = None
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


@dataclass(frozen=True, eq=False)
class Store:
    """A folder of memories. Every path is relative to the root; a store at the root is `.`."""

    path: str
    layout: str
    files: Sequence[str]
    _: KW_ONLY
    index: str | None = None
    always_loaded: Collection[str] = ()
    durable: Collection[str] = ()
    guarded: Collection[str] = ()
    """Files whose loss is an error on its own. They are counted only if `files` holds them too."""

    @property
    def count(self) -> int:
        return len(self.files)


@dataclass(eq=False)
class Memory:
    """One memory file, decoded and with `\\n` line ends."""

    path: str
    store: Store
    text: str
    body: str
    body_line: int
    """The line of `text` on which `body` starts, counted from 1."""
    meta: Mapping[str, Any]
    """Front matter with lower-case keys and `metadata:` folded in. Scalars are text, or None."""
    key_lines: Mapping[str, int]
    is_journal: bool

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @property
    def type(self) -> str | None:
        return self._word("type") or self._word("content_type")

    @property
    def is_index(self) -> bool:
        return self.path == self.store.index

    @property
    def is_inactive(self) -> bool:
        return "status" in self.meta and self._word("status") in _INACTIVE_STATUSES

    def _word(self, key: str) -> str | None:
        value = self.meta.get(key)
        return value.strip().lower() or None if isinstance(value, str) else None


RuleFunction = Callable[..., Iterable[Finding] | None]


@dataclass(frozen=True, eq=False)
class Rule:
    name: str
    level: Level
    function: RuleFunction
    loss: bool = False
    options: Mapping[str, Any] = field(default_factory=dict)

    @property
    def doc(self) -> str:
        return cleandoc(self.function.__doc__ or "")

    def __call__(self, *args: Any, **kwargs: Any) -> Iterable[Finding] | None:
        return self.function(*args, **kwargs)


def rule(name: str, *, level: Level = "warning", loss: bool = False) -> Callable[[RuleFunction], Rule]:
    """Make a function a rule. Its arguments are fixtures; keyword-only ones with defaults are options.

    A `loss` rule is reported first, obeys no ignore, and also runs under the base's config.
    """
    if level not in LEVELS:
        raise ValueError(f"rule {name}: level must be one of {', '.join(LEVELS)}, not {level!r}")
    return lambda function: Rule(name, level, function, loss, dict(function.__kwdefaults__ or {}))
