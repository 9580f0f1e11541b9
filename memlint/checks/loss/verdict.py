"""A loss, as the rules report it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from memlint.git.log import Commit

RECENT_DAYS = 30
LossKind = Literal["drop", "replaced", "moved", "guarded", "drafts", "bytes", "journal", "stub", "shrunk"]


@dataclass(frozen=True)
class Loss:
    path: str
    """The store; for an overwritten file, the file."""
    kind: LossKind
    is_error: bool
    previous: int
    current: int
    """Files for a wipe; lines or bytes for an overwrite."""
    percent: float
    lost: Sequence[str]
    blobs: Mapping[str, str] = field(repr=False)
    """Each lost file's content before the loss."""
    commit: Commit | None = None
    existing: bool = False
    is_old: bool = False
    is_on_disk: bool = False

    @property
    def commit_id(self) -> str | None:
        return self.commit.id if self.commit else None

    @property
    def when(self) -> str:
        return f"in {self.commit}" if self.commit else "in uncommitted changes"


@dataclass(frozen=True)
class Thresholds:
    threshold_percent: float = 50
    min_files: float = 3
    warn_percent: float = 20
    warn_files: float = 5

    def severity(self, dropped: int, previous: int) -> int:
        """2 for an error, 1 for a warning, 0 for nothing."""
        if 100 * dropped > self.threshold_percent * previous:
            return 2 if previous >= self.min_files else 1
        return int(100 * dropped > self.warn_percent * previous and dropped >= self.warn_files)
