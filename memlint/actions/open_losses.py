"""The losses that a check would report, with what it takes to undo them."""

from __future__ import annotations

from memlint.engine.run import active_settings, under_base_config
from memlint.engine.session import Session
from memlint.errors import MemlintError
from memlint.evidence.loss.guard import Losses
from memlint.evidence.loss.verdict import Loss
from memlint.model import Skip


def loss_evidence(session: Session) -> Losses:
    try:
        losses: Losses = session.fixtures.of()["losses"]
    except Skip as skip:
        raise MemlintError(str(skip)) from None
    return losses


def open_losses(session: Session) -> list[Loss]:
    found = []
    for side in filter(None, (session, under_base_config(session))):
        losses = loss_evidence(side)
        for setting in active_settings(side):
            if setting.rule.name == "wipe":
                found += losses.wipes(**setting.options)
            elif setting.rule.name == "overwrite":
                found += losses.overwrites(**setting.options)
    return [loss for loss in found if session.is_selected(loss.path) or any(map(session.is_selected, loss.lost))]
