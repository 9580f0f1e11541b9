"""One rule's findings, where several kinds of claim feed it."""

from __future__ import annotations

from collections.abc import Sequence
from operator import attrgetter
from typing import Any

from memlint.checks.claims.claim import ClaimKind, DeadCitation
from memlint.engine.session import Session
from memlint.memory.memory import Memory
from memlint.model import Skip


def dead_of_any(kinds: Sequence[type[ClaimKind[Any]]], memory: Memory, session: Session) -> Sequence[DeadCitation]:
    """The fixture takes the `reach` of the kind that comes last in precedence, which covers those before it."""
    dead: list[DeadCitation] = []
    skips: list[Skip] = []
    for kind in kinds:
        try:
            dead += kind.dead(memory, session)
        except Skip as skip:
            skips.append(skip)
    if skips and not dead:
        raise skips[0]
    return sorted(dead, key=attrgetter("line")) if dead else ()
