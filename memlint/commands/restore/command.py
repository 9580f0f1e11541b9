"""`memlint restore`: bringing back lost or archived memories, without overwriting newer text."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from itertools import groupby
from typing import Any

import click

from memlint.checks.loss.overwrites import is_stub_line
from memlint.commands.restore.relisting import list_again
from memlint.commands.shared import options, terminal
from memlint.commands.shared.open_losses import deleted_files, open_losses
from memlint.commands.shared.workspace import Workspace
from memlint.engine.session import Session, open_session
from memlint.engine.target import Request
from memlint.errors import ExitCode, MemlintError
from memlint.memory import front_matter
from memlint.model import is_under
from memlint.records.decisions import archived_copy, archived_paths
from memlint.text import decode, encode_like, first_few, plural, readable, unix_lines


@click.command()
@options.paths
@options.change
@options.claude
@options.settings
def restore(**flags: Any) -> int:
    """Bring back lost or archived memories. Newer text is kept.

    With no PATH, this undoes the present loss. A PATH may be any memory that was archived or deleted.
    """
    request = Request(**flags)
    with terminal.working("Finding what was lost"):
        done = _restore(request)
    if not done.restored:
        terminal.say("there is no loss to undo; name an archived or deleted memory to bring that back")
        return ExitCode.PASSED
    if done.ignored:
        terminal.say(
            f"on disk, but git-ignored: {first_few(done.ignored)}; remove the ignore rule, then `git add` them"
        )
    if restored := [path for path in done.restored if path not in done.ignored]:
        count = plural(len(restored), "memory", "memories")
        terminal.say(f"restored {'and staged ' * request.staged}{count}: {first_few(restored)}")
    for path in done.merged:
        terminal.say(f"kept the newer text of {path}, below the restored text")
    for index in done.indexes:
        terminal.say(f"updated {index}")
    return ExitCode.FAILED if done.ignored else ExitCode.PASSED


@dataclass
class Restoration:
    restored: list[str] = field(default_factory=list)
    merged: list[str] = field(default_factory=list)
    """Those of them that held newer text, which now follows the old."""
    ignored: list[str] = field(default_factory=list)
    """Those that are on disk, but that git will not keep."""
    indexes: list[str] = field(default_factory=list)


def _restore(request: Request) -> Restoration:
    done = Restoration()
    session = open_session(replace(request, may_be_missing=True))
    if request.paths:
        _bring_back(session, _named(session, request.paths), done)
    else:
        is_recent = any(not (loss.existing or loss.is_old) for loss in open_losses(session))
        # Bringing files back can lay bare an earlier loss that their absence hid.
        while pending := {p: v for p, v in _lost(session, is_recent).items() if p not in done.restored}:
            _bring_back(session, pending, done)
            session = open_session(request)
    if done.restored:
        session = open_session(replace(request, may_be_missing=True))
        done.ignored = [path for path in done.restored if path not in session.tree]
        done.indexes = list(list_again(session, done.restored))
    return done


def _lost(session: Session, only_recent: bool = False) -> dict[str, str]:
    """Each lost file's blob from before the loss."""
    losses = [loss for loss in open_losses(session) if not (only_recent and (loss.existing or loss.is_old))]
    return {path: blob for loss in losses for path, blob in loss.blobs.items()}


def _named(session: Session, names: Sequence[str]) -> dict[str, str]:
    """What the user's PATHs stand for. An archived copy is the best source, then an open loss, then history."""
    tree, patterns = session.tree, session.target.selected or ["."]
    archived = {path: tree.blob(archived_copy(path)) for path in archived_paths(tree.paths)}
    sources = [_lost(session) | archived, deleted_files(session)] if session.target.repository else [archived]
    found: dict[str, str] = {}
    for name, pattern in zip(names, patterns, strict=False):
        matches = ({p: b for p, b in s.items() if is_under(p, pattern) or fnmatchcase(p, pattern)} for s in sources)
        if not (match := next(filter(None, matches), None)):
            raise MemlintError(f"{name} is neither lost nor archived, so there is nothing to restore")
        found |= match
    return found


def _bring_back(session: Session, blobs: Mapping[str, str], done: Restoration) -> None:
    workspace, tree = Workspace(session), session.tree
    for path, blob in sorted(blobs.items()):
        copy = archived_copy(path)
        try:
            old = (workspace.read(copy) if copy in tree else None) or tree.blobs.read(blob)
        except OSError as error:
            raise MemlintError(f"cannot restore {path}: its last version {error}") from None
        on_disk = workspace.read(path)
        if copy in tree and on_disk not in (None, old):
            raise MemlintError(f"{path} now holds another memory; rename that one, and restore again")
        staged = tree.read(path) if workspace.is_staging and path in tree else None
        # A file that git merely stopped tracking is as its owner wants it.
        is_untracked = on_disk is not None and path not in tree and bool(on_disk.strip())
        data = on_disk if is_untracked and on_disk else _merged(path, old, on_disk)
        workspace.write(path, data, staged=_merged(path, old, staged))
        done.restored.append(path)
        done.merged += [path] if data not in (old, on_disk) else []
        if copy in tree:
            workspace.remove(copy)


def _merged(path: str, old: bytes, new: bytes | None) -> bytes:
    """The old text, then each newer line that it lacks. Newer front matter wins; "rest unchanged" lines go."""
    if new is None or new == old or not new.strip():
        return old
    try:
        saved = decode(old)
        before, after = unix_lines(saved), unix_lines(decode(new))
    except ValueError as error:
        raise MemlintError(f"cannot restore {path} beside what is there now: one version {error}") from None
    old_end, new_end = (front_matter.parse(readable(text)).end for text in (before, after))
    known = {line.strip() for line in before.split("\n")} - {"", "```"}
    newer = [line for line in after[new_end:].split("\n") if line.strip() not in known and not is_stub_line(line)]
    addition = "\n".join(line for line, run in groupby(newer) for line in (run if line else [line])).strip("\n")
    header = after[:new_end] or before[:old_end]
    if not addition.replace("```", "").strip() and header == before[:old_end]:
        return old
    text = f"{header}{before[old_end:].rstrip()}\n\n{addition}".rstrip("\n") + "\n"
    text = text.replace("\n", "\r\n") if "\r\n" in saved else text
    try:
        return encode_like(old, text)
    except UnicodeEncodeError:
        return text.encode(errors="surrogateescape")
