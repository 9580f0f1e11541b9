"""The memories that no index leads to."""

from __future__ import annotations

import posixpath
import unicodedata
from collections.abc import Sequence
from urllib.parse import unquote

from memlint.checks.links.targets import link_targets, linking_to_the_change
from memlint.engine.fixtures import fixture
from memlint.engine.session import Session, per_session
from memlint.memory.memory import Memory
from memlint.model import Store, path_in_store
from memlint.patterns import regex

_MENTION = regex(r"[^\s`'\"()\[\]<>|,;:*]++")
_WILDCARD = regex(r"`([\w-]{3,}+)\*(?:\.md)?`")
_PROMPT = regex(r"\.[\w-]++/(?:commands|skills|agents|prompts)/.*\.md$")


def _reach(session: Session) -> list[str]:
    """An instruction file that changed may have led to a memory of any store."""
    sides = (session, session.at_base or session)
    before, after = ({m.path: m.text for m in _instructions(side)} for side in sides)
    linking = linking_to_the_change(session)
    is_affected = before != after or not before.keys().isdisjoint(linking)
    is_affected |= any(map(_PROMPT.match, session.change.edits if session.change else ()))
    return [*linking, *(store.index for store in session.stores if store.index and is_affected)]


def _instructions(session: Session) -> list[Memory]:
    return session.memories(path for store in session.stores if store.holds_instructions for path in store.files)


@fixture(replaceable=True, reach=_reach)
def orphans(store: Store, _session: Session) -> Sequence[Memory]:
    """Those that cannot be reached from the index or an instruction file by any chain of links or file names."""
    if store.holds_instructions or store.index not in _session.store_of:
        return []
    pending = {memory.path: memory for memory in _session.memories(store.files)}
    reached = [pending.pop(store.index)] if store.index in pending else []
    if not reached:
        return []
    reached[:0] = _instructions(_session)  # looked at last, and so seldom
    _follow(reached, pending, store, _session)
    prompted = [path for path in pending if path in _prompts(_session)]
    _follow(list(map(pending.pop, prompted)), pending, store, _session)
    return list(pending.values())


@per_session
def _prompts(session: Session) -> str:
    """The text of the project's commands, skills and subagents."""
    paths = [path for path in session.tree.paths if path[0] == "." and _PROMPT.match(path)]
    session.documents.preload_paths(session.tree, paths)
    return "\n".join(session.document(path).text for path in paths if path not in session.store_of)


def _follow(reached: list[Memory], pending: dict[str, Memory], store: Store, session: Session) -> None:
    """Take out of `pending` all that these lead to."""
    while reached and pending:
        memory = reached.pop()
        found = {reference.found for reference in link_targets(session, memory.store).of(memory)}
        reached += [pending.pop(path) for path in found if path in pending]
        if pending and (".md" in memory.body or memory.is_index):
            names = _mentions(memory)
            reached += [pending.pop(path) for path in list(pending) if _is_named(path, store, names)]
        if pending and memory.is_index and (starts := tuple(_WILDCARD.findall(memory.body))):
            reached += [pending.pop(path) for path in list(pending) if posixpath.basename(path).startswith(starts)]


def _mentions(memory: Memory) -> set[str]:
    """The file names in a memory's text. An index may also point to a whole folder."""
    words = (word.rstrip(".") for word in _MENTION.findall(unicodedata.normalize("NFC", unquote(memory.body))))
    endings = (".md", "/") if memory.is_index else (".md",)
    return {posixpath.basename(word.rstrip("/")) + "/" * word.endswith("/") for word in words if word.endswith(endings)}


def _is_named(path: str, store: Store, names: set[str]) -> bool:
    *folders, name = unicodedata.normalize("NFC", path_in_store(path, store.path)).split("/")
    return name in names or any(f"{folder}/" in names for folder in folders)
