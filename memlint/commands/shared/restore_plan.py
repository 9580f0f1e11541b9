"""What a restore has yet to do. It is saved, since half a restore can end the alarm that showed what to restore."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress

from memlint.commands.shared.workspace import private_folder
from memlint.engine.session import Session
from memlint.errors import MemlintError
from memlint.files import write_atomically


class RestorePlan:
    def __init__(self, session: Session) -> None:
        self._file, self._head = private_folder(session) / "restore.json", session.target.head
        self.blobs: dict[str, str] = {}
        """The version to bring back, by path."""
        with suppress(OSError, ValueError, LookupError, TypeError):
            saved = json.loads(self._file.read_bytes())
            # One that was begun on another branch is not about these files.
            if saved["head"] is None or saved["head"] in session.log.commits:
                self.blobs = dict(saved["blobs"])

    def add(self, blobs: Mapping[str, str]) -> None:
        self.blobs |= blobs
        self._save()

    def finish(self, paths: Iterable[str]) -> None:
        for path in paths:
            self.blobs.pop(path, None)
        self._save()

    def _save(self) -> None:
        # A sandbox may keep `.git` read-only, and the memories matter more than the plan.
        with suppress(OSError, MemlintError):
            if self.blobs:
                write_atomically(self._file, json.dumps({"head": self._head, "blobs": self.blobs}).encode())
            else:
                self._file.unlink(missing_ok=True)
