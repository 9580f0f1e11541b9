"""How the hook words what it tells. An agent wants facts here, not orders."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from memlint.engine.session import Session

_MOST_FINDINGS = 8


def listed(items: Sequence[str]) -> Iterator[str]:
    yield from (f"- {item}" for item in items[:_MOST_FINDINGS])
    if len(items) > _MOST_FINDINGS:
        yield f"- and {len(items) - _MOST_FINDINGS:,} more, which `memlint check` lists"


def shown(session: Session, path: str) -> str:
    """As the agent would type it."""
    file = session.target.root / path
    return str(file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file)
