"""After a write or a shell command: the memories that it took, and the findings that it brought."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from memlint.checks.freshness.ages import age
from memlint.checks.integrity.duplicates import enclosed, may_have_copies, twins
from memlint.checks.links.orphans import orphans
from memlint.checks.recall.recall import recall
from memlint.commands.hook.call import Call
from memlint.commands.hook.places import MemoryPlaces
from memlint.commands.hook.sessions import Files, audible_settings, compared, new_findings, on_disk, with_history
from memlint.commands.hook.wording import listed, shown
from memlint.engine import run
from memlint.engine.fixtures import is_builtin
from memlint.engine.narrowing import Narrowing
from memlint.engine.remedies import Remedies
from memlint.engine.report import Result
from memlint.engine.session import Session
from memlint.engine.settings import Setting
from memlint.git.switches import switched_files
from memlint.git.trees import DiskTree
from memlint.memory.memory import Memory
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
        citing = [path for path, old in before.items() if _adds_a_citation(old, now[path])]
        with_past = compared(with_history(disk), before, ignored).about(citing) if citing else None
        yield from _of_findings(session, _faults(session, before))
        if with_past:
            claims = [setting for setting in _settings(with_past) if setting.rule.tell_agent]
            yield from _of_findings(with_past, new_findings(with_past, claims))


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


def _faults(session: Session, before: Files) -> list[Result]:
    """What needs no history. The rules about a whole project are slow, and only instruction files bear on them."""
    instructs = any(session.store_of[path].holds_instructions for path in before if path in session.store_of)
    fixtures, untouched = session.plugins.fixtures, set(_untouched_evidence(session, before))
    settings = [
        setting
        for setting in _settings(session)
        if not setting.rule.tell_agent and (instructs or fixtures.scope(setting.rule.function) != "run")
        if not (is_builtin(setting.rule.function) and untouched & fixtures.all_needed_by(setting.rule.function))
    ]
    found = new_findings(session, settings, Narrowing(session, session.at_base or session, before.keys()))
    # An agent lists a new memory in the index with its next call.
    return [f for f in found if not (f.rule == "orphan" and f.path in before and before[f.path] is None)]


def _untouched_evidence(session: Session, before: Files) -> Iterator[object]:
    """The fixtures that go through a whole store, where the change can have put nothing new in them."""
    base = session.at_base or session
    memories = session.memories(before)
    if len(memories) < len(before) or len(before) > _MOST_NAMED:
        return
    if not any(may_have_copies(session, memory, base.document(memory.path).body) for memory in memories):
        yield from (twins, enclosed)
    # Lines that are added lead away from no memory, but a new index leaves out all that it does not list.
    if all(_keeps_every_line(base.document(m.path).text, m) for m in memories):
        yield orphans


def _keeps_every_line(earlier: str, memory: Memory) -> bool:
    return set(earlier.split("\n")) <= {"", *memory.lines} if earlier.strip() else not memory.is_index


def _adds_a_citation(old: bytes | None, new: bytes | None) -> bool:
    """Code or a path, on a new line. Plain prose is not worth a search of the history."""
    added = set((new or b"").splitlines()).difference((old or b"").splitlines())
    return any(b"`" in line or b"/" in line for line in added)


def _settings(session: Session) -> list[Setting]:
    """No write makes a memory older or less used, so the rules on age and use are left out."""
    needs, settings = session.plugins.fixtures.all_needed_by, audible_settings(session)
    return [s for s in settings if not s.rule.loss and needs(s.rule.function).isdisjoint((age, recall))]
