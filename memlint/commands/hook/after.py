"""After a write or a shell command: the memories that it took, and the findings that it brought."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from memlint.commands.hook.call import Call
from memlint.commands.hook.faults import adds_a_citation, false_claims, faults
from memlint.commands.hook.places import MemoryPlaces
from memlint.commands.hook.sessions import Files, compared, on_disk, with_history
from memlint.commands.hook.wording import listed, shown
from memlint.engine import run
from memlint.engine.remedies import Remedies
from memlint.engine.report import Result
from memlint.engine.session import Session
from memlint.git.switches import switched_files
from memlint.git.trees import DiskTree
from memlint.model import is_markdown
from memlint.records.snapshot_repository import SnapshotRepository
from memlint.records.snapshots import snapshots_for
from memlint.text import first_few, plural, shell_word

_MOST_NAMED = 8


def aftermath(files: Sequence[Path], places: MemoryPlaces, *, is_a_command: bool) -> Iterator[str]:
    """The last snapshot is how the files were before the call."""
    files = [file for path in files for file in _files_in(path)]
    changes = [(disk, _earlier(disk, paths)) for disk, paths in places.holding(files)]
    with places.taking_snapshots([disk for disk, _ in changes]):
        for disk, earlier in changes:
            yield from _of_change(disk, earlier, places.call, is_a_command)


def _of_change(disk: Session, earlier: Files, call: Call, is_a_command: bool) -> Iterator[str]:
    root, repository = disk.target.root, disk.target.repository
    now = {path: on_disk(root / path) for path in earlier}
    switched = switched_files(repository) if is_a_command and repository else ()
    before = {path: old for path, old in earlier.items() if old != now[path] and path not in switched}
    if not before:
        return
    ignored = {path: now[path] for path in before if now[path] is not None and path not in disk.tree}
    session = compared(disk, before, ignored)
    # A write that destroys text has been refused once already.
    if is_a_command and (losses := list(_of_losses(session, before))):
        yield from losses
    elif not (is_a_command and _is_a_return(disk, before, call)):
        citing = [path for path, old in before.items() if adds_a_citation(old, now[path])]
        # git reads the history while the other rules run.
        with_past = compared(with_history(disk), before, ignored).about(citing) if citing else None
        yield from _of_findings(session, faults(session, before))
        if with_past:
            yield from _of_findings(with_past, false_claims(with_past))


def _files_in(path: Path) -> list[Path]:
    return [file for file in (path.rglob("*") if path.is_dir() else [path]) if is_markdown(file.name)]


def _earlier(session: Session, paths: Sequence[str]) -> Files:
    """With no snapshot yet, the last commit stands in for one."""
    root, repository = session.target.root, session.target.repository
    snapshots = SnapshotRepository(snapshots_for(str((root / paths[0]).parent)))
    if snapshots.snapshots.exists and (entries := snapshots.vault.entries()):
        blobs, held = snapshots.vault.blobs, snapshots.vault.files(entries[0].id)
        ids = {path: held.get((root / path).relative_to(snapshots.root).as_posix()) for path in paths}
    elif repository and repository.head:
        blobs, held = repository.blobs, repository.commit_tree(repository.head).ids
        ids = {path: held.get(path) for path in paths}
    else:
        return dict.fromkeys(paths)
    blobs.load(filter(None, ids.values()))
    return {path: blobs.read(blob) if blob else None for path, blob in ids.items()}


def _is_a_return(disk: Session, before: Files, call: Call) -> bool:
    """Memories that a command brings back have the faults that they always had."""
    tree = disk.tree
    are_from_git = isinstance(tree, DiskTree) and all(path in tree and path not in tree.dirty for path in before)
    return "memlint restore" in str(call.arguments) or (are_from_git and not any(before.values()))


def _of_losses(session: Session, before: Files) -> Iterator[str]:
    report = run.check(session, only=[rule.name for rule in session.plugins.rules if rule.loss])
    losses = [loss for loss in report.new if loss.level != "note"]
    overwritten = {path for loss in losses for path in loss.data.get("lost", ()) if path in session.tree}
    taken = {"deleted": list(report.deleted), "overwrote": sorted(overwritten.intersection(before))}
    paths = [shown(session, path) for group in taken.values() for path in group]
    for verb, group in taken.items():
        if group:
            first, *others = (shown(session, path) for path in group)
            names = first_few(
                [first, *(path.removeprefix(f"{os.path.dirname(first)}/") for path in others)], _MOST_NAMED
            )
            yield f"memlint: that command {verb} {plural(len(group), 'memory', 'memories')}: {names}."
    if paths:
        # For a folder, `restore` brings back what the loss rules name.
        is_named = {path for loss in losses for path in loss.data.get("lost", ())}.issuperset(report.deleted)
        folder = os.path.commonpath([os.path.abspath(path) for path in paths])
        targets = [shown(session, folder)] if is_named and len(paths) > _MOST_NAMED else paths
        yield f"If that was not intended, `memlint restore {' '.join(map(shell_word, targets))}` undoes it."


def _of_findings(session: Session, found: Sequence[Result]) -> Iterator[str]:
    if found:
        yield f"memlint: that change brought {plural(len(found), 'new finding')}."
        findings = Remedies(session).applied_to(sorted(found, key=lambda f: (f.level != "error", f.path, f.line or 0)))
        yield from listed([f"{shown(session, f.place)}: {f.rule}: {f.message}" for f in findings])
