"""The notes on memories, kept under the git folder. Working one out can take a search of the code and its history."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from typing import NamedTuple
from zlib import crc32

from memlint.commands.hook.sealed_file import SealedFile
from memlint.engine.session import Session
from memlint.git.trees import ObjectTree, folder_tree
from memlint.records.snapshots import stamp


class Note(NamedTuple):
    event: str | None
    """`changed` or `verified`, whichever came last. None for a file whose age is not told."""
    time: float | None
    """None if it is unknown."""
    findings: list[str]


class NoteCache:
    """It holds the notes for one state of the memories and the code, so it never outgrows the stores."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._file = self._file_for(session.tree)
        self.notes = self._read()

    @property
    def is_kept(self) -> bool:
        """With no code to search, a note is quick to work out."""
        return self._file is not None

    def keep(self, notes: Mapping[str, Note]) -> None:
        """Unless a file was edited while they were worked out."""
        target = self._session.target
        if not (self._file and notes):
            return
        now = self._file_for(target.repository.working_tree() if target.repository else folder_tree(target.root))
        if now and now.key == self._file.key:
            self._file.write(json.dumps({**self._read(), **notes}).encode())

    def _read(self) -> dict[str, Note]:
        content = self._file.read() if self._file else None
        return {path: Note(*fields) for path, fields in json.loads(content or "{}").items()}

    def _file_for(self, tree: ObjectTree) -> SealedFile | None:
        target = self._session.target
        repository = target.repository or target.code
        if repository is None or repository.is_bare:
            return None
        return SealedFile(repository, f"notes-{crc32(bytes(target.root)):08x}", self._grounds(tree))

    def _grounds(self, tree: ObjectTree) -> Iterator[str]:
        session, target = self._session, self._session.target
        yield str(session.now.date())
        yield from (f"{module.__name__} {stamp(module.__file__ or '')}" for module in session.plugins.modules)
        for repository in filter(None, (target.repository, target.code)):
            yield f"{repository.head} {len(repository.edges)} {stamp(str(repository.common_dir / 'info/exclude'))}"
        for files in (tree, target.code.working_tree()) if target.code else (tree,):
            yield "\0".join(files.ids)
            yield "".join([blob or files.blob(path) for path, blob in files.ids.items()])
        if target.repository is None:  # ages are file times
            yield from (stamp(str(target.root / path)) for path in tree.ids)
