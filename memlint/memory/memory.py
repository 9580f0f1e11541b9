"""A document as a store's memory, and whether it records the past."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from operator import attrgetter, methodcaller
from typing import Any

from memlint.memory.documents import Document
from memlint.memory.markdown import Markdown
from memlint.model import Store, path_in_store
from memlint.patterns import regex

_INACTIVE_STATUSES = frozenset({"archived", "superseded", "rejected", "deprecated", "done", "completed"})
_DATE = regex(r"(?<!\d)(?:19|20)\d\d([-_.]?)(?:0[1-9]|1[0-2])\1(?:0[1-9]|[12]\d|3[01])(?!\d)")
_YEAR_LAST = regex(r"(?<![\d-])(?:0[1-9]|[12]\d|3[01])-(?:0[1-9]|[12]\d|3[01])-(?:20)?[23]\d(?![\d-])")
_LOG_FILE = regex(
    r"(?:progress|changelog|history|journal|diary|log|(?:decision|session|work|activity|daily|dev)s?[-_]?log"
    r"|.*[-_.]archive|(?:19|20)\d\d-(?:\d\d|w\d\d))\.md"
)
_LOG_FOLDERS = frozenset(
    {"journal", "journals", "diary", "daily", "archive", "archives", ".archive", "_archive", "archived"}
    | {"history", "logs", "sessions", "standup", "standups"}
)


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

    @property
    def lines(self) -> list[str]:
        return _lines_of(self.text)

    @property
    def markdown(self) -> Markdown:
        return _markdown_of(self.text, self.body_line)

    @property
    def type(self) -> str | None:
        return self._word("type") or self._word("content_type")

    @property
    def is_index(self) -> bool:
        return self.path == self.store.index

    @cached_property
    def is_inactive(self) -> bool:
        return self._word("status") in _INACTIVE_STATUSES

    def _word(self, key: str) -> str | None:
        value = self.meta.get(key)
        return value.strip().lower() or None if isinstance(value, str) else None


class _FromDocument:
    """A field that is looked up each time, since a copy for each memory takes much space. It can still be set."""

    def __init__(self, name: str) -> None:
        self._value_of = attrgetter(f"document.{name}")

    def __get__(self, memory: _StoredMemory, owner: type) -> Any:
        return self._value_of(memory)


class _StoredMemory(Memory):
    """Its header is parsed when first needed. That is slow, and the rules on claims seldom ask."""

    document: Document
    body = _FromDocument("body")
    meta = _FromDocument("header.meta")
    key_lines = _FromDocument("header.key_lines")


# For every memory, these would take several times the space of its text.
_lines_of: Callable[[str], list[str]] = lru_cache(2048)(methodcaller("split", "\n"))
_markdown_of = lru_cache(2048)(Markdown)


def make_memory(path: str, store: Store, document: Document) -> Memory:
    memory = object.__new__(_StoredMemory)
    memory.path, memory.store, memory.text, memory.document = path, store, document.text, document
    memory.body_line = document.text.count("\n", 0, document.body_start) + 1
    memory.is_journal = is_journal(path_in_store(path, store.path))
    if "status" not in document.text[: document.body_start or None].lower():
        memory.is_inactive = False
    return memory


def is_dated(name: str) -> bool:
    is_year_first = ("20" in name or "19" in name) and _DATE.search(name)
    return bool(is_year_first or (name.count("-") > 1 and _YEAR_LAST.search(name)))


def is_journal(path: str) -> bool:
    """A dated note or a running log."""
    *folders, name = path.lower().split("/")
    return is_dated(path) or bool(_LOG_FILE.fullmatch(name)) or not _LOG_FOLDERS.isdisjoint(folders)
