"""Accepting a loss as intended."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from memlint.actions.decide import record
from memlint.actions.index import Index
from memlint.actions.open_losses import open_losses
from memlint.actions.workspace import Workspace
from memlint.engine.opening import open_session
from memlint.engine.request import Request
from memlint.engine.session import Session


@dataclass
class Acceptance:
    paths: set[str] = field(default_factory=set)
    records: list[str] = field(default_factory=list)
    indexes: set[str] = field(default_factory=set)


def accept(request: Request, reason: str) -> Acceptance:
    done = Acceptance()
    only_new = None
    # With its paths taken out of the samples, an earlier sample can be the highest, and show more.
    while True:
        session = open_session(request)
        losses = open_losses(session)
        if only_new is None:
            only_new = not all(loss.existing for loss in losses)
        lost = {path for loss in losses if not (only_new and loss.existing) for path in loss.lost}
        lost = set(filter(session.is_selected, lost)) - done.paths
        if not lost:
            return done
        workspace = Workspace(session)
        done.records.append(record(session, workspace, "accept", lost, reason))
        done.paths |= lost
        done.indexes.update(_drop_entries(session, workspace, {path for path in lost if path not in session.tree}))


def _drop_entries(session: Session, workspace: Workspace, gone: Collection[str]) -> Iterator[str]:
    for store in session.stores:
        if store.index in session.store_of and Index(workspace, store, session.links(store)).drop(gone):
            yield str(store.index)
