"""Which stores and memories a run looks at."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

from memlint.engine.session import Session
from memlint.model import Memory, Store


class Focus(NamedTuple):
    stores: Sequence[Store]
    memories: Sequence[Memory]


_known: WeakKeyDictionary[Session, Focus] = WeakKeyDictionary()


def focus_of(session: Session) -> Focus:
    if session not in _known:
        _known[session] = _choose(session)
    return _known[session]


def _choose(session: Session) -> Focus:
    stores, paths = session.stores, list(session.store_of)
    if session.is_narrowed:
        from memlint.engine.narrowing import citing_what_went

        assert session.at_base
        touched = {s.path for side in (session, session.at_base) for p in session.edits if (s := side.store_of.get(p))}
        stores = [store for store in stores if store.path in touched]
        affected = {*session.edits, *citing_what_went(session)}
        paths = [path for path in paths if path in affected]
    if session.target.selected:
        paths = list(filter(session.is_selected, paths))
        stores = [s for s in stores if session.is_selected(s.path) or any(map(session.is_selected, s.files))]
    return Focus(stores, session.memories(paths))
