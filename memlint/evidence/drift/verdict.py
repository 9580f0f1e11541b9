"""A citation whose target is gone, as the rules report it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class DeadCitation:
    cited: str
    line: int
