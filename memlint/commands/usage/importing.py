"""What an import reads, and what it would add to the ledger."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from memlint.checks.recall.entries import as_ledger, beyond, once_each
from memlint.checks.recall.log_files import UnreadableLog, trim_spool
from memlint.checks.recall.log_paths import LogPaths, log_paths_of
from memlint.checks.recall.logs import logs_on_this_machine, project_logs, read_from_disk, spools
from memlint.commands.shared.workspace import Workspace
from memlint.engine.session import Session
from memlint.engine.usage import UsageLog
from memlint.errors import MemlintError
from memlint.records.ledger import FOLDER, Ledger, Recorded
from memlint.records.spool import Spool


class LogSource(NamedTuple):
    file: Path
    is_named: bool
    """A log that the user named must be readable. One that was only found is left out with a warning."""


ProgressBar = Callable[[Sequence[LogSource]], Iterable[LogSource]]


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


def plan_import(session: Session, named: Sequence[str], progress: ProgressBar) -> Import:
    _require_a_ledger_that_git_keeps(session)
    paths = log_paths_of(session)
    recorded = Recorded(session.tree)
    sources = (
        list(_named_sources(named)) if named else list(_found(logs_on_this_machine(session, session.plugins.agents)))
    )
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


def _named_sources(names: Sequence[str]) -> Iterator[LogSource]:
    for path in map(Path, dict.fromkeys(names)):
        if not path.is_dir():
            yield LogSource(path, True)
        elif files := sorted(path.rglob("*.jsonl")):
            yield from _found(files)
        else:
            raise MemlintError(f"{path} is a folder with no .jsonl file in it; name the log itself")


def _found(files: Iterable[Path]) -> Iterator[LogSource]:
    # Claude Code leaves an empty file for each conversation in which nothing was said.
    return (LogSource(file, False) for file in files if file.is_file() and file.stat().st_size)


def _read(session: Session, source: LogSource, paths: LogPaths) -> UsageLog:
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
