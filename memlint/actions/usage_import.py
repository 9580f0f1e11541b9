"""Folding agents' logs into the ledger."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from memlint.actions.log_search import find_logs
from memlint.actions.workspace import Workspace
from memlint.engine.session import Session
from memlint.engine.usage_logs import project_logs, read_from_disk, spools
from memlint.errors import MemlintError
from memlint.evidence.folding import as_ledger, beyond, once_each
from memlint.evidence.log_paths import LogPaths
from memlint.records.ledger import FOLDER, Ledger, Recorded
from memlint.records.spool import Spool
from memlint.usage.log import UsageLog
from memlint.usage.reading import UnreadableLog
from memlint.usage.spooled import trim_spool


class Source(NamedTuple):
    file: Path
    is_named: bool
    """A log that the user named must be readable. One that was only found is left out with a warning."""


Progress = Callable[[Sequence[Source]], Iterable[Source]]


@dataclass(frozen=True)
class Import:
    session: Session
    logs: Sequence[UsageLog]
    spools: Sequence[Spool]
    new: Ledger
    known_recalls: int
    """Those in the logs that the ledger has already."""
    files: Sequence[tuple[str, bytes]]

    def write(self) -> None:
        workspace = Workspace(self.session)
        for path, data in self.files:
            workspace.write(path, data)
        for spool in self.spools:
            trim_spool(spool, self.session.target.root, self.session.now.date())


def plan_import(session: Session, named: Sequence[str], progress: Progress) -> Import:
    _require_a_ledger_that_git_keeps(session)
    paths: LogPaths = session.fixtures.of()["_log_paths"]
    recorded = Recorded(session.tree)
    sources = list(_named_sources(named)) if named else list(_found(find_logs(session)))
    spooled = list(spools(session))
    logs = [
        *(_read(session, source, paths) for source in progress(sources)),
        *(() if named else project_logs(session, with_ignored=True)),
        *(log for _, log in spooled),
    ]
    found = as_ledger(logs, paths, recorded, session.now.date())
    new = beyond(found, recorded, paths)
    known = len(once_each(found.entries, paths)) - len(new.entries)
    files = new.encode(session.now) if new.entries or new.cover else []
    return Import(session, logs, [spool for spool, _ in spooled], new, known, files)


def _require_a_ledger_that_git_keeps(session: Session) -> None:
    repository = session.target.repository
    if repository and repository.ignored([f"{FOLDER}/ledger.json"]):
        raise MemlintError(f"git ignores {FOLDER}/, so no check would read the ledger; take it out of .gitignore")


def _named_sources(names: Sequence[str]) -> Iterator[Source]:
    for path in map(Path, dict.fromkeys(names)):
        if not path.is_dir():
            yield Source(path, True)
        elif files := sorted(path.rglob("*.jsonl")):
            yield from _found(files)
        else:
            raise MemlintError(f"{path} is a folder with no .jsonl file in it; name the log itself")


def _found(files: Iterable[Path]) -> Iterator[Source]:
    # Claude Code leaves an empty file for each conversation in which nothing was said.
    return (Source(file, False) for file in files if file.is_file() and file.stat().st_size)


def _read(session: Session, source: Source, paths: LogPaths) -> UsageLog:
    try:
        log = read_from_disk(session, source.file, str(source.file))
    except UnreadableLog as error:
        if source.is_named:
            raise
        return error.as_warning()
    if log.agent_days is not None:
        log.events = [event for event in log.events if paths.file(event.path)]  # most are not, and there are many
    if log.facts:
        log.warnings.append("its facts are no files, so they stay out of the ledger; use `memlint check --usage`")
    return log
