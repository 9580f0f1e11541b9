"""Taking, reading, thinning and forgetting one root's snapshots. docs/snapshots.md has the format."""

from __future__ import annotations

import json
import os
import posixpath
import shutil
import stat
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

from memlint.errors import MemlintError
from memlint.files import remove_drafts, write_atomically
from memlint.git.blobs import MAX_FILE_BYTES, Blobs, too_large
from memlint.git.runner import GitError
from memlint.git.vault import Vault, VaultCommit
from memlint.patterns import regex
from memlint.records.snapshots import MARK, SEEN, Snapshots, stamp
from memlint.text import shell_word

VERSION = 1
KEPT_NEWEST, KEPT_DAYS, THINNED_EVERY = 100, 90, 50
_AGES, _DAY = "ages.json", 86_400
_SUBJECT = regex(r"\d+ files, (?P<bytes>\d+) bytes(?:, on (?P<head>[0-9a-f]+))?")


class Taken(NamedTuple):
    files: int = 0
    is_new: bool = False
    """False if the last snapshot was the same."""
    left_out: Mapping[str, str] = MappingProxyType({})
    """The cause, by path."""
    commit: str | None = None
    """The snapshot that holds the files as they are now."""


class _Reading:
    """The files as they are on disk."""

    def __init__(self) -> None:
        self.stamps: dict[str, str] = {}
        self.blobs: dict[str, str] = {}
        self.contents: dict[str, bytes] = {}
        """Of those that had to be read."""
        self.times: dict[str, int] = {}
        """By blob."""
        self.size = 0
        self.left_out: dict[str, str] = {}


