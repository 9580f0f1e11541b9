"""Which stores and memories a run looks at."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memlint.engine.session import Session
from memlint.model import Memory, Store


class Focus(NamedTuple):
    stores: Sequence[Store]
    memories: Sequence[Memory]


def focus_of(session: Session) -> Focus:
    stores, paths = session.stores, list(session.store_of)
    if session.is_narrowed:
        assert session.at_base
        touched = {s.path for side in (session, session.at_base) for p in session.edits if (s := side.store_of.get(p))}
        stores = [store for store in stores if store.path in touched]
        affected = {*session.edits, *_mentioning(session, set(_removed_names(session)))}
        paths = [path for path in paths if path in affected]
    if session.target.selected:
        paths = list(filter(session.is_selected, paths))
        stores = [s for s in stores if session.is_selected(s.path) or any(map(session.is_selected, s.files))]
    return Focus(stores, session.memories(paths))


def _removed_names(session: Session) -> Iterator[str]:
    """What a memory would have to say for the change to make it wrong."""
    assert session.at_base
    for path, (old, new) in session.edits.items():
        before, after = session.at_base.memory(path), session.memory(path)
        if old and not after and (before or not new):
            yield posixpath.splitext(posixpath.basename(path))[0]
        for key in ("name", "title") if before else ():
            name = before and before.meta.get(key)
            if isinstance(name, str) and name != (after and after.meta.get(key)):
                yield name


def _mentioning(session: Session, names: set[str]) -> Iterator[str]:
    wanted = {_loosely(name) for name in names}
    for memory in session.memories() if wanted else ():
        text = _loosely(memory.text)
        if any(name in text for name in wanted):
            yield memory.path


def _loosely(text: str) -> str:
    """Links vary in case and in what stands between words."""
    return text.lower().replace("%20", "-").replace("_", "-").replace(" ", "-")
