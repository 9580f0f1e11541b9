"""The losses that a check would report, with what it takes to undo them."""

from __future__ import annotations

from collections.abc import Iterator

from memlint.checks.loss.losses import Losses, has_samples, losses
from memlint.checks.loss.snapshot_steps import snapshot_steps
from memlint.checks.loss.verdict import Loss
from memlint.commands.shared import terminal
from memlint.commands.shared.projects import separate_projects
from memlint.commands.shared.restore_plan import RestorePlan
from memlint.engine.remedies import Remedies
from memlint.engine.run import active_settings, under_base_config
from memlint.engine.session import Session
from memlint.errors import MemlintError
from memlint.model import Skip, is_markdown


def loss_evidence(session: Session) -> Losses:
    try:
        return session.value(losses)
    except Skip as skip:
        raise MemlintError(Remedies(session).pasteable(str(skip))) from None


def open_losses(session: Session) -> list[Loss]:
    found = []
    for side in filter(None, (session, under_base_config(session))):
        evidence = loss_evidence(side)
        for setting in active_settings(side):
            found += evidence.of_rule(setting.rule.name, setting.options)
    return [loss for loss in found if session.is_selected(loss.path) or any(map(session.is_selected, loss.lost))]


def places_with_a_loss(whole: Session) -> Iterator[Session]:
    """Each project that has one, and then the whole folder if it has one of its own or no project does.

    Where there are projects, each place is named on the terminal as its turn comes.
    """
    losing = list(filter(_has_a_loss, separate_projects(whole)))
    for session in [*losing, whole] if not losing or _has_a_loss(whole) else losing:
        if losing:
            terminal.say(f"{session.target.root}:")
        yield session


def _has_a_loss(session: Session) -> bool:
    return has_samples(session) and bool(RestorePlan(session).blobs or open_losses(session))


def deleted_files(session: Session) -> dict[str, str]:
    """The last version of each Markdown file that git or a snapshot has held, and that the tree lacks."""
    evidence, snapshots = loss_evidence(session), snapshot_steps(session)
    versions = dict(snapshots.last_versions) if snapshots else {}
    versions |= {path: blob for step in evidence.steps for path, (blob, _) in step.edits.items() if blob}
    versions |= session.at_base.tree.ids if session.at_base else {}
    return {path: blob for path, blob in versions.items() if is_markdown(path) and path not in evidence.files}


def is_kept(session: Session, path: str) -> bool:
    """Whether the file is there, and git or the snapshots watch it."""
    snapshots = snapshot_steps(session)
    return path in session.tree or (snapshots is not None and path in snapshots.files)
