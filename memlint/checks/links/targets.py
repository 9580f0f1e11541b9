"""Where a memory's links lead: Markdown links, wikilinks and its agent's own."""

from __future__ import annotations

import posixpath
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

from memlint.engine.change import may_name
from memlint.engine.narrowing import changed_memories
from memlint.engine.session import Session, per_session
from memlint.memory.markdown import Markdown, WrittenLink, beside
from memlint.memory.memory import Memory
from memlint.model import Store, is_on_a_drive, path_in_store
from memlint.patterns import regex
from memlint.text import by_misread_name

_LONGEST_PATH = 1024
NAME_KEYS = ("name", "title", "permalink", "id", "aliases", "alias")
_TYPE_PREFIX = regex(r"^(?:user|feedback|project|reference)-")
_PLACEHOLDER = regex(r"[<>{}*$]|\.\.\.|…")


class Reference(NamedTuple):
    link: WrittenLink
    wanted: str
    """The path that it would have if it were there."""
    found: str | None


def loosely(name: str) -> str:
    """A name without the case, normal form and punctuation in which links to it vary."""
    return re.sub(r"[\W_]+", "-", unicodedata.normalize("NFC", name).casefold().removesuffix(".md")).strip("-")


def without_type(stem: str) -> str:
    """Claude Code puts the type before a file's name, and often leaves it out of a link."""
    return _TYPE_PREFIX.sub("", stem)


class LinkTargets:
    """The links of one store's memories."""

    def __init__(self, session: Session, store: Store) -> None:
        self._session, self._store, self._tree = session, store, session.tree
        self._references: dict[str, Sequence[Reference]] = {}

    def of(self, memory: Memory) -> Sequence[Reference]:
        if memory.path not in self._references:
            self._references[memory.path] = tuple(self._in(memory.path, memory.markdown))
        return self._references[memory.path]

    def in_text(self, path: str, text: str) -> list[Reference]:
        return self._in(path, Markdown(text))

    def _in(self, path: str, parsed: Markdown) -> list[Reference]:
        written = written_links(self._session, self._store, parsed)
        if not written:
            return []
        lines = parsed.text.split("\n") if any(link.kind == "import" for link in written) else []
        references = (
            self._imported(path, link, lines[link.line - 1]) if link.kind == "import" else self._resolve(path, link)
            for link in written
        )
        return list(filter(None, references))

    def _imported(self, path: str, link: WrittenLink, line: str) -> Reference | None:
        file = link.file
        if file is None or _is_on_a_machine(file) or _PLACEHOLDER.search(file):
            return None
        wanted = beside(path, file)
        # Only a line that is nothing but an import surely starts from its own folder. Rule files count from the root.
        is_from_here = line.strip() == f"@{link.target}" and path.endswith(".md")
        folders = () if is_from_here else PurePosixPath(path).parents
        places = (wanted, *(posixpath.normpath(f"{folder}/{file}") for folder in folders))
        found = next(filter(None, map(self._at, places)), None)
        return Reference(link, wanted, found) if found or not wanted.startswith("../") else None

    def _resolve(self, path: str, link: WrittenLink) -> Reference | None:
        # The usual index entry: the bare name of a file beside it.
        if link.kind == "markdown" and (plain := path[: path.rfind("/") + 1] + link.target) in self._tree:
            return Reference(link, plain, plain)
        file = link.file
        if file is None or len(file) > _LONGEST_PATH or _PLACEHOLDER.search(file):
            return None
        if link.kind != "markdown":
            wanted = posixpath.normpath(f"{self._store.path}/{file.removesuffix('.md')}.md")
            return Reference(link, wanted, self._at(wanted) or self._named(file))
        file = re.sub(r":\d+(?:[-:]\d+)?$", "", file.split("?")[0].replace("\\", "/"))
        wanted = beside(path, file)
        others = (f"{wanted}.md", posixpath.normpath(f"{self._store.path}/{file}"), posixpath.normpath(f"./{file}"))
        found = self._at(wanted) or next(filter(None, map(self._at, others)), None)
        if _is_on_a_machine(file) or wanted.startswith("../"):
            # Written for another checkout or machine: the best that can be done is to recognise the name.
            found = found or self._by_stem.get(loosely(posixpath.basename(file)))
            return Reference(link, wanted, found) if found else None
        return Reference(link, wanted, found)

    def _at(self, path: str) -> str | None:
        if path in self._tree:
            return path
        forms = () if path.isascii() else (unicodedata.normalize(form, path) for form in ("NFC", "NFD"))
        return next((form for form in forms if form in self._tree), None) or self._by_misread_name.get(path)

    @cached_property
    def _by_misread_name(self) -> Mapping[str, str]:
        return by_misread_name(self._store.files)

    def _named(self, name: str) -> str | None:
        key, last = loosely(name), loosely(posixpath.basename(name))
        return self._by_stem.get(key) or self._by_key.get(key) or self._by_stem.get(last) or self._anywhere.get(last)

    @cached_property
    def _by_stem(self) -> Mapping[str, str]:
        files = self._store.files
        stems = {loosely(posixpath.basename(path)): path for path in files}
        untyped = {without_type(stem): path for stem, path in stems.items()}
        return untyped | stems | {loosely(path_in_store(path, self._store.path)): path for path in files}

    @cached_property
    def _by_key(self) -> Mapping[str, str]:
        return {
            loosely(name): memory.path
            for memory in self._session.memories(self._store.files)
            for name in _titles(memory)
        }

    @cached_property
    def _anywhere(self) -> Mapping[str, str]:
        """Obsidian finds a name anywhere in its vault."""
        return {loosely(posixpath.basename(path)): path for path in self._tree.paths}


def _is_on_a_machine(file: str) -> bool:
    return file.startswith(("/", "~")) or is_on_a_drive(file)


def _titles(memory: Memory) -> Iterator[str]:
    for key in NAME_KEYS:
        value = memory.meta.get(key)
        yield from (name for name in (value if isinstance(value, list) else [value]) if isinstance(name, str))


def written_links(session: Session, store: Store, parsed: Markdown) -> list[WrittenLink]:
    own = list(session.plugins.agent_of(store).links(parsed))
    # An agent's own syntax may also read as a wikilink, as `#[[file:a.md]]` does.
    taken = {(link.line, link.end) for link in own}
    return [*(link for link in parsed.links if not taken or (link.line, link.end) not in taken), *own]


@per_session
def _by_store(session: Session) -> Mapping[Store, LinkTargets]:
    return {store: LinkTargets(session, store) for store in session.stores}


def link_targets(session: Session, store: Store) -> LinkTargets:
    return _by_store(session)[store]


@per_session
def linking_to_the_change(session: Session) -> list[str]:
    """The memories that may link to a file or a title which came or went."""
    base, change = session.at_base, session.change
    if base is None or change is None:
        return []
    names = set(change.moved_names)
    for path in {*changed_memories(session), *(base.store_of.keys() - session.store_of.keys())}:
        before, after = (side.memory(path) for side in (base, session))
        old, new = (set(_titles(memory)) if memory else set() for memory in (before, after))
        names |= old ^ new
        if not (before and after) or before.store.path != after.store.path:
            names |= old | {posixpath.basename(path)}
    is_linking = may_name(names)
    return [path for path in session.store_of if is_linking(session.document(path).text)] if names else []
