"""A document as a store's memory, and whether it records the past."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from memlint.memory.documents import Document
from memlint.memory.markdown import Markdown
from memlint.model import Store, path_in_store

_INACTIVE_STATUSES = frozenset({"archived", "superseded", "rejected", "deprecated", "done"})
_DATE = re.compile(r"(?<!\d)(?:19|20)\d\d([-_.]?)(?:0[1-9]|1[0-2])\1(?:0[1-9]|[12]\d|3[01])(?!\d)")
_YEAR_LAST = re.compile(r"(?<![\d-])(?:0[1-9]|[12]\d|3[01])-(?:0[1-9]|[12]\d|3[01])-(?:20)?[23]\d(?![\d-])")
_LOG_FILE = re.compile(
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

    @cached_property
    def markdown(self) -> Markdown:
        return Markdown(self.text, self.body_line)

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


@lru_cache(2048)  # the lines of every memory would take twice the space of its text
def _lines_of(text: str) -> list[str]:
    return text.split("\n")


def make_memory(path: str, store: Store, document: Document) -> Memory:
    header = document.header
    return Memory(
        path=path,
        store=store,
        text=document.text,
        body=document.text[header.end :],
        body_line=document.text.count("\n", 0, header.end) + 1,
        meta=header.meta,
        key_lines=header.key_lines,
        is_journal=is_journal(path_in_store(path, store.path)),
    )


def is_dated(name: str) -> bool:
    is_year_first = ("20" in name or "19" in name) and _DATE.search(name)
    return bool(is_year_first or (name.count("-") > 1 and _YEAR_LAST.search(name)))


def is_journal(path: str) -> bool:
    """A dated note or a running log."""
    *folders, name = path.lower().split("/")
    return is_dated(path) or bool(_LOG_FILE.fullmatch(name)) or not _LOG_FOLDERS.isdisjoint(folders)
