"""What became of each citation."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from memlint.model import Fix


@dataclass(frozen=True)
class DeadCitation:
    """A file, folder or symbol that a memory names, and that git shows to be gone."""

    cited: str
    """As written."""
    line: int
    target: str
    """The path from the root, or the symbol's own name."""
    fate: str
    """What happened to it and when, in words."""
    commit: str | None
    """The commit that removed it; None while that change is uncommitted."""
    renamed_to: str | None = None
    doubt: str | None = None
    """Why the memory may be right all the same."""
    fix: Fix | None = None


class Verdict(NamedTuple):
    """On any citation, dead or not."""

    cited: str
    line: int
    reason: str
    dead: DeadCitation | None = None
    blind_spot: str | None = None
    """What kept it from being judged."""
