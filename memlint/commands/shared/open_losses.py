"""The losses that a check would report, with what it takes to undo them."""

from __future__ import annotations

from memlint.checks.loss.losses import Losses, losses
from memlint.checks.loss.verdict import Loss
from memlint.engine.run import active_settings, under_base_config
from memlint.engine.session import Session
from memlint.errors import MemlintError
from memlint.model import Skip, is_markdown


def loss_evidence(session: Session) -> Losses:
    try:
        return session.value(losses)
    except Skip as skip:
        raise MemlintError(str(skip)) from None


def open_losses(session: Session) -> list[Loss]:
    found = []
    for side in filter(None, (session, under_base_config(session))):
        evidence = loss_evidence(side)
        for setting in active_settings(side):
            found += evidence.of_rule(setting.rule.name, setting.options)
    return [loss for loss in found if session.is_selected(loss.path) or any(map(session.is_selected, loss.lost))]


def deleted_files(session: Session) -> dict[str, str]:
    """The last version of each Markdown file that git has held and the tree lacks."""
    versions = {path: blob for step in loss_evidence(session).steps for path, (blob, _) in step.edits.items() if blob}
    versions |= session.at_base.tree.ids if session.at_base else {}
    return {path: blob for path, blob in versions.items() if is_markdown(path) and path not in session.tree}
