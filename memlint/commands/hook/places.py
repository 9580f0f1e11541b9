"""The places in which an agent has memories at hand: the engine's view of each, and its snapshots."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable, Iterator, Sequence
from contextlib import chdir, contextmanager, suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from memlint.commands.hook import sieve
from memlint.commands.hook.call import Call, complain
from memlint.commands.hook.sessions import members
from memlint.dates import from_epoch
from memlint.engine.plugins import load_plugins
from memlint.engine.session import Session, open_session
from memlint.engine.snapshots import take_snapshot
from memlint.engine.target import Request
from memlint.errors import MemlintError
from memlint.git.repository import Repository
from memlint.records.snapshot_repository import SnapshotRepository
from memlint.records.snapshots import is_held, snapshots_for
from memlint.records.spool import Spool, has_root_mark

_STORE_NAMES = ("memory", "memories")


class MemoryPlaces:
    def __init__(self, call: Call, repository: Repository | None) -> None:
        """`repository` is the project's."""
        self.call, self._project, self._repository = call, call.project, repository
        self._sessions: dict[Path, Session] = {}

    def folders(self) -> list[Path]:
        """The project, and its agents' own folders for it, which need not exist yet."""
        root, agents = Path(self._project.root), load_plugins().agents
        shared = Path(self._project.folder).parent
        main = shared.parent if self._project.is_in_git and shared.name == ".git" else root
        own = [folder.resolve() for agent in agents if (folder := agent.memory_folder(main))]
        if self._project.is_a_project:
            return [root, *(folder for folder in own if not folder.is_relative_to(main))]
        usual = (found for agent in agents for pattern in agent.store_folders for found in root.glob(f"{pattern}/"))
        return list(dict.fromkeys([*own, *(folder.resolve() for folder in usual)]))

    def session(self, folder: Path) -> Session:
        """The disk as it is. It has no history, which most calls can do without."""
        if folder not in self._sessions:
            self._sessions[folder] = self._open(folder)
        return self._sessions[folder]

    def sessions(self) -> list[Session]:
        """One for each of the folders that is there."""
        return [self.session(folder) for folder in self.folders() if folder.is_dir()]

    def holding(self, files: Iterable[Path]) -> Iterator[tuple[Session, list[str]]]:
        """Each session that would hold some of the files if they are memories, with their paths in it."""
        paths: dict[Session, list[str]] = {}
        for file in files:
            if session := self._session_for(file):
                paths.setdefault(session, []).append(file.relative_to(session.target.root).as_posix())
        return iter(paths.items())

    def changed_files(self) -> list[Path]:
        """Those that differ from the last snapshot."""
        if sieve.is_unseen(self.call):
            self._guard(self.folders())
        changed = (Path(place.root, path) for place in sieve.guarded(self.call) for path in place.changed() or ())
        return list(dict.fromkeys(changed))

    def snapshot(self, session: Session) -> None:
        self._leave_lists(session)
        self._take(session)

    @contextmanager
    def taking_snapshots(self, sessions: Sequence[Session]) -> Iterator[None]:
        """While the caller works, since they are mostly a wait for git. Any other that is due comes after."""
        from concurrent.futures import ThreadPoolExecutor

        for session in sessions:
            _ = session.found_stores  # before two threads can ask for them
            self._leave_lists(session)
        try:
            with ThreadPoolExecutor(1) as thread:
                taken = thread.map(self._take, sessions)
                yield
            list(taken)
        finally:
            self.snapshot_changed()

    def snapshot_all(self) -> None:
        self._guard(self.folders())
        for session in self.sessions():
            self.snapshot(session)

    def snapshot_changed(self) -> None:
        if sieve.is_unseen(self.call):
            self.snapshot_all()
        for place in sieve.guarded(self.call):
            if place.changed() and Path(place.root).is_dir():
                self.snapshot(self.session(Path(place.root)))
            elif place.changed():
                SnapshotRepository(place).take((), (), int(self.call.now), None)

    def _take(self, session: Session) -> None:
        """A snapshot that fails must not cost the agent its answer."""
        try:
            if take_snapshot(session).files:
                self._guard([session.target.root])
        except MemlintError as error:
            complain(str(error))

    def _guard(self, folders: Iterable[Path]) -> None:
        """Have each later shell command look at these too."""
        known = [place.root for place in sieve.guarded(self.call)]
        roots = list(dict.fromkeys([*known, *(snapshots_for(str(folder)).root for folder in folders)]))
        if roots != known or sieve.is_unseen(self.call):
            with suppress(OSError):
                self._project.remember(sieve.places_topic(self.call), self.call.now, roots)

    def _leave_lists(self, session: Session) -> None:
        """For the sieve: the folders of memories and each instruction file, and what only looks like one of those."""
        spool = Spool(str(session.target.root))
        if spool.root != str(session.target.root) or not (spool.is_in_git or spool.root == self._project.root):
            return
        files = ((store, path) for store in session.found_stores for path in (*store.files, *store.guarded))
        places = {path if store.holds_instructions else posixpath.dirname(path) for store, path in files}
        others = set(filter(sieve.looks_like_instructions, session.tree.markdown())) - members(session)
        with suppress(OSError):
            spool.remember("lookalikes", self.call.now, sorted(others))
            spool.remember("memories", self.call.now, sorted(places))

    def _session_for(self, file: Path) -> Session | None:
        """Its repository; or, for a file that git does not keep, the nearest folder that looks like a store."""
        owner = Spool(str(file.parent))
        root = Path(owner.root)
        parents = [folder for folder in file.parents if not owner.is_in_git or root in folder.parents]
        marked = [folder for folder in parents if has_root_mark(str(folder))]
        store = next(iter(marked or filter(_looks_like_a_store, parents)), None)
        if owner.is_in_git:
            session, path = self.session(root), file.relative_to(root).as_posix()
            if not (store and path not in session.tree and session.target.repository):
                return session
            if not session.target.repository.ignored([path]):
                return session
        elif store is None:
            # Instruction files stand at the top of a project. A home folder would take minutes to search.
            store = Path(self._project.root) if file.is_relative_to(self._project.root) else file.parent
            if Path.home().resolve().is_relative_to(store) or not store.is_dir():
                return None
        return self.session(store or root)

    def _open(self, folder: Path) -> Session:
        owner, project = Spool(str(folder)), self._project
        request = Request(
            paths=[str(folder)],
            code=project.root if project.is_in_git and owner.folder != project.folder else None,
            now=from_epoch(self.call.now),
            current_call=self.call.id,
            without_history=True,
            may_be_missing=True,
            is_a_new_folder=not (folder.exists() or is_held(str(folder))),
            opened=self._repository,
        )
        is_a_store = owner.is_in_git or not folder.is_dir() or has_root_mark(str(folder)) or _looks_like_a_store(folder)
        with chdir(Path.cwd() if is_a_store else folder):
            # Naming a folder would make memories of all its Markdown.
            session = replace(open_session(request if is_a_store else replace(request, paths=())), request=request)
        if sieve.is_outdated(owner, self.call.now):
            self._leave_lists(session)
        return session


@cache
def _usual_places() -> list[str]:
    return [*_STORE_NAMES, *(pattern for agent in load_plugins().agents for pattern in agent.store_folders)]


def _looks_like_a_store(folder: Path) -> bool:
    is_a_subagents = folder.parent.name.startswith("agent-memory")
    if any(map(folder.match, _usual_places())) or is_a_subagents or (folder / "MEMORY.md").is_file():
        return True
    return not folder.exists() and snapshots_for(str(folder)).root == str(folder) and snapshots_for(str(folder)).exists
