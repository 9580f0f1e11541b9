"""Writing a decision under `.memlint/`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from datetime import date, timedelta

from memlint.commands.shared.workspace import Workspace
from memlint.engine.session import Session
from memlint.errors import MemlintError
from memlint.records.decisions import Decision, DecisionKind, IndexLine


def record_decision(
    session: Session,
    workspace: Workspace,
    kind: DecisionKind,
    paths: Iterable[str],
    reason: str = "",
    until: date | None = None,
    index_lines: Mapping[str, Sequence[IndexLine]] | None = None,
    findings: Sequence[str] = (),
) -> str:
    """Write one decision, and return its file."""
    digests = {path: session.document(path).digest if path in session.store_of else "" for path in paths}
    time = session.now
    # Under a fixed clock, a pin and the unpin after it must still be told apart.
    for earlier in session.decisions:
        if time <= earlier.time < session.now + timedelta(seconds=1):
            time = earlier.time + timedelta(microseconds=1)
    file, data = Decision(kind, time, digests, reason, until, index_lines or {}, findings).encode()
    repository = session.target.repository
    if repository and repository.ignored([file]):
        raise MemlintError(".memlint/ is git-ignored, so no check would see this decision; remove that ignore rule")
    workspace.write(file, data)
    return file
