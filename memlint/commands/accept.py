"""`memlint accept`: recording that a loss is intended."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any

import click

from memlint.checks.loss.snapshot_steps import snapshot_steps
from memlint.commands.shared import options, terminal
from memlint.commands.shared.index import Index
from memlint.commands.shared.open_losses import open_losses, places_with_a_loss
from memlint.commands.shared.recording import record_decision
from memlint.commands.shared.restore_plan import RestorePlan
from memlint.commands.shared.workspace import Workspace
from memlint.engine import run
from memlint.engine.fixtures import is_builtin
from memlint.engine.session import Session, open_session
from memlint.engine.snapshots import take_snapshot
from memlint.engine.target import Request
from memlint.errors import MemlintError
from memlint.text import first_few, plural


@dataclass
class _Acceptance:
    paths: set[str] = field(default_factory=set)
    records: list[str] = field(default_factory=list)
    indexes: set[str] = field(default_factory=set)


@click.command()
@options.paths
@click.option("--reason", metavar="TEXT", required=True, help="Why the loss is intended. Reviewers will see it.")
@options.change
@options.place
@options.settings
def accept(reason: str, **flags: Any) -> None:
    """Record that the present loss is intended."""
    if not reason.strip():
        raise MemlintError("--reason is empty; say why the loss is intended")
    for session in places_with_a_loss(open_session(Request(**flags))):
        _accept_in(session, reason.strip())


def _accept_in(session: Session, reason: str) -> None:
    request, done = session.request, _Acceptance()
    with terminal.working("Finding the loss"):
        session = _accept_losses(session, reason, done)
        _accept_findings_of_plugins(session, reason, done)
        # The decision excuses what went before it, so its place among the snapshots must be known.
        if done.paths and snapshot_steps(session):
            take_snapshot(session)
        plan = RestorePlan(session)
        plan.finish(given_up := sorted(filter(session.is_selected, plan.blobs)))
    if given_up:
        terminal.say(f"`memlint restore` will no longer try to bring back {first_few(given_up)}")
    elif not done.paths:
        terminal.say("there is no loss to accept; give the same --staged or --base as the check that failed")
    if not done.paths:
        return
    terminal.say(
        f"accepted the loss of {plural(len(done.paths), 'memory', 'memories')}: {first_few(sorted(done.paths))}"
    )
    for index in sorted(done.indexes):
        terminal.say(f"took their entries out of {index}")
    for file in done.records:
        then = "; commit it with the change" if session.target.repository else f" in {session.target.root}"
        terminal.say(f"staged {file}" if request.staged else f"wrote {file}{then}")


def _accept_losses(session: Session, reason: str, done: _Acceptance) -> Session:
    """Returns a session on the result."""
    only_new = None
    # Accepting one loss can uncover an earlier one, so this repeats until none is left.
    while True:
        losses = open_losses(session)
        if only_new is None:
            only_new = not all(loss.existing for loss in losses)
        lost = {path for loss in losses if not (only_new and loss.existing) for path in loss.lost}
        lost = set(filter(session.is_selected, lost)) - done.paths
        if not lost:
            return session
        workspace = Workspace(session)
        done.records.append(record_decision(session, workspace, "accept", lost, reason))
        done.paths |= lost
        done.indexes.update(_drop_entries(session, workspace, {path for path in lost if path not in session.tree}))
        session = open_session(session.request)


def _accept_findings_of_plugins(session: Session, reason: str, done: _Acceptance) -> None:
    rules = [rule.name for rule in session.plugins.rules if rule.loss and not is_builtin(rule.function)]
    findings = [finding for finding in run.check(session, only=rules).new if finding.level != "note"] if rules else []
    if findings:
        paths, fingerprints = {f.path for f in findings}, sorted({f.fingerprint for f in findings})
        done.records.append(
            record_decision(session, Workspace(session), "accept", paths, reason, findings=fingerprints)
        )
        done.paths |= paths


def _drop_entries(session: Session, workspace: Workspace, gone: Collection[str]) -> Iterator[str]:
    for store in session.stores:
        if store.index in session.store_of and Index(session, workspace, store).drop(gone):
            yield str(store.index)
