"""Stores that were moved whole, and so are the same store under another path."""

from __future__ import annotations

import posixpath
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from memlint.checks.loss.membership import Membership
from memlint.checks.loss.samples import Step


def moved_stores(steps: Sequence[Step], membership: Membership, alive: Iterable[str]) -> dict[str, str]:
    """For each store that was moved whole, the store that it is now."""
    moves: dict[str, str] = {}
    owner = membership.owner
    retired = membership.stores.keys() - set(alive)
    for step in reversed(steps) if retired else ():
        gone = [(p, old) for p, (old, new) in step.edits.items() if old and not new and owner.get(p) in retired]
        if not gone:
            continue
        added = [(p, new) for p, (old, new) in step.edits.items() if new and not old and p in owner]
        homes = {key: owner[p] for p, blob in added for key in _identities(p, blob, owner[p])}
        sizes = Counter(owner[path] for path, _ in gone)
        votes = Counter((owner[p], home) for p, blob in gone for home in _homes(homes, p, blob, owner[p]))
        for (old_store, new_store), count in votes.items():
            target = moves.get(new_store, new_store)
            if target != old_store and 2 * count > max(sizes[old_store], 1) and old_store not in moves.values():
                moves.setdefault(old_store, target)
    return moves


def _identities(path: str, blob: str, store: str) -> Iterator[str]:
    yield blob
    yield posixpath.relpath(path, store)


def _homes(homes: Mapping[str, str], path: str, blob: str, store: str) -> set[str]:
    return {homes[key] for key in _identities(path, blob, store) if key in homes}
