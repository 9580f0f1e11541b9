"""Memories whose text git does not show, so that a check must say what it left unguarded."""

from __future__ import annotations

import posixpath
from collections.abc import Collection, Iterator
from fnmatch import fnmatchcase

from memlint.engine.session import Session
from memlint.git.runner import as_bytes, as_text
from memlint.model import is_markdown, is_under
from memlint.text import first_few, shell_word

SHALLOW = "this shallow clone may hide a loss; run `git fetch --unshallow` (fetch-depth: 0)"
NO_SAMPLES = "git does not track these memories, so nothing would show a loss; run `memlint snapshot`, or `git init`"


def filtered_files(session: Session, paths: Collection[str]) -> set[str]:
    """Those that git stores through a filter, such as git-crypt's or that of LFS."""
    repository, tree = session.target.repository, session.tree
    if repository is None:
        return set()
    rules = [tree.text(path) for path in tree.paths if path.endswith(".gitattributes")]
    if not any("filter=" in text for text in rules) and not (repository.common_dir / "info/attributes").exists():
        return set()
    names = as_bytes("".join(f"{path}\0" for path in paths))
    fields = as_text(repository.git.run("check-attr", "-z", "--stdin", "filter", stdin=names)).split("\0")
    return {path for path, name in zip(fields[::3], fields[2::3], strict=False) if name not in ("unspecified", "unset")}


def store_submodules(session: Session) -> list[str]:
    """The submodules that stand where a store would, that hold such a place, or that lie in a store."""
    submodules = session.tree.submodules | (session.at_base.tree.submodules if session.at_base else set())
    places = _store_places(session) if submodules else []
    return [
        path
        for path in sorted(submodules)
        if session.is_selected(path)
        and (posixpath.basename(path) in ("memory", "memories") or any(_overlaps(path, place) for place in places))
    ]


def unguarded_places(session: Session, in_snapshots: Collection[str]) -> Iterator[str]:
    for path in store_submodules(session):
        yield f"{path} is a submodule, whose memories are not guarded here: run `memlint check {shell_word(path)}`"
    if ignored := [path for path in _ignored_in_stores(session) if path not in in_snapshots]:
        remedy = "" if session.at_base else " until `memlint snapshot`"
        yield f"git ignores {first_few(ignored)}, so nothing would show a loss there{remedy}"


def _store_places(session: Session) -> list[str]:
    usual = [folder for agent in session.plugins.agents for folder in agent.store_folders]
    known = [store.path for store in session.found_stores]
    return [place for place in dict.fromkeys([*known, *(session.config.stores or usual)]) if place != "."]


def _overlaps(path: str, pattern: str) -> bool:
    return all(map(fnmatchcase, path.split("/"), pattern.split("/")))


def _ignored_in_stores(session: Session) -> list[str]:
    repository = session.target.repository
    if repository is None or session.target.kind == "commit":
        return []
    places = _store_places(session)
    outermost = [place for place in places if not any(other != place and is_under(place, other) for other in places)]
    patterns = [f":(glob){place}/**" for place in outermost]
    patterns += [f":(literal){path}" for store in session.found_stores for path in store.guarded if "/" not in path]
    paths = repository.ignored_files(patterns)
    # A `-local` folder is meant to stay out of git.
    return [path for path in paths if is_markdown(path) and session.is_selected(path) and "-local/" not in path]
