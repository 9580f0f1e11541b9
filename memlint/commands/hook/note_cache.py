"""The notes on memories that were read today. Working one out can take a search of the code and its history."""

from __future__ import annotations

import hashlib
from contextlib import suppress

from memlint import __version__
from memlint.engine.session import Session
from memlint.git.trees import DiskTree
from memlint.records.spool import Spool

_MOST_NOTES = 200


def key_of(session: Session, path: str) -> str | None:
    """The object ids of all that a note rests on. None where it rests on more than one repository."""
    repository, tree = session.target.repository, session.tree
    if repository is None or session.target.code or not isinstance(tree, DiskTree):
        return None
    digest = hashlib.sha256("\0".join(tree.ids).encode("utf-8", "surrogateescape"))
    digest.update("".join(blob or tree.blob(file) for file, blob in tree.ids.items()).encode())
    rules = [rule.name for rule in session.plugins.rules]
    digest.update(
        ascii((__version__, rules, repository.head, len(repository.edges), session.now.date(), path)).encode()
    )
    return digest.hexdigest()


def cached(session: Session, key: str) -> list[str] | None:
    entry = next((entry for entry in _entries(session) if entry.startswith(key)), None)
    return None if entry is None else entry.split("\0")[1:]


def keep(session: Session, key: str, lines: list[str]) -> None:
    entries = ["\0".join([key, *lines]), *_entries(session)][:_MOST_NOTES]
    with suppress(OSError):
        Spool(str(session.target.root)).remember("notes", session.now.timestamp(), entries)


def _entries(session: Session) -> list[str]:
    return Spool(str(session.target.root)).remembered("notes")[1]
