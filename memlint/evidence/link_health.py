"""Which links are broken, and which memories no index leads to."""

from __future__ import annotations

import posixpath
import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from urllib.parse import quote, unquote

from memlint.evidence.links import Links, Reference, loosely
from memlint.memory.discovery import path_in_store
from memlint.memory.markdown import beside
from memlint.model import Fix, Memory, Store

_LONGEST_LINE = 20_000
_MENTION = re.compile(r"[^\s`'\"()\[\]<>|,;:*]++")


@dataclass(frozen=True)
class Link:
    """A link in a memory to a file of the repository."""

    line: int
    target: str
    """As written."""
    path: str
    """The file that it leads to, or would if that were there."""
    is_entry: bool
    """The first link of a list item or table row in the store's index."""
    is_broken: bool = False
    was_broken: bool = False
    """At the base."""
    renamed_to: str | None = None
    fix: Fix | None = None


class Renames:
    """Where git shows that a broken link's target went."""

    def __init__(self, names: Mapping[str, Collection[str]]) -> None:
        """`names` holds every path that each memory has had."""
        self._names = names
        self._present = {name: path for path in names for name in names[path]}
        self._by_loose_name = {loosely(name): path for name, path in self._present.items()}

    def of_target(self, memory: Memory, reference: Reference) -> str | None:
        if reference.link.is_wiki:
            return self._by_loose_name.get(loosely(reference.wanted))
        # It may be the linking memory that moved.
        places = (beside(name, reference.link.file or "") for name in sorted(self._names[memory.path]))
        return next(filter(None, map(self._present.get, (reference.wanted, *places))), None)


def repointed(memory: Memory, reference: Reference, renamed_to: str) -> Fix | None:
    """The fix that aims a link at its target's new name, in the style in which it was written."""
    link = reference.link
    old = link.target.split("#")[0]
    if link.is_wiki:
        name = path_in_store(renamed_to, memory.store.path)
        new = name if "/" in old or memory.store.layout == "serena" else posixpath.basename(name)
        new = new if old.endswith(".md") else new.removesuffix(".md")
    else:
        new = posixpath.relpath(renamed_to, posixpath.dirname(memory.path) or ".")
        new = "./" * (old.startswith("./") and not new.startswith("../")) + re.sub(
            r"[ ()#%<>]", lambda m: quote(m[0]), new
        )
    line = memory.lines[link.line - 1][:_LONGEST_LINE]
    opening = r"(?:(?<=\[\[)|(?<=mem:))" if link.is_wiki else r"(?:(?<=\]\()|(?<=\]\(<))"
    # One finding stands for every copy of the link on its line.
    spans = [found.span() for found in re.finditer(rf"{opening}{re.escape(old)}(?![\w/-]|\.\w)", line)]
    if not spans:
        return None
    between = (line[end:start] for (_, end), (start, _) in pairwise(spans))
    return Fix(link.line, line[spans[0][0] : spans[-1][1]], new + "".join(text + new for text in between), spans[0][0])


def orphans_of(store: Store, memories: Sequence[Memory], links: Links) -> list[Memory]:
    """Those that cannot be reached from the index by any chain of links or file names."""
    pending = {memory.path: memory for memory in memories}
    reached = [pending.pop(store.index)] if store.index in pending else []
    if not reached:
        return []
    while reached and pending:
        memory = reached.pop()
        found = {reference.found for reference in links.of(memory)}
        reached += [pending.pop(path) for path in found if path in pending]
        if pending and (".md" in memory.body or memory.is_index):
            names = _mentions(memory)
            reached += [pending.pop(path) for path in list(pending) if _is_named(path, store, names)]
    return list(pending.values())


def _mentions(memory: Memory) -> set[str]:
    """The file names in a memory's text. An index may also point to a whole folder."""
    words = (word.rstrip(".") for word in _MENTION.findall(unicodedata.normalize("NFC", unquote(memory.body))))
    endings = (".md", "/") if memory.is_index else (".md",)
    return {posixpath.basename(word.rstrip("/")) + "/" * word.endswith("/") for word in words if word.endswith(endings)}


def _is_named(path: str, store: Store, names: set[str]) -> bool:
    *folders, name = unicodedata.normalize("NFC", path_in_store(path, store.path)).split("/")
    return name in names or any(f"{folder}/" in names for folder in folders)
