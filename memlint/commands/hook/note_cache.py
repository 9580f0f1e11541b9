"""The notes on memories, kept under the git folder. Working one out can take a search of the code and its history."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from memlint import __version__
from memlint.engine.session import Session
from memlint.errors import MemlintError
from memlint.files import write_atomically
from memlint.git.runner import as_bytes
from memlint.git.trees import ObjectTree, folder_tree
from memlint.records.snapshots import stamp


class Note(NamedTuple):
    event: str | None
    """`changed` or `verified`, whichever came last. None for a file whose age is not told."""
    time: float | None
    """None if it is unknown."""
    findings: list[str]


class NoteCache:
    """It holds the notes for one state of the memories and the code, so it never outgrows the stores.

    The file opens with a hash of that state and of the rest of the file. One that is out of date, damaged or
    another version's does not match, and counts as empty.
    """

    def __init__(self, session: Session) -> None:
        self._session, target = session, session.target
        self.notes: dict[str, Note] = {}
        repository = target.repository or target.code
        name = f"notes-{hashlib.sha256(bytes(target.root)).hexdigest()[:8]}.cache"
        # With no code to search, a note is quick to work out.
        self._file = repository.git_dir / "memlint" / name if repository and not repository.is_bare else None
        if self._file:
            self._state = self._state_of(session.tree)
            self.notes = self._read(self._file)

    @property
    def is_kept(self) -> bool:
        return self._file is not None

    def keep(self, notes: Mapping[str, Note]) -> None:
        """Unless a file was edited while they were worked out. Of two hooks that keep notes at once, the last wins."""
        target = self._session.target
        if not (self._file and notes):
            return
        tree = target.repository.working_tree() if target.repository else folder_tree(target.root)
        if self._state_of(tree) == self._state:
            self.notes = {**self._read(self._file), **notes}
            content = json.dumps(self.notes).encode()
            with suppress(MemlintError):
                write_atomically(self._file, b"%b\n%b" % (self._seal(content), content))

    def _read(self, file: Path) -> dict[str, Note]:
        try:
            seal, _, content = file.read_bytes().partition(b"\n")
        except OSError:
            return {}
        kept = json.loads(content) if seal == self._seal(content) else {}
        return {path: Note(*fields) for path, fields in kept.items()}

    def _seal(self, content: bytes) -> bytes:
        return hashlib.sha256(self._state + content).hexdigest().encode()

    def _state_of(self, tree: ObjectTree) -> bytes:
        return hashlib.sha256(as_bytes("\0".join(self._grounds(tree)))).digest()

    def _grounds(self, tree: ObjectTree) -> Iterator[str]:
        """All that a note rests on."""
        session, target = self._session, self._session.target
        yield f"{__version__} {session.now.date()}"
        yield from (f"{module.__name__} {stamp(module.__file__ or '')}" for module in session.plugins.modules)
        for repository in filter(None, (target.repository, target.code)):
            yield f"{repository.head} {len(repository.edges)} {stamp(str(repository.common_dir / 'info/exclude'))}"
        for files in (tree, target.code.working_tree()) if target.code else (tree,):
            yield "\0".join(files.ids)
            yield "".join([blob or files.blob(path) for path, blob in files.ids.items()])
        if target.repository is None:  # ages are file times
            yield from (stamp(str(target.root / path)) for path in tree.ids)