class SnapshotRepository:
    def __init__(self, snapshots: Snapshots) -> None:
        self.snapshots, self.root, self.folder = snapshots, Path(snapshots.root), Path(snapshots.folder)

    @cached_property
    def vault(self) -> Vault:
        self._require_known_format()
        return Vault(self.folder)

    def ages(self) -> dict[str, int]:
        """For each blob, the earliest time that a file with that content had."""
        self._require_known_format()
        return {blob: time for blob, time in self._table(_AGES).items() if isinstance(time, int)}

    def take(self, paths: Iterable[str], folders: Iterable[str], time: int, head: str | None) -> Taken:
        """Record these files, and those of the last snapshot that are still there. `folders` are watched for more."""
        with self._turn():
            if not self.snapshots.exists:
                Vault(self.folder).clear_locks()
                Vault(self.folder).create()
                self._write(MARK, {"version": VERSION, "root": str(self.root)})
            paths, folders = set(paths), set(folders)
            try:
                return self._take(paths, folders, time, head)
            except GitError:  # a killed writer's git has left a lock, or has just finished its work
                self.vault.clear_locks()
                remove_drafts(self.folder)
                return self._take(paths, folders, time, head)

    def forget(self) -> None:
        with self._turn():
            # Half of a repository must never be found under its name.
            doomed = self.folder.with_suffix(".forgotten")
            shutil.rmtree(doomed, ignore_errors=True)
            shutil.rmtree(self.folder.rename(doomed))

    @contextmanager
    def explaining(self) -> Iterator[None]:
        try:
            yield
        except GitError as error:
            raise self._damaged(str(error)) from None

    @contextmanager
    def _turn(self) -> Iterator[None]:
        from filelock import FileLock  # slow to import, and a check writes nothing

        try:
            self.folder.parent.mkdir(0o700, parents=True, exist_ok=True)
            with FileLock(self.folder.with_suffix(".lock"), mode=0o600), self.explaining():
                self.folder.mkdir(0o700, exist_ok=True)
                yield
        except OSError as error:
            raise MemlintError(f"cannot write the snapshots in {self.folder}: {error.strerror}") from None

    def _take(self, paths: set[str], folders: set[str], time: int, head: str | None) -> Taken:
        entries, seen = self.vault.entries(), self._seen()
        last = self.vault.files(entries[0].id) if entries else {}
        paths = paths | last.keys()
        folders = {
            *seen.get("folders", ()),
            *(posixpath.join(f, "") for f in (*folders, *map(posixpath.dirname, paths))),
        }
        # Stamps come before contents, so that a write in between shows as a change next time.
        listings = {f: [stamp(os.path.join(self.root, f)), self.snapshots.listing(f)] for f in sorted(folders)}
        found = self._read(paths, last, seen.get("files", {}))
        changes: dict[str, bytes | None] = dict.fromkeys(last.keys() - found.blobs.keys())
        changes |= {path: data for path, data in found.contents.items() if found.blobs[path] != last.get(path)}
        # What is not committed is judged with the commit that it lies over, so a new one needs a new snapshot.
        is_new = bool(changes) or bool(entries and head_of(entries[0].subject) != head)
        if is_new:
            ages = self.ages()
            self._write(_AGES, ages | {blob: min(t, ages.get(blob, t)) for blob, t in found.times.items()})
            subject = f"{len(found.blobs)} files, {found.size} bytes{f', on {head}' if head else ''}"
            self.vault.add(entries[0] if entries else None, time, subject, changes)
        files = {path: [known, found.blobs.get(path)] for path, known in found.stamps.items()}
        if (since_thinning := seen.get("since_thinning", len(entries)) + is_new) >= THINNED_EVERY:
            self._thin()
            since_thinning = 0
        self._write(SEEN, {"files": files, "folders": listings, "since_thinning": since_thinning})
        entries = self.vault.entries() if is_new or not since_thinning else entries
        return Taken(len(found.blobs), is_new, found.left_out, entries[0].id if entries else None)

    def _read(self, paths: Iterable[str], last: Mapping[str, str], seen: Mapping[str, Any]) -> _Reading:
        found, hasher = _Reading(), Blobs(None)
        for path in sorted(paths):
            file = os.path.join(self.root, path)
            known = stamp(file)
            try:
                status = os.lstat(file)
                if not stat.S_ISREG(status.st_mode):
                    continue
                found.stamps[path] = known
                if status.st_size > MAX_FILE_BYTES:
                    raise too_large(status.st_size)
                if path in last and seen.get(path) == [known, last[path]]:
                    found.blobs[path] = last[path]
                else:
                    found.contents[path] = Path(file).read_bytes()
                    blob = found.blobs[path] = hasher.add(found.contents[path])
                    found.times[blob] = int(min(status.st_mtime, found.times.get(blob, status.st_mtime)))
                found.size += status.st_size
            except (FileNotFoundError, NotADirectoryError):
                pass
            except OSError as error:
                found.left_out[path] = f"cannot be opened ({error.strerror})" if error.strerror else str(error)
                found.blobs |= {path: last[path]} if path in last else {}
        return found

    def _thin(self) -> None:
        entries = self.vault.entries()
        if len(kept := worth_keeping(entries)) < len(entries):
            self.vault.keep_only(kept)
            held = {change.new for commit in self.vault.log().commits.values() for change in commit.changes}
            self._write(_AGES, {blob: time for blob, time in self.ages().items() if blob in held})
        self.vault.pack()

    def _require_known_format(self) -> None:
        version = self._table(MARK).get("version")
        if not isinstance(version, int):
            raise self._damaged(f"{MARK} gives no format version")
        if version > VERSION:
            raise MemlintError(
                f"the snapshots in {self.folder} have format version {version}, "
                f"and this memlint reads up to {VERSION}; upgrade memlint"
            )

    def _damaged(self, cause: str) -> MemlintError:
        remedy = f"`memlint snapshot --forget {shell_word(str(self.root))}` removes them"
        return MemlintError(f"the snapshots in {self.folder} cannot be used ({cause}); {remedy}")

    def _seen(self) -> dict[str, Any]:
        """It only saves work, so a part that is not as it was written is made again."""
        kinds = {"files": dict, "folders": dict, "since_thinning": int}
        return {key: value for key, value in self._table(SEEN).items() if type(value) is kinds.get(key)}

    def _table(self, name: str) -> dict[str, Any]:
        try:
            table = json.loads((self.folder / name).read_bytes())
        except (OSError, ValueError, RecursionError):
            return {}
        return table if isinstance(table, dict) else {}

    def _write(self, name: str, table: Mapping[str, Any]) -> None:
        write_atomically(self.folder / name, json.dumps(table).encode())
        (self.folder / name).chmod(0o600)


def worth_keeping(entries: Sequence[VaultCommit]) -> list[VaultCommit]:
    """The newest, and before those the fullest of each day, which is the one that a wipe has not touched."""
    fullest: dict[int, VaultCommit] = {}
    for entry in entries[KEPT_NEWEST:]:
        day = entry.time // _DAY
        fullest[day] = max(fullest.get(day, entry), entry, key=_size)
    daily = {fullest[day] for day in sorted(fullest)[-KEPT_DAYS:]}
    return [*entries[:KEPT_NEWEST], *(entry for entry in entries[KEPT_NEWEST:] if entry in daily)]


def _size(entry: VaultCommit) -> int:
    return int(match["bytes"]) if (match := _SUBJECT.fullmatch(entry.subject)) else 0


def head_of(subject: str) -> str | None:
    """The commit that was checked out when a snapshot was taken."""
    return match["head"] if (match := _SUBJECT.fullmatch(subject)) else None
