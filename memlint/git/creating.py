"""Making a repository with back-dated commits."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from memlint.git.runner import Git


class Draft(NamedTuple):
    """A commit to be made."""

    time: datetime
    subject: str
    files: Mapping[str, str | None]
    """None deletes."""


def create_repository(root: Path, drafts: Iterable[Draft]) -> None:
    """Through `fast-import`, which needs no identity and runs none of the user's hooks."""
    git = Git(root)
    git.run("init", "--quiet", "--initial-branch=main")
    git.run("fast-import", "--quiet", stdin=b"".join(map(_commands, drafts)))
    git.run("read-tree", "-u", "--reset", "HEAD")


def _commands(draft: Draft) -> bytes:
    header = f"commit refs/heads/main\ncommitter memlint <> {int(draft.time.timestamp())} +0000\n"
    changes = (
        f"D {path}\n".encode() if text is None else f"M 100644 inline {path}\n".encode() + _data(text)
        for path, text in draft.files.items()
    )
    return header.encode() + _data(draft.subject) + b"".join(changes)


def _data(text: str) -> bytes:
    return b"data %d\n%s\n" % (len(text.encode()), text.encode())
