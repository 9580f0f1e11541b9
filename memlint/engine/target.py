"""From a command's paths and flags to the tree that is checked, its base and its code."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import takewhile
from pathlib import Path
from types import ModuleType
from typing import Literal, NamedTuple

from memlint.errors import MemlintError
from memlint.git.base import CommitRange, automatic_span, fork_point, pre_commit_span
from memlint.git.repository import Repository, find_repository
from memlint.git.trees import Form, ObjectTree, folder_tree
from memlint.model import INDEX, is_markdown, is_under
from memlint.records.snapshots import is_held

_NO_BASE = "--base auto found no pull request or push to measure from, so everything is checked"
_UNGUARDED = (
    "git does not track this folder: ages are file times, "
    "and nothing guards against loss until `memlint snapshot` or `git init`"
)


class AgentFolder(NamedTuple):
    """The folder outside a project in which an agent keeps that project's memories."""

    flag: str
    """What asks for it on the command line."""
    of_project: Callable[[Path], Path]


@dataclass(frozen=True, kw_only=True)
class Request:
    """The flags of `memlint check` that decide what is found."""

    paths: Sequence[str] = ()
    staged: bool = False
    rev: str | None = None
    base: str | None = None
    base_exact: str | None = None
    agent_folder: AgentFolder | None = None
    """If its memories are the ones to check."""
    reads_agent_logs: bool = False
    """Whether the one PATH is such a folder, so that the agent's logs on this machine speak for it."""
    code: str | None = None
    usage: Sequence[str] = ()
    now: datetime | None = None
    strict: bool = False
    keyword: str | None = None
    overrides: Sequence[str] = ()
    plugins: Sequence[str | ModuleType] = ()
    may_be_missing: bool = False
    """Whether a path may name what neither the disk nor git holds, such as an archived memory."""
    is_a_new_folder: bool = False
    """Whether the one PATH is a folder that is still to be made. What is above it may be a whole home or disk."""
    proposed: Mapping[str, bytes | None] | None = None
    """By path from the root, text to lay over the tree, which is then the base. None deletes a file."""
    without_history: bool = False
    """Whether to see the working tree as if nothing were committed, which spares reading the log."""
    current_call: str | None = None
    """The id of a tool call that is being answered. Its own read is no evidence of use."""
    needs_every_plugin: bool = False
    """Whether settings for an unknown rule are an error. A command that undoes a loss must work without it."""
    may_narrow: bool = False
    """Whether a staged check of a large repository may leave out what the change cannot affect."""
    opened: Repository | None = None
    """A repository to use if it is the one that is meant. git may be at work in it already."""
    may_fork: bool = False
    """Whether a large check may use a second process. A program that calls memlint may not expect one."""


@dataclass(frozen=True)
class Target:
    root: Path
    kind: Form | Literal["folder", "proposed text"]
    tree: ObjectTree
    repository: Repository | None = None
    """None when git does not track the memories."""
    head: str | None = None
    """The commit whose history leads to the tree."""
    base: str | None = None
    selected: Sequence[str] = ()
    """The paths that the user named, from the root. None named means everything."""
    code: Repository | None = None
    """The repository that citations refer to, if it is not the memories' own."""
    notices: Sequence[str] = ()
    beneath: Target | None = None
    """What proposed text is laid over."""

    @property
    def before(self) -> Target | None:
        """What the tree is compared with."""
        return self.at(self.base) if self.base else self.beneath

    def at(self, commit: str) -> Target:
        assert self.repository
        return replace(self, kind="commit", tree=self.repository.commit_tree(commit), head=commit, base=None)


def locate(request: Request) -> Target:
    target = _locate(request)
    if request.proposed is None:
        return target
    return replace(
        target, kind="proposed text", tree=target.tree.with_files(request.proposed), base=None, beneath=target
    )


def _locate(request: Request) -> Target:
    _refuse_conflicts(request)
    code = _code_repository(request.code, request) if request.code else None
    paths = [_real(path, keeps_link=request.may_be_missing) for path in request.paths]
    if request.agent_folder:
        project = code or find_repository(Path.cwd())
        code, paths = (
            project,
            _in_folder(request.agent_folder.of_project(project.main_root if project else Path.cwd()), request.paths),
        )
    repository = _repository_at(_nearest_folder(paths[0]) if paths else Path.cwd(), request)
    if repository and _are_ignored(repository, paths, request):
        code, repository = code or repository, None
    if repository is None:
        return replace(_folder_target(paths, request), code=code)
    for path in paths:
        if not path.is_relative_to(repository.root):
            raise MemlintError(f"{path} is not in {repository.root}; check one repository at a time")
    selected = [path.relative_to(repository.root).as_posix() for path in paths]
    target = replace(_repository_target(repository, request), selected=[] if "." in selected else selected)
    for name in () if request.may_be_missing else target.selected:
        _require_known(name, target, repository)
    return replace(target, code=code if code and code.root != repository.root else None)


def _real(name: str, *, keeps_link: bool) -> Path:
    """A link may stand where the memory that is meant used to be."""
    path = Path(name)
    if keeps_link and is_markdown(name):
        return Path(os.path.realpath(path.parent), path.name)
    return Path(os.path.realpath(path))


def _refuse_conflicts(request: Request) -> None:
    if request.staged and request.rev:
        raise MemlintError("--staged and --rev name two different trees; give one")
    if request.base and request.base_exact:
        raise MemlintError("--base and --base-exact name two different bases; give one")


def _repository_at(folder: Path, request: Request) -> Repository | None:
    return request.opened if request.opened and request.opened.root == folder else find_repository(folder)


