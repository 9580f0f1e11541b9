"""`memlint archive`: a memory leaves its store and its index, and is kept whole under `.memlint/archive/`."""

from __future__ import annotations

import sys
from collections.abc import Collection, Iterator, Sequence
from typing import Any

import click

from memlint.checks.freshness.marks import standing
from memlint.checks.links.targets import link_targets
from memlint.checks.recall.health import survey
from memlint.checks.recall.recall import NO_COVER
from memlint.commands.shared import options, terminal
from memlint.commands.shared.choosing import chosen_memories, has_filter, named, require_a_choice, say_dry_run
from memlint.commands.shared.index import Index, saved_text
from memlint.commands.shared.recording import record_decision
from memlint.commands.shared.workspace import Workspace
from memlint.engine.remedies import Remedies
from memlint.engine.session import Session
from memlint.errors import MemlintError
from memlint.memory.memory import Memory
from memlint.records.decisions import ARCHIVE, archived_copy
from memlint.text import plural


@click.command()
@options.paths
@click.option("--below", metavar="SCORE", type=click.FloatRange(0, 1), help="Take those whose salience is lower.")
@click.option("-y", "--yes", is_flag=True, help="With --below: do not ask first.")
@options.filters
@options.reason
@options.evidence
def archive(below: float | None, yes: bool, dry_run: bool, reason: str, **flags: Any) -> None:
    """Move memories out of their store and its index. `memlint restore PATH` brings one back."""
    if below is None:
        require_a_choice(flags, "--below SCORE, ")
    session, paths = chosen_memories(**flags)
    if below is not None:
        paths = _faded(session, paths, below)
    elif has_filter(flags):
        paths = _dispensable(session, paths)
    else:
        # An index among other memories is passed over, as are instructions that only a folder took in.
        instructions = {p for p in paths if session.store_of[p].holds_instructions and p in session.target.selected}
        paths = [path for path in paths if path in instructions or not _refusal(session, path)] or paths
    if not paths:
        terminal.say(f"nothing was archived: {'no memory matches' if below is None else f'none is below {below}'}")
        return
    links = list(links_to(session, paths))
    if dry_run:
        _contents(session, Workspace(session), paths)  # it refuses what the real run would
        say_dry_run("archive", paths)
    elif below is None or yes or _is_confirmed(paths):
        archive_memories(session, Workspace(session), paths, reason)
        terminal.say(f"archived {named(paths)}")
        way_back = Remedies(session).pasteable("`memlint restore PATH`", paths[0])
        terminal.say(f"the text is kept under {ARCHIVE}; {way_back} brings {'it' if len(paths) == 1 else 'one'} back")
    else:
        terminal.say("nothing was archived; --yes archives these")
        return
    if links:
        terminal.say(f"{plural(len(links), 'link')} from other memories {'would be ' * dry_run}left to edit:")
    for link in links:
        terminal.say(f"  {link}")


def links_to(session: Session, paths: Collection[str]) -> Iterator[str]:
    """From the memories that stay. A memory's own index is left out, since its entry goes with it."""
    going = set(paths)
    for memory in session.memories(path for path in session.store_of if path not in going):
        for link, _, found in link_targets(session, memory.store).of(memory):
            if found in going and session.store_of[found].index != memory.path:
                yield f"{memory.path}:{link.line} links to {found}"


def _dispensable(session: Session, paths: Sequence[str]) -> list[str]:
    """A sweep leaves what someone said to keep, and what an agent cannot do without."""

    def must_stay(memory: Memory) -> bool:
        marks, store = session.value(standing, memory), memory.store
        is_vital = memory.path in store.always_loaded or memory.path in store.guarded
        return marks.pinned or marks.durable or is_vital or bool(_refusal(session, memory.path))

    staying = [memory.path for memory in session.memories(paths) if must_stay(memory)]
    if staying:
        terminal.say(f"passed over what is pinned, durable, an index or instructions: {named(staying)}")
    return [path for path in paths if path not in staying]


def _faded(session: Session, paths: Collection[str], below: float) -> list[str]:
    scored = [(health.salience.value, health) for health in session.value(survey) if health.salience]
    if not scored:
        raise MemlintError(f"salience is unknown: {NO_COVER}")
    low = ((score, h.memory.path) for score, h in scored if score < below and not h.standing.exemption)
    faded = sorted((score, path) for score, path in low if path in paths)
    for score, path in faded:
        terminal.say(f"{score:.3f}  {path}")
    return [path for _, path in faded]


def _is_confirmed(paths: Sequence[str]) -> bool:
    try:
        return click.confirm(f"Archive {plural(len(paths), 'memory', 'memories')}?")
    except click.Abort:
        if sys.stdin.isatty():
            raise
        terminal.say()  # a script gave no answer, which is a no
        return False


def archive_memories(session: Session, workspace: Workspace, paths: Sequence[str], reason: str = "") -> None:
    with workspace.locked():
        _move(session, workspace, paths, reason)


def _move(session: Session, workspace: Workspace, paths: Sequence[str], reason: str) -> None:
    contents = _contents(session, workspace, paths)
    stores = {store for path in paths if (store := session.store_of[path]).index in session.store_of}
    indexes = {store: Index(session, workspace, store) for store in stores}
    entries = {
        path: lines
        for store, index in indexes.items()
        for path, lines in index.entries(saved_text(session, str(store.index))).items()
        if path in contents
    }
    record_decision(session, workspace, "archive", paths, reason, index_lines=entries)
    # Every copy is safe on disk before any original goes.
    for path, data in contents.items():
        workspace.write(archived_copy(path), data)
    for index in indexes.values():
        index.drop(contents)
    for path in paths:
        workspace.remove(path)


def _refusal(session: Session, path: str) -> str | None:
    store = session.store_of[path]
    if store.holds_instructions:
        return "holds instructions, which are never archived; edit or delete it"
    return "is the store's index, which its other memories need" if path == store.index else None


def _contents(session: Session, workspace: Workspace, paths: Sequence[str]) -> dict[str, bytes]:
    contents = {path: _content(session, workspace, path) for path in paths}
    repository = session.target.repository
    if repository and (ignored := repository.ignored(map(archived_copy, paths))):
        raise MemlintError(f"{min(ignored)} would be git-ignored, so git would not keep it; remove that ignore rule")
    return contents


def _content(session: Session, workspace: Workspace, path: str) -> bytes:
    copy, data = archived_copy(path), workspace.read(path)
    if refusal := _refusal(session, path):
        raise MemlintError(f"{path} {refusal}")
    if data is None or path in session.tree.links:
        raise MemlintError(f"{path} is a link or is not on disk; archive the file itself")
    if workspace.read(copy) not in (None, data):
        raise MemlintError(f"{copy} holds an earlier memory of that name; rename one of the two first")
    return data
