"""An agent's own folder, such as `~/.claude`, in which each project has memories of its own."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from memlint.engine import run
from memlint.engine.plugins import load_plugins
from memlint.engine.report import Report, Skipped
from memlint.engine.session import Session, open_session
from memlint.engine.target import Request
from memlint.git.repository import find_repository
from memlint.model import Fix, is_under


def agent_projects(folder: Path, request: Request | None = None) -> list[Request]:
    """A request for each project's memories, with its code and its logs. Empty for any other folder."""
    request = request or Request()
    found = (item for agent in load_plugins(request.plugins).agents for item in agent.projects_in(folder).items())
    return [
        replace(request, paths=[str(memories)], code=request.code or _repository_at(project), reads_agent_logs=True)
        for memories, project in found
    ]


def _repository_at(project: Path | None) -> str | None:
    return str(project) if project and project.is_dir() and find_repository(project) else None


def projects_named(request: Request) -> list[Request]:
    """Those in the folder that a command was pointed at."""
    if request.agent_folder or len(request.paths) > 1:
        return []
    return agent_projects(Path(*request.paths).resolve(), request)


def separate_projects(whole: Session) -> list[Session]:
    """Those whose losses and records are their own: all of them, unless one repository tracks the whole folder."""
    sessions = map(open_session, projects_named(whole.request))
    return [session for session in sessions if session.target.root != whole.target.root]


def check_by_project(session: Session, only: Collection[str] | None = None) -> Report:
    """A plain check, in which what is said of each project's memories comes from a check of that project."""
    whole = run.check(session, only)
    requests = [] if whole.is_about_a_change else projects_named(session.request)
    folders = [Path(request.paths[0]).resolve() for request in requests]
    places = {
        f.relative_to(whole.root).as_posix(): r
        for f, r in zip(folders, requests, strict=True)
        if f.is_relative_to(whole.root)
    }
    if not places:
        return whole
    rules = {rule for _, rule in run.collect(session)} if session.request.keyword and only is None else only
    parts = [_from_root(run.check(open_session(request), rules), whole) for request in places.values()]
    rest = _without(whole, places)
    return _joined(whole, [rest, *parts] if rest.stores else parts)


def _without(report: Report, folders: Collection[str]) -> Report:
    def is_kept(path: str) -> bool:
        return not any(is_under(path, folder) for folder in folders)

    return replace(
        report,
        stores=[store for store in report.stores if is_kept(store.path)],
        findings=[finding for finding in report.findings if is_kept(finding.path)],
        skipped=[skip._replace(paths=list(filter(is_kept, skip.paths))) for skip in report.skipped],
        checked={rule: list(filter(is_kept, paths)) for rule, paths in report.checked.items()},
    )


def _from_root(part: Report, whole: Report) -> Report:
    prefix, typed_root = part.root.relative_to(whole.root).as_posix(), whole.typed_root

    def moved(path: str) -> str:
        return posixpath.normpath(posixpath.join(prefix, path))

    def all_moved(paths: Iterable[str]) -> list[str]:
        return list(map(moved, paths))

    def moved_fix(fix: Fix | None) -> Fix | None:
        return replace(fix, path=moved(fix.path)) if fix and fix.path else fix

    def for_all_projects(text: str) -> str:
        """Advice that named each project would be given once for each."""
        text = re.sub(r"`memlint snapshot.*?`", lambda _: whole.pasteable("`memlint snapshot`"), text)
        return re.sub(r"`memlint usage import.*?`", "`memlint usage import --claude` in the project", text)

    return replace(
        part,
        stores=[store._replace(path=moved(store.path), selected=all_moved(store.selected)) for store in part.stores],
        findings=[
            replace(
                found,
                path=moved(found.path),
                subject=moved(found.subject),
                typed_root=typed_root,
                fix=moved_fix(found.fix),
                unsafe_fix=moved_fix(found.unsafe_fix),
            )
            for found in part.findings
        ],
        skipped=[Skipped(rule, for_all_projects(reason), all_moved(paths)) for rule, reason, paths in part.skipped],
        notices=list(map(for_all_projects, part.notices)),
        checked={rule: all_moved(paths) for rule, paths in part.checked.items()},
    )


def _joined(whole: Report, parts: Sequence[Report]) -> Report:
    skips: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    checked: defaultdict[str, list[str]] = defaultdict(list)
    for part in parts:
        for rule, reason, paths in part.skipped:
            skips[rule, reason] += paths
        for rule, paths in part.checked.items():
            checked[rule] += paths
    return replace(
        whole,
        stores=sorted((store for part in parts for store in part.stores), key=lambda store: store.path),
        findings=sorted((finding for part in parts for finding in part.findings), key=run.order_of),
        skipped=[Skipped(rule, reason, paths) for (rule, reason), paths in sorted(skips.items()) if paths],
        crashes=[crash for part in parts for crash in part.crashes],
        checked=dict(checked),
        notices=list(dict.fromkeys(notice for part in parts for notice in part.notices)),
        has_memories=any(part.has_memories for part in parts),
        seconds=sum(part.seconds for part in parts),
    )
