"""The words that a change took out of the code, and those that it put in."""

from memlint.checks.claims.changed_terms import changed_terms
from memlint.engine.session import Session


def names_changed(session: Session) -> tuple[set[bytes], set[bytes]]:
    changed = changed_terms(session)
    return changed.names_lost, changed.names_gained
