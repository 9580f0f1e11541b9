"""What became of a broken link's target, and the likely ways to mend the link where git proves no rename."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Mapping, Sequence

from memlint.checks.claims.successors import letters_of
from memlint.checks.links.targets import Reference
from memlint.engine.session import Session, per_session
from memlint.git.log import Commit
from memlint.memory.markdown import beside
from memlint.memory.memory import Memory
from memlint.model import Fix, is_markdown, is_under
from memlint.patterns import regex

_BULLET = regex(r"[ \t]*+[-*+][ \t]++[*_`]{0,3}")
_NUMBERED_COPY = regex(r"(?<=[A-Za-z])[-_]\d{1,3}(?=\.md$)")
_LONGEST_GLOSS = 100


def _by_name(paths: Iterable[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path in paths:
        found.setdefault(_name(path), []).append(path)
    return found


def _name(path: str) -> str:
    return letters_of(posixpath.basename(path).removesuffix(".md"))


@per_session
def _deleted(session: Session) -> Mapping[str, Commit]:
    """Each Markdown file that is gone, with the commit that took it. A merge only repeats a branch's deletion."""
    found = {}
    for path, changes in session.log.changes.items():
        if is_markdown(path) and path not in session.tree:
            commits = [change.commit for change in changes if change.new is None]
            if path in session.head_tree:
                found[path] = session.history.uncommitted
            elif commits:
                found[path] = next((commit for commit in commits if not commit.is_merge), commits[0])
    return found


@per_session
def _deleted_by_name(session: Session) -> Mapping[str, Sequence[str]]:
    return _by_name(_deleted(session))


def removal_of(reference: Reference, memory: Memory, session: Session) -> Commit | None:
    """The commit after which the target was no longer there. The linking memory may have moved since."""
    deleted, link = _deleted(session), reference.link
    if reference.wanted in deleted:
        return deleted[reference.wanted]
    if link.kind in ("wiki", "name"):
        namesakes = _deleted_by_name(session).get(_name(reference.wanted), ())
        places = [path for path in namesakes if is_under(path, memory.store.path)]
    else:
        places = [beside(name, link.file or "") for name in session.history.names(memory.path)]
    return min(filter(None, map(deleted.get, places)), key=lambda commit: commit.order, default=None)


@per_session
def _present_by_name(session: Session) -> tuple[Mapping[str, Sequence[str]], ...]:
    copies: dict[str, list[str]] = {}
    for path in filter(_NUMBERED_COPY.search, session.store_of):
        copies.setdefault(_name(_NUMBERED_COPY.sub("", path)), []).append(path)
    return _by_name(session.store_of), copies


def namesakes_of(reference: Reference, memory: Memory, session: Session) -> list[str]:
    """The store's memories with the target's name, however it is spelled, or else with a number added to it."""
    name = _name(reference.wanted)
    if memory.store.holds_instructions or name in ("readme", "index", "memory"):
        return []
    for by_name in _present_by_name(session):
        found = [path for path in by_name.get(name, ()) if session.store_of[path] is memory.store]
        if found := [path for path in found if path != memory.path]:
            return found
    return []


def dropping(reference: Reference, memory: Memory, session: Session) -> Fix | None:
    """The fix that drops a list item which is only this link and a few words on its target."""
    link, lines = reference.link, memory.lines
    line, below = lines[link.line - 1], "".join(lines[link.line : link.line + 1])
    gloss = line[link.end :]
    is_continued = below.strip() and (_indent(below) > _indent(line) or not re.match(r"\s*(?:[-*+#<]|\d+[.)])", below))
    says_more = len(gloss) > _LONGEST_GLOSS and not memory.is_index
    if not _BULLET.fullmatch(line, 0, link.start) or is_continued or says_more or re.search(r"\]\(|\[\[|mem:", gloss):
        return None
    # A line that was never committed could not be brought back.
    committed = session.history.committed_name(memory.path)
    return Fix(link.line, line, None) if committed and line in session.head_tree.text(committed) else None


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
