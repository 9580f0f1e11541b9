"""`memlint restore`: bringing back lost or archived memories, without overwriting newer text."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Any

import click

from memlint.checks.loss.losses import has_samples
from memlint.commands.restore.relisting import list_again
from memlint.commands.restore.writing import FROM_ARCHIVE, Restoration, bring_back
from memlint.commands.shared import options, terminal
from memlint.commands.shared.open_losses import deleted_files, is_kept, open_losses, places_with_a_loss
from memlint.commands.shared.restore_plan import RestorePlan
from memlint.commands.shared.workspace import Workspace
from memlint.engine.remedies import Remedies
from memlint.engine.session import Session, open_session
from memlint.engine.target import Request
from memlint.errors import ExitCode, MemlintError
from memlint.model import is_under
from memlint.records.decisions import archived_copy, archived_paths
from memlint.text import first_few, plural


@click.command()
@options.paths
@options.change
@options.place
@options.settings
def restore(**flags: Any) -> int:
    """Bring back lost or archived memories. Newer text is kept.

    With no PATH, this undoes the present loss. A PATH may be any memory that was archived or deleted.
    """
    whole = open_session(Request(**flags, may_be_missing=True))
    return max(restore_losses(session, terminal.say) for session in places_with_a_loss(whole))


def restore_losses(session: Session, say: Callable[[str], None]) -> int:
    request, done = session.request, Restoration()
    with terminal.working("Finding what was lost"), Workspace(session).locked():
        plan = RestorePlan(session)
        session = _restore(session, plan, done)
        indexes = _tidy(session, done)
        plan.finish(done.restored)
    if not (done.restored or done.failures):
        say("there is no loss to undo; name an archived or deleted memory to bring that back")
        return ExitCode.PASSED
    ignored = [path for path in done.restored if not is_kept(session, path)]
    for line in _account(done, ignored, request.staged):
        say(line)
    for index in indexes:
        say(f"updated {index}")
    for path, cause in done.failures.items():
        terminal.say(f"memlint: cannot restore {path}: {cause}", err=True)
    if done.failures:
        accept = Remedies(session).pasteable('`memlint accept --reason "why"`')
        terminal.say(f"memlint: mend that, and run the same command again to finish; {accept} gives up", err=True)
        return ExitCode.USAGE
    return ExitCode.FAILED if ignored else ExitCode.PASSED


def _account(done: Restoration, ignored: Sequence[str], is_staged: bool) -> Iterator[str]:
    if ignored:
        yield f"on disk, but git-ignored: {first_few(ignored)}; remove the ignore rule, then `git add` them"
    if restored := sorted(set(done.restored).difference(ignored)):
        count = plural(len(restored), "memory", "memories")
        yield f"restored {'and staged ' * is_staged}{count}: {first_few(restored)}"
    yield from (f"kept the newer text of {path}, below the restored text" for path in dict.fromkeys(done.merged))
    yield from (f"what stood at {path} could not be merged; it is now {name}" for path, name in done.set_aside.items())


def _restore(session: Session, plan: RestorePlan, done: Restoration) -> Session:
    """Returns a session on the result."""
    # A folder outside git always has to be named, so naming it does not ask for every memory that it ever held.
    patterns = [name for name in session.target.selected if name != "." or not has_samples(session)]
    unfinished = _matching(plan.blobs, patterns or ["."])
    has_history = has_samples(session) or not patterns
    # Someone who undoes today's loss does not want a store back that went last year.
    only_recent = has_history and bool(unfinished or _lost(session, only_recent=True))

    tried: set[tuple[str, str]] = set()

    def lost(session: Session) -> dict[str, str]:
        return _matching(_lost(session, only_recent, tried), patterns or ["."]) if has_history else {}

    pending = lost(session) | unfinished
    pending |= _named(session, patterns, pending) if patterns else {}
    # Bringing files back can lay bare an earlier loss that their absence hid.
    while pending:
        plan.add(pending)
        bring_back(session, pending, done)
        tried.update(pending.items())
        session = open_session(session.request)
        pending = {path: blob for path, blob in lost(session).items() if path not in done.failures}
    return session


def _tidy(session: Session, done: Restoration) -> list[str]:
    """List what came back, and then drop its archived copies. Returns the indexes that changed."""
    indexes = list(list_again(session, done))
    workspace = Workspace(session)
    for copy in map(archived_copy, done.restored):
        if copy in session.tree:
            workspace.remove(copy)
    return indexes


def _lost(session: Session, only_recent: bool, tried: Collection[tuple[str, str]] = ()) -> dict[str, str]:
    """Each lost file's blob from before the loss. One that was lost twice has another for the next round."""
    losses = [loss for loss in open_losses(session) if not (only_recent and (loss.existing or loss.is_old))]
    return {path: blob for loss in losses for path, blob in loss.blobs.items() if (path, blob) not in tried}


def _named(session: Session, patterns: Sequence[str], lost: Mapping[str, str]) -> dict[str, str]:
    """What the user's PATHs add to the loss in them: an archived copy, or else the last version in history.

    A pasted remedy repeats the PATHs of the check. So when there is a loss, a PATH that still exists is no error.
    """
    tree = session.tree
    found: dict[str, str] = {}
    archived = dict.fromkeys(archived_paths(tree.paths), FROM_ARCHIVE)
    deleted = deleted_files(session) if has_samples(session) else {}
    for pattern in patterns:
        if _matching(lost, [pattern]) or (lost and any(is_under(path, pattern) for path in tree.paths)):
            continue
        if not (match := _matching(archived, [pattern]) or _matching(deleted, [pattern])):
            raise MemlintError(f"{pattern} is neither lost nor archived, so there is nothing to restore")
        found |= match
    return found


def _matching(blobs: Mapping[str, str], patterns: Sequence[str]) -> dict[str, str]:
    return {p: b for p, b in blobs.items() if any(is_under(p, name) or fnmatchcase(p, name) for name in patterns)}
