"""The usage logs that a check reads. Only a check of an agent's own folder looks for any in the home folder."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import product
from pathlib import Path

from memlint.checks.recall.log_files import UnreadableLog, log_in_memory, log_on_disk, read_log, read_spool
from memlint.checks.recall.log_paths import log_paths_of
from memlint.engine.agent import Agent, Project
from memlint.engine.session import Session, per_session
from memlint.engine.usage import LogFile, UsageLog
from memlint.git.repository import Repository
from memlint.git.runner import GitError
from memlint.git.trees import DiskTree
from memlint.records.spool import Spool


@per_session
def logs_to_check(session: Session) -> list[UsageLog]:
    named = [read_from_disk(session, Path(name), name) for name in dict.fromkeys(session.request.usage)]
    # A change is judged on what everyone can see, so that the hook and CI agree.
    is_local = session.at_base is None and isinstance(session.tree, DiskTree)
    spooled = [log for _, log in spools(session)] if is_local else []
    is_agents_own = session.request.agent_folder or session.request.reads_agent_logs
    transcripts = list(_transcripts(session)) if is_local and is_agents_own else []
    for log in spooled:
        log.events = [event for event in log.events if event.id != session.request.current_call]
    return [*project_logs(session), *named, *transcripts, *spooled]


def read_from_disk(session: Session, path: Path, name: str) -> UsageLog:
    return read_log(log_on_disk(path, name, session.target.root, session.tree), session.plugins.usage_readers)


def logs_on_this_machine(session: Session, agents: Iterable[Agent]) -> list[Path]:
    """Some of these may not exist."""
    target = session.target
    repositories = filter(None, (target.repository, target.code))
    checkouts = [target.root, *(checkout for repository in repositories for checkout in _checkouts(repository))]
    is_started_here = session.request.agent_folder or target.root.is_relative_to(Path.cwd())
    if target.repository is None and is_started_here and not session.request.reads_agent_logs:
        checkouts.append(Path.cwd())
    memories = target.root.joinpath(*target.selected[:1]) if session.request.reads_agent_logs else target.root
    project = Project(memories, [memories, *checkouts[1:]], session.stores)
    return [log for agent in agents for log in agent.logs_on_machine(project)]


def _checkouts(repository: Repository) -> Iterator[Path]:
    yield from (repository.root, repository.main_root)
    for pointer in repository.common_dir.glob("worktrees/*/gitdir"):
        with suppress(OSError):
            yield (pointer.parent / os.fsdecode(pointer.read_bytes()).strip()).resolve().parent


def _transcripts(session: Session) -> Iterator[UsageLog]:
    """Those of the agents that keep memories outside a project, and so have no ledger that anyone commits."""
    agents = [agent for agent in session.plugins.agents if agent.memory_folder(session.target.root)]
    paths = log_paths_of(session)
    for file in logs_on_this_machine(session, agents):
        try:
            if file.is_file() and file.stat().st_size:
                log = read_from_disk(session, file, str(file))
                log.events = [event for event in log.events if paths.file(event.path)]
                yield log
        except UnreadableLog as error:
            yield error.as_warning()


def project_logs(session: Session, *, with_ignored: bool = False) -> Iterator[UsageLog]:
    """Those that the config names, and those that an agent keeps beside a store."""
    configured = dict.fromkeys(posixpath.normpath(name.replace("\\", "/")) for name in session.config.usage)
    for name in configured:
        if _is_another_machines(session, name):
            yield UsageLog(name=name, warnings=["is not on this machine; `memlint usage import` carries a log to CI"])
        else:
            yield _read(session, name)
    for name in _beside_stores(session, with_ignored):
        try:
            yield from [] if name in configured else [_read(session, name)]
        except UnreadableLog as error:
            yield error.as_warning()


def spools(session: Session) -> Iterator[tuple[Spool, UsageLog]]:
    """The hook's spools that speak for these memories, each with what it holds."""
    target = session.target
    projects = [
        target.root,
        *([target.code.root] if target.code else [Path.cwd()] if session.request.agent_folder else []),
    ]
    # Outside git nothing marks a project's root, so the agent may have started in any folder above.
    above = () if target.repository else target.root.parents
    for spool, is_own in _distinct([*((folder, True) for folder in projects), *((folder, False) for folder in above)]):
        if spool.files():
            log = read_spool(spool, target.root)
            if is_own or log.events:
                yield spool, log


def _distinct(folders: Iterable[tuple[Path, bool]]) -> Iterable[tuple[Spool, bool]]:
    found: dict[str, tuple[Spool, bool]] = {}
    for folder, is_own in folders:
        spool = Spool(str(folder))
        found.setdefault(spool.folder, (spool, is_own))
    return found.values()


def _read(session: Session, name: str) -> UsageLog:
    if name not in session.tree:
        return read_from_disk(session, session.target.root / os.path.expanduser(name), name)
    return read_log(_file_in_tree(session, name), session.plugins.usage_readers)


def _file_in_tree(session: Session, name: str) -> LogFile:
    root, tree, repository = session.target.root, session.tree, session.target.repository
    try:
        path = tree.follow(name)
    except OSError as error:
        raise UnreadableLog(name, f"it {error}") from None
    if repository is None or (isinstance(tree, DiskTree) and path not in tree.not_on_disk):
        return log_on_disk(root / path, name, root, tree)
    try:
        return log_in_memory(repository.whole_blob(tree.blob(path)), name, root, tree)
    except GitError:
        raise UnreadableLog(name, "this partial clone lacks its content") from None


def _is_another_machines(session: Session, name: str) -> bool:
    """Whether a log is absent only because git does not carry it. Any other absent log is a mistake."""
    root, repository = session.target.root, session.target.repository
    if name in session.tree or os.path.exists(root / os.path.expanduser(name)):
        return False
    return name.startswith(("~", "../")) or os.path.isabs(name) or bool(repository and repository.ignored([name]))


def _beside_stores(session: Session, with_ignored: bool) -> Iterator[str]:
    root = session.target.root
    for store, agent in product(session.found_stores, session.plugins.agents):
        for paths in agent.logs_in_tree(store):
            found = [path for path in paths if path in session.tree or (with_ignored and (root / path).is_file())]
            yield from found
            if found:
                break
