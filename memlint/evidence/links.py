"""Where a memory's links lead: Markdown links, wikilinks and Serena's `mem:` names."""

from __future__ import annotations

import posixpath
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from memlint.memory import markdown
from memlint.memory.discovery import path_in_store
from memlint.model import Memory, Store, Tree

_LONGEST_PATH = 1024
_NAME_KEYS = ("name", "title", "permalink", "id", "aliases", "alias")
_SERENA_NAME = re.compile(r"(?<![\w/-])mem:([\w][\w./-]{0,200}+)")
_TYPE_PREFIX = re.compile(r"^(?:user|feedback|project|reference)-")
_EXAMPLE = re.compile(r"\b(?:e\.g\.|for example|such as|like)\W", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"[<>{}*$]|\.\.\.|…")


class Reference(NamedTuple):
    link: markdown.Link
    wanted: str
    """The path that it would have if it were there."""
    found: str | None


def loosely(name: str) -> str:
    """A name without the case, normal form and punctuation in which links to it vary."""
    return re.sub(r"[\W_]+", "-", unicodedata.normalize("NFC", name).casefold().removesuffix(".md")).strip("-")


class Links:
    """The links of one store's memories."""

    def __init__(self, store: Store, tree: Tree, memories: Callable[[], Sequence[Memory]]) -> None:
        self._store, self._tree, self._memories = store, tree, memories
        self._references: dict[str, list[Reference]] = {}
        self._missing: dict[str, set[str]] = {}

    def of(self, memory: Memory) -> list[Reference]:
        if memory.path not in self._references:
            self._references[memory.path] = self.in_text(memory.path, memory.body, memory.body_line)
        return self._references[memory.path]

    def missing_targets(self, memory: Memory) -> set[str]:
        if memory.path not in self._missing:
            self._missing[memory.path] = {found.link.target for found in self.of(memory) if found.found is None}
        return self._missing[memory.path]

    def in_text(self, path: str, text: str, first_line: int = 1) -> list[Reference]:
        found = markdown.links(text, first_line)
        if self._store.layout == "serena" and "mem:" in text:
            found += _serena_links(text, first_line)
        return [reference for link in dict.fromkeys(found) if (reference := self._resolve(path, link))]

    def _resolve(self, path: str, link: markdown.Link) -> Reference | None:
        # The usual index entry: the bare name of a file beside it.
        if not link.is_wiki and (plain := path[: path.rfind("/") + 1] + link.target) in self._tree:
            return Reference(link, plain, plain)
        file = link.file
        if file is None or len(file) > _LONGEST_PATH or _PLACEHOLDER.search(file):
            return None
        if link.is_wiki:
            wanted = posixpath.normpath(f"{self._store.path}/{file.removesuffix('.md')}.md")
            return Reference(link, wanted, self._at(wanted) or self._named(file))
        file = re.sub(r":\d+(?:[-:]\d+)?$", "", file.split("?")[0].replace("\\", "/"))
        wanted = markdown.beside(path, file)
        others = (f"{wanted}.md", posixpath.normpath(f"{self._store.path}/{file}"), posixpath.normpath(f"./{file}"))
        found = self._at(wanted) or next(filter(None, map(self._at, others)), None)
        if file.startswith(("/", "~")) or wanted.startswith("../"):
            # Written for another checkout or machine: the best that can be done is to recognise the name.
            found = found or self._by_stem.get(loosely(posixpath.basename(file)))
            return Reference(link, wanted, found) if found else None
        return Reference(link, wanted, found)

    def _at(self, path: str) -> str | None:
        if path in self._tree:
            return path
        forms = () if path.isascii() else (unicodedata.normalize(form, path) for form in ("NFC", "NFD"))
        return next((form for form in forms if form in self._tree), None)

    def _named(self, name: str) -> str | None:
        key, last = loosely(name), loosely(posixpath.basename(name))
        return self._by_stem.get(key) or self._by_key.get(key) or self._by_stem.get(last) or self._anywhere.get(last)

    @cached_property
    def _by_stem(self) -> Mapping[str, str]:
        files = self._store.files
        stems = {loosely(posixpath.basename(path)): path for path in files}
        # Claude Code puts the type before a file's name, and often leaves it out of a link.
        untyped = {_TYPE_PREFIX.sub("", stem): path for stem, path in stems.items()}
        return untyped | stems | {loosely(path_in_store(path, self._store.path)): path for path in files}

    @cached_property
    def _by_key(self) -> Mapping[str, str]:
        return {loosely(name): memory.path for memory in self._memories() for name in _names(memory)}

    @cached_property
    def _anywhere(self) -> Mapping[str, str]:
        """Obsidian finds a name anywhere in its vault."""
        return {loosely(posixpath.basename(path)): path for path in self._tree.paths}


def _names(memory: Memory) -> Iterator[str]:
    for key in _NAME_KEYS:
        value = memory.meta.get(key)
        yield from (name for name in (value if isinstance(value, list) else [value]) if isinstance(name, str))


def _serena_links(text: str, first_line: int) -> Iterator[markdown.Link]:
    code = markdown.code_block_lines(text, first_line)
    for number, line in enumerate(text.split("\n"), first_line):
        for match in _SERENA_NAME.finditer(line) if number not in code else ():
            is_pattern = match[1].endswith("/") or line.startswith(("<", "*", "{"), match.end())
            if not is_pattern and not _EXAMPLE.search(line, max(0, match.start() - 30), match.start()):
                yield markdown.Link(number, match[1].rstrip("."), is_wiki=True)
