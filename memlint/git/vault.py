"""A bare repository of memlint's own, with one line of commits. Its writers take turns."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from memlint.git import trees
from memlint.git.blobs import Blobs
from memlint.git.creating import commit_header, file_commands
from memlint.git.log import LOG_COMMAND, CommitLog, parse_log
from memlint.git.runner import Git, as_text

_BRANCH, _DRAFT = "refs/heads/main", "refs/draft"
# The git of a writer that was killed may still be at work, so what nothing leads to is not dropped at once.
_GRACE = "10.minutes.ago"


class VaultCommit(NamedTuple):
    id: str
    tree: str
    time: int
    subject: str


class Vault:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        # None of the user's hooks, filters or templates apply here.
        settings = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_DEFAULT_REF_FORMAT": "files"}
        self._git = Git(folder, {"GIT_DIR": str(folder), **settings})

    def create(self) -> None:
        flags = ("--bare", "--template=", "--shared=0600", "--object-format=sha1", "--initial-branch=main")
        self._git.run("init", "--quiet", *flags)

    def clear_locks(self) -> None:
        """Those that a killed git left."""
        for pattern in ("*.lock", "refs/**/*.lock"):
            for file in self._folder.glob(pattern):
                file.unlink(missing_ok=True)

    @cached_property
    def blobs(self) -> Blobs:
        return Blobs(self._git)

    def entries(self) -> list[VaultCommit]:
        """Newest first."""
        lines = as_text(self._git.run("log", "--format=%H %T %at %s", "--branches", "--")).splitlines()
        fields = (line.split(" ", 3) for line in lines)
        return [VaultCommit(commit, tree, int(time), subject) for commit, tree, time, subject in fields]

    def log(self, prefix: str = "") -> CommitLog:
        """With a prefix, only the changes in that folder, named from it."""
        within = [f"--relative={prefix}"] if prefix else []
        return parse_log(self._git.run(*LOG_COMMAND, *within, "--branches", "--"), ())

    def files(self, commit: str) -> dict[str, str]:
        return trees.commit_tree(self._git.run(*trees.LIST_COMMIT, commit), self.blobs, commit).ids

    def add(self, parent: VaultCommit | None, time: int, subject: str, files: Mapping[str, bytes | None]) -> None:
        """None deletes. git refuses it if `parent` is no longer the newest."""
        start = f"from {parent.id}\n".encode() if parent else b""
        self._import([commit_header(_BRANCH, time, subject), start, *file_commands(files)])

    def keep_only(self, entries: Sequence[VaultCommit]) -> None:
        """Newest first, beginning with the newest that there is."""
        commits = (
            commit_header(_DRAFT, e.time, e.subject) + f'M 040000 {e.tree} ""\n'.encode() for e in reversed(entries)
        )
        self._import([f"reset {_DRAFT}\n".encode(), *commits], "--force")
        self._git.run("update-ref", _BRANCH, _DRAFT, entries[0].id)
        self._git.run("update-ref", "-d", _DRAFT)

    def pack(self) -> None:
        self._git.run("repack", "-q", "-n", "-A", "-d", "--no-write-bitmap-index", f"--unpack-unreachable={_GRACE}")
        self._git.run("prune", f"--expire={_GRACE}")

    def _import(self, commands: Iterable[bytes], *flags: str) -> None:
        """Without its last word, a stream that a kill cut short changes nothing."""
        self._git.run("fast-import", "--quiet", "--done", *flags, stdin=b"".join([*commands, b"done\n"]))
