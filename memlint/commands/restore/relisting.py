"""Putting restored memories back in their index."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence, Set

from memlint.checks.loss.losses import has_samples
from memlint.commands.restore.writing import Restoration
from memlint.commands.shared.index import Index
from memlint.commands.shared.open_losses import deleted_files, loss_evidence
from memlint.commands.shared.workspace import Workspace
from memlint.engine.session import Session
from memlint.model import Store
from memlint.records.decisions import IndexLine


def list_again(session: Session, done: Restoration) -> Iterator[str]:
    """Yields each index that it changed. A restored one gets no entry back for what is still gone."""
    workspace = Workspace(session)
    for store in session.stores:
        restored = [path for path in done.restored if session.store_of.get(path) is store]
        if restored and store.index in session.store_of:
            index = Index(session, workspace, store)
            is_changed = index.add(_former_entries(session, store, index, restored))
            if store.index in restored and has_samples(session):
                listed = index.entries(session.document(str(store.index)).text)
                found = index.entries(done.found.get(str(store.index), b"").decode(errors="replace"))
                gone = listed.keys() & deleted_files(session).keys() - found.keys() - done.failures.keys()
                is_changed |= index.drop(gone)
            if is_changed:
                yield str(store.index)


def _former_entries(
    session: Session, store: Store, index: Index, paths: Collection[str]
) -> dict[str, Sequence[IndexLine]]:
    """The lines that listed these memories when they went. One that was unlisted by then stays so."""
    entries: dict[str, Sequence[IndexLine]] = {}
    listed = index.entries(session.document(str(store.index)).text)
    pending = {path for path in paths if path != store.index and path not in listed}
    for decision in reversed(session.decisions):
        for path in pending.intersection(decision.paths if decision.kind == "archive" else ()):
            pending.remove(path)
            entries |= {path: decision.index_lines[path]} if path in decision.index_lines else {}
    for blob, candidates in _earlier_indexes(session, str(store.index), pending):
        wanted = candidates - entries.keys()
        entries |= {p: lines for p, lines in index.entries(session.documents.of(blob).text).items() if p in wanted}
    return entries


def _earlier_indexes(session: Session, index: str, paths: Set[str]) -> Iterator[tuple[str, Set[str]]]:
    """The versions of the index, newest first. Each is given with those of `paths` that went in its time."""
    if paths and session.at_base and (blob := session.at_base.tree.ids.get(index)):
        yield blob, paths
    steps = list(loss_evidence(session).steps) if paths and has_samples(session) else []
    uncommitted = steps.pop().edits if steps and steps[-1].commit is None else {}
    if blob := uncommitted.get(index, [None])[0]:
        yield blob, paths
    # One that is now as it was last recorded went after that.
    paths = paths & uncommitted.keys()
    for step in reversed(steps):
        if paths and (blob := step.edits.get(index, [None])[0]):
            yield blob, paths
        paths = {path for path in paths if path not in step.edits}
