"""How much each agent loads at every start, now and at a few past commits."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from memlint.checks.loading.startup import loaded_at_start
from memlint.engine.fixtures import fixture
from memlint.engine.session import Session
from memlint.git.log import Commit

# Each costs a git process, and a search for stores.
_MOST_SAMPLES = 10
RECENT_DAYS = 30


@dataclass(frozen=True)
class StartLoad:
    """What one agent loads at every start, in characters."""

    agent: str
    files: Mapping[str, int]
    past: Sequence[tuple[Commit, int]]
    """The total after some of the commits that changed those files, oldest first."""
    recent_growth: int | None
    """Over the last 30 days; None if the history does not show it."""

    @property
    def characters(self) -> int:
        return sum(self.files.values())


@fixture(reach=lambda session: ["."])
def start_loads(_session: Session) -> Sequence[StartLoad]:
    """The largest first."""
    present = loaded_at_start(_session, _session.tree)
    paths = {name for files in present.values() for path in files for name in _session.history.names(path)}
    edits = _commits_that_change(paths, _session)
    then = _last_before(_session.now - timedelta(RECENT_DAYS), _session.log.first_parents)
    sampled = sorted({*_spread(edits), *filter(None, [then])}, key=lambda commit: -commit.order)
    repository = _session.target.repository
    past = {c: loaded_at_start(_session, repository.commit_tree(c.id)) for c in sampled} if repository else {}
    found = []
    for agent, files in present.items():
        totals = {commit: sum(loads[agent].values()) for commit, loads in past.items() if agent in loads}
        is_known = then or (edits and not _session.log.is_shallow)
        growth = sum(files.values()) - (totals.get(then, 0) if then else 0) if is_known else None
        found.append(StartLoad(agent, files, list(totals.items()), growth))
    return sorted(found, key=lambda load: (-load.characters, load.agent))


def _commits_that_change(paths: Collection[str], session: Session) -> list[Commit]:
    """On the main line, oldest first."""
    commits = {change.commit for path in paths for change in session.log.changes.get(path, ())}
    return sorted(commits & session.log.mainline, key=lambda commit: -commit.order)


def _last_before(time: datetime, newest_first: Sequence[Commit]) -> Commit | None:
    return next((commit for commit in newest_first if commit.time <= time), None)


def _spread(commits: Sequence[Commit]) -> Sequence[Commit]:
    """The first, the last, and some at even steps between."""
    if len(commits) <= _MOST_SAMPLES:
        return commits
    return [commits[n * (len(commits) - 1) // (_MOST_SAMPLES - 1)] for n in range(_MOST_SAMPLES)]