def _code_repository(folder: str, request: Request) -> Repository:
    repository = _repository_at(Path(folder).resolve(), request) if Path(folder).is_dir() else None
    if repository is None:
        raise MemlintError(f"--code {folder}: it is not a git repository")
    return repository


def _in_folder(folder: Path, names: Sequence[str]) -> list[Path]:
    """The folder itself, or the PATHs, which may be given from it."""
    folder = folder.resolve()
    paths = {name: Path(os.path.realpath(name)) for name in names}
    return [path if path.is_relative_to(folder) else folder / name for name, path in paths.items()] or [folder]


def _nearest_folder(path: Path) -> Path:
    """The named folder itself may have been deleted."""
    return next(folder for folder in (path, *path.parents) if os.path.isdir(folder))


def _asks_for_git(request: Request) -> bool:
    return bool(request.staged or request.rev or request.base_exact or request.base not in (None, "auto"))


def _are_ignored(repository: Repository, paths: Sequence[Path], request: Request) -> bool:
    """Whether all the paths are git-ignored, and were so before this change."""
    if not paths or _asks_for_git(request) or not all(repository.root in path.parents for path in paths):
        return False
    known = {path for path in paths if path.exists() or is_held(str(path.parent if _is_a_file(path) else path))}
    names = {path.relative_to(repository.root).as_posix(): path for path in known}
    # A rule that is only for folders covers one that is gone only if it is asked about as a folder.
    asked = (name if path.exists() or _is_a_file(path) else f"{name}/" for name, path in names.items())
    if len(repository.ignored(asked)) < len(paths):
        return False
    committed = repository.commit_tree(repository.head).paths if repository.head else ()
    return not any(is_under(path, name) for name in names for path in committed)


def _is_a_file(path: Path) -> bool:
    return is_markdown(path.name) and not path.is_dir()


def _folder_target(paths: Sequence[Path], request: Request) -> Target:
    for path in paths:
        if not (os.path.exists(path) or request.may_be_missing or is_held(str(path))):
            raise MemlintError(f"{path} does not exist")
    # A folder that was deleted is still the root of its snapshots.
    folders = [next(f for f in (p, *p.parents) if os.path.isdir(f) or is_held(str(f))) for p in paths]
    root = _store_root(Path(os.path.commonpath(paths if request.is_a_new_folder else folders))) if paths else Path.cwd()
    if _asks_for_git(request):
        raise MemlintError(f"{root} is not in a git repository, so --staged, --rev and a base have no meaning")
    notice = "git does not track this folder, so snapshots guard it" if is_held(str(root)) else _UNGUARDED
    selected = [path.relative_to(root).as_posix() for path in paths]
    return Target(root, "folder", folder_tree(root), selected=selected, notices=[notice])


def _store_root(folder: Path) -> Path:
    """A memory in a store's subfolder is judged with that store's index and decisions."""
    nearby = takewhile(lambda f: f != Path.home() and not (f / ".git").exists(), (folder, *folder.parents[:2]))
    return next((f for f in nearby if (f / INDEX).exists() or (f / ".memlint").is_dir()), folder)


def _repository_target(repository: Repository, request: Request) -> Target:
    form, head, base, notice = _choose_revisions(repository, request)
    # The few rules of an unattended hook seldom need the history.
    repository.prepare(form, head, with_history=not (form == "staged changes" and request.keyword))
    trees = {"working tree": repository.working_tree, "staged changes": repository.index_tree}
    tree = trees[form]() if form in trees else repository.commit_tree(str(head))
    notices = [_NO_BASE] if request.base == "auto" and base is None and not request.staged else []
    notices += [notice] if notice else []
    return Target(repository.root, form, tree, repository, head, base, notices=notices)


def _require_known(path: str, target: Target, repository: Repository) -> None:
    if path in target.tree and not is_markdown(path):
        raise MemlintError(f"{path} is not a Markdown file, so it is no memory")
    if os.path.lexists(target.root / path) or any(is_under(file, path) for file in target.tree.paths):
        return
    earlier = [*repository.log(target.head).changes, *(target.at(target.base).tree.paths if target.base else ())]
    if not any(is_under(file, path) for file in earlier) and not is_held(str(target.root / path)):
        raise MemlintError(f"{path} does not exist, and git never held it")


class _Revisions(NamedTuple):
    form: Form
    head: str | None
    base: str | None
    notice: str | None = None


def _choose_revisions(repository: Repository, request: Request) -> _Revisions:
    if request.without_history:
        return _Revisions("working tree", None, None)
    head = repository.resolve(request.rev) if request.rev else repository.head
    span, is_staged = _span(repository, request, head), request.staged
    if is_staged and span is None and os.environ.get("PRE_COMMIT") and not os.environ.get("GIT_INDEX_FILE"):
        # `pre-commit run` outside any commit, as in CI: an empty index would pass blind.
        span = pre_commit_span(repository, os.environ) if os.environ.get("PRE_COMMIT_TO_REF") else None
        is_staged = span is None and repository.has_staged_changes()
    base, revision, notice = span or CommitRange()
    if is_staged and repository.is_bare:
        raise MemlintError(f"{repository.root} is a bare repository, so nothing is staged")
    if is_staged:
        return _Revisions("staged changes", head, base or head)
    if request.rev:
        return _Revisions("commit", head, base, notice)
    if revision or repository.is_bare:
        return _Revisions("commit", revision or repository.resolve("HEAD"), base, notice)
    return _Revisions("working tree", head, base, notice)


def _span(repository: Repository, request: Request, head: str | None) -> CommitRange | None:
    if request.base == "auto":
        return automatic_span(repository, head, os.environ)
    if request.base:
        return CommitRange(fork_point(repository, request.base, head))
    return CommitRange(repository.resolve(request.base_exact)) if request.base_exact else None
