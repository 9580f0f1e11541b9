"""What a command asks the engine for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, kw_only=True)
class Request:
    """The flags of `memlint check` that decide what is found."""

    paths: Sequence[str] = ()
    staged: bool = False
    rev: str | None = None
    base: str | None = None
    base_exact: str | None = None
    claude: bool = False
    code: str | None = None
    usage: Sequence[str] = ()
    now: datetime | None = None
    strict: bool = False
    keyword: str | None = None
    overrides: Sequence[str] = ()
    plugins: Sequence[str] = ()
    may_be_missing: bool = False
    """Whether a path may name what neither the disk nor git holds, such as an archived memory."""
    may_fork: bool = False
    """Whether a large check may use a second process. Not where memlint is a guest in another program."""
    may_narrow: bool = False
    """Whether a staged check of a large repository may leave out what the change cannot affect."""
