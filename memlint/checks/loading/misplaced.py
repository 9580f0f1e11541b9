"""Files that never reach their agent, and those that were never meant for git."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache

from memlint.checks.claims.sources import is_source
from memlint.checks.loading.startup import instructions_of
from memlint.config import glob_matcher
from memlint.engine.agent import Unread
from memlint.engine.fixtures import fixture
from memlint.engine.instructions import home_of, real_path
from memlint.engine.session import Session
from memlint.model import Skip
from memlint.patterns import regex
from memlint.text import first_few

_BRACES = regex(r"\{([^{}]*+)\}")
_PLAIN_PART = regex(r"[\w.-]++(?>(?:/[\w.-]++)*)")
_MOST_ALTERNATIVES, _MOST_PARTS = 1000, 4
_MOST_STARS = 8  # matching takes time that grows as a power of their number


class _Paths:
    """Matching a glob is slow, and only a path that holds all of its plain parts can match."""

    def __init__(self, paths: Callable[[], Collection[str]]) -> None:
        self.all, self._holding = paths, cache(self._holders)

    def candidates(self, globs: Iterable[str]) -> Iterator[str]:
        for glob in globs:
            yield from self._holding(*_PLAIN_PART.findall(glob.partition("[")[0])[:_MOST_PARTS])

    def _holders(self, *parts: str) -> Collection[str]:
        return [path for path in self._holding(*parts[:-1]) if parts[-1] in path] if parts else self.all()


def _reach(session: Session) -> list[str]:
    """An edit to source code, or to a readable memory that no instruction file imports, unloads nothing."""
    base, change = session.at_base, session.change
    if base is None or change is None or change.moved_names:
        return ["."]
    loaded = {file.path for files in instructions_of(session).by_agent(session.tree).values() for file in files}

    def is_harmless(path: str) -> bool:
        if (store := session.store_of.get(path)) is None:
            return is_source(path) and "/." not in f"/{path}"
        document = session.document(path)
        return path in base.store_of and not (store.holds_instructions or document.problem or document.stray_bytes)

    return [] if all(path not in loaded and is_harmless(path) for path in change.edits) else ["."]


@fixture(reach=_reach)
def unread_files(_session: Session) -> Sequence[Unread]:
    held = _Paths(lambda: _session.log.changes)

    def was_held(globs: Sequence[str]) -> bool:
        return any(glob_matcher(tuple(globs))(path) for path in held.candidates(globs))

    found = list(_matching_nothing(_session, held))
    for agent in _session.plugins.agents:
        stores = [store for store in _session.stores if store.layout == agent.layout]
        found += agent.unread(_session.tree, stores, was_held)
    return [unread for unread in found if _is_checked(_session, unread.path)]


@fixture(reach=lambda session: ["."])
def local_files(_session: Session) -> Mapping[str, str]:
    """Each file or folder in git that an agent means for one machine, and that agent."""
    found = {path: agent.name for agent in _session.plugins.agents for path in agent.local_files(_session.tree)}
    if found and _session.target.repository is None:
        raise Skip("git does not track these memories, so none is shared")
    return {path: agent for path, agent in found.items() if _is_checked(_session, path)}


def _is_checked(session: Session, path: str) -> bool:
    """Such a path may be no memory, but the user's choice of what to check holds for it too."""
    in_a_store = path in session.store_of or any(f"{s.path}/".startswith(f"{path}/") for s in session.stores)
    is_excluded = glob_matcher(session.config.exclude)(path if path in session.tree else f"{path}/")
    return (in_a_store or session.config.stores is None) and not is_excluded and session.is_selected(path)


def _matching_nothing(session: Session, held: _Paths) -> Iterator[Unread]:
    tree, present = session.tree, _Paths(lambda: session.tree.paths)
    judged = set()
    for agent, files in instructions_of(session).by_agent(tree).items():
        for file in files:
            if not file.globs or (path := real_path(tree, file.path)) in judged:
                continue
            judged.add(path)
            home = home_of(file.path)
            if _match_any(file.globs, home, present) or _may_match_unseen(session, file.globs):
                continue
            did_match = _match_any(file.globs, home, held)
            yield Unread(
                path,
                f"its globs {'no longer match any' if did_match else 'match no'} file ({first_few(list(file.globs))}), "
                f"so {agent.name} never attaches this rule",
                "correct its globs, or delete the rule",
                file.globs_line,
                is_doubtful=not did_match,
            )


def _may_match_unseen(session: Session, globs: Sequence[str]) -> bool:
    """The agent also sees what git ignores, and what is in a submodule or behind a link."""
    samples = [re.sub(r"[*?]+", "x", glob.removeprefix("./").removeprefix("**/")).strip("/") for glob in globs]
    hidden = tuple(f"{folder}/" for folder in (*session.tree.submodules, *session.tree.links))
    if any(sample.startswith(hidden) for sample in samples):
        return True
    repository = session.target.repository
    return repository is None or bool(repository.ignored([s for s in samples if s and ".." not in s]))


def _match_any(globs: Sequence[str], home: str, paths: _Paths) -> bool:
    """Agents' dialects differ, so a path matches if it would in any. A glob beyond this one matches all."""
    patterns = [glob.removeprefix("./") for glob in globs if not glob.startswith("!")]
    while len(patterns) < _MOST_ALTERNATIVES and any(map(_BRACES.search, patterns)):
        patterns = [alternative for pattern in patterns for alternative in _without_first_braces(pattern)]
    if not patterns or any(re.search(r"[{}\\]|[!@+*?]\(", p) or p.count("*") > _MOST_STARS for p in patterns):
        return bool(paths.all())
    patterns += [re.sub(r"[\[\]]", r"\\\g<0>", pattern) for pattern in patterns]  # as in app/[id]/page.tsx
    try:
        matches = glob_matcher(tuple(patterns))
    except (ValueError, re.error):
        return bool(paths.all())
    return any(matches(path) or matches(path.removeprefix(f"{home}/")) for path in paths.candidates(patterns))


def _without_first_braces(pattern: str) -> list[str]:
    if not (braces := _BRACES.search(pattern)):
        return [pattern]
    return [pattern[: braces.start()] + part.strip() + pattern[braces.end() :] for part in braces[1].split(",")]
