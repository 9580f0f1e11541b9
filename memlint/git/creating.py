"""Making back-dated commits, through `git fast-import`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from memlint.git.runner import Git, as_bytes


class Draft(NamedTuple):
    """A commit to be made."""

    time: datetime
    subject: str
    files: Mapping[str, str | None]
    """None deletes."""


def create_repository(root: Path, drafts: Iterable[Draft]) -> None:
    """This needs no identity, and runs none of the user's hooks."""
    git = Git(root)
    git.run("init", "--quiet", "--initial-branch=main")
    git.run("fast-import", "--quiet", stdin=b"".join(map(_commands, drafts)))
    git.run("read-tree", "-u", "--reset", "HEAD")


def _commands(draft: Draft) -> bytes:
    files = {path: None if text is None else text.encode() for path, text in draft.files.items()}
    header = commit_header("refs/heads/main", int(draft.time.timestamp()), draft.subject)
    return b"".join([header, *file_commands(files)])


def commit_header(ref: str, time: int, subject: str) -> bytes:
    # git would write a time before 1970, and then be unable to read it.
    return f"commit {ref}\ncommitter memlint <> {max(time, 0)} +0000\n".encode() + _data(subject.encode())


def file_commands(files: Mapping[str, bytes | None]) -> Iterator[bytes]:
    """None deletes. That comes first, as a file may take a folder's place."""
    yield from (b"D %s\n" % _quoted(path) for path, data in files.items() if data is None)
    for path, data in files.items():
        if data is not None:
            yield b"M 100644 inline %s\n" % _quoted(path) + _data(data)


def _data(data: bytes) -> bytes:
    return b"data %d\n%s\n" % (len(data), data)


def _quoted(path: str) -> bytes:
    return b'"%s"' % as_bytes(path).replace(b"\\", b"\\\\").replace(b'"', b'\\"').replace(b"\n", b"\\n")
