"""Each link of a memory, whether it is broken, and how to mend it."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from pathlib import PurePosixPath
from urllib.parse import quote

from memlint.checks.links.intent import is_doubtful
from memlint.checks.links.repairs import dropping, namesakes_of, removal_of
from memlint.checks.links.targets import Reference, link_targets, linking_to_the_change, loosely
from memlint.engine.fixtures import fixture
from memlint.engine.session import Session, per_session
from memlint.git.log import Commit
from memlint.memory.markdown import WrittenLink, beside, is_entry
from memlint.memory.memory import Memory
from memlint.model import Fix, is_markdown, is_under, path_in_store
from memlint.records.decisions import archived_copy
from memlint.text import UNREADABLE_LETTER

_MOST_TO_DROP = 0.6


@dataclass(frozen=True)
class Link:
    """A link in a memory to a file of the repository."""

    line: int
    target: str
    """As written."""
    path: str
    """The file that it leads to, or would if that were there."""
    is_entry: bool
    """The first link of a list item or table row in the store's index."""
    is_broken: bool = False
    was_broken: bool = False
    """At the base."""
    renamed_to: str | None = None
    fix: Fix | None = None
    column: int | None = None
    end_column: int | None = None
    """Of the whole link, as on a finding."""
    is_import: bool = False
    is_doubtful: bool = False
    """It is broken, but may be an example, or a name that never stood for a memory."""
    removed_in: Commit | None = None
    """The commit that deleted or renamed its target. Its id is empty while that change is uncommitted."""
    successors: Sequence[str] = ()
    """The memories that it may have been meant to lead to."""
    unsafe_fix: Fix | None = None


@fixture(replaceable=True, reach=linking_to_the_change)
def links(memory: Memory, _session: Session) -> Sequence[Link]:
    """One stands for every copy of a link on its line."""
    copies: dict[tuple[int, str, str], list[Reference]] = {}
    for reference in link_targets(_session, memory.store).of(memory):
        copies.setdefault((reference.link.line, reference.link.target, reference.link.kind), []).append(reference)
    found, last_line = [], 0
    for (line, target, kind), references in copies.items():
        written, wanted, place = references[0]
        is_an_entry, last_line = memory.is_index and line != last_line and is_entry(memory.lines[line - 1]), line
        link = Link(
            line,
            target,
            place or wanted,
            is_an_entry,
            column=written.start + 1,
            end_column=written.end + 1,
            is_import=kind == "import",
        )
        if place:
            found.append(link)
        elif _is_broken(link, memory, _session):
            renamed_to = _new_name(memory, references[0], _session)
            fix = _repointed(memory, [copy.link for copy in references], renamed_to) if renamed_to else None
            was_broken = target in _missing_at_base(_session)(memory)
            link = replace(link, is_broken=True, was_broken=was_broken, renamed_to=renamed_to, fix=fix)
            link = replace(link, is_doubtful=not renamed_to and is_doubtful(references[0], memory, _session))
            found.append(link if link.is_doubtful else _with_evidence(link, references, memory, _session))
    return _sparing_the_memory(found, memory)


def _with_evidence(link: Link, copies: Sequence[Reference], memory: Memory, session: Session) -> Link:
    link = replace(link, removed_in=removal_of(copies[0], memory, session))
    # A target that has only just gone is more likely lost than unwanted.
    if link.renamed_to or link.removed_in is session.history.uncommitted:
        return link
    successors = namesakes_of(copies[0], memory, session)
    if len(successors) == 1:
        fix = _repointed(memory, [copy.link for copy in copies], successors[0])
    else:
        fix = None if successors else dropping(copies[0], memory, session)
    return replace(link, successors=successors, unsafe_fix=fix)


def _sparing_the_memory(found: list[Link], memory: Memory) -> list[Link]:
    """To drop most of a memory's text would be a loss, which is for a person to decide."""
    drops = {link.line: link.unsafe_fix.old for link in found if link.unsafe_fix and link.unsafe_fix.new is None}
    if sum(map(len, drops.values())) <= _MOST_TO_DROP * len(memory.body):
        return found
    return [replace(link, unsafe_fix=None) if link.line in drops else link for link in found]


def _is_broken(link: Link, memory: Memory, session: Session) -> bool:
    """A link to code is `dead-path`'s, which knows whether git ever held it."""
    tree, path = session.tree, link.path
    is_memory = is_markdown(path) and (link.is_entry or is_under(path, memory.store.path))
    is_ours = is_memory or (link.is_import and "." in posixpath.basename(path))
    is_archived = archived_copy(path) in tree and not link.is_entry
    is_out_of_sight = any(
        str(folder) in tree.submodules or str(folder) in tree.links for folder in PurePosixPath(path).parents
    )
    if not is_ours or UNREADABLE_LETTER in path or is_archived or is_out_of_sight:
        return False
    # Git may have been told to leave the target out, as it is with private memories.
    return not (session.target.repository and session.target.repository.ignored([path]))


@per_session
def _missing_at_base(session: Session) -> Callable[[Memory], set[str]]:
    @lru_cache(1)
    def targets(memory: Memory) -> set[str]:
        if session.at_base is None or (old := session.previous(memory)) is None:
            return set()
        return {found.link.target for found in link_targets(session.at_base, old.store).of(old) if not found.found}

    return targets


@per_session
def _present_names(session: Session) -> Mapping[str, str]:
    """Each memory's path, by every path that it has had."""
    return {name: path for path in session.store_of for name in session.history.names(path)}


@per_session
def _present_loose_names(session: Session) -> Mapping[str, str]:
    return {loosely(name): path for name, path in _present_names(session).items()}


def _new_name(memory: Memory, reference: Reference, session: Session) -> str | None:
    """Where git shows that a broken link's target went."""
    if reference.link.kind in ("wiki", "name"):
        return _present_loose_names(session).get(loosely(reference.wanted))
    # It may be the linking memory that moved.
    places = (beside(name, reference.link.file or "") for name in sorted(session.history.names(memory.path)))
    memory_now = next(filter(None, map(_present_names(session).get, (reference.wanted, *places))), None)
    if memory_now or not memory.store.holds_instructions:
        return memory_now
    return _moved_out_of_the_stores(reference.wanted, session)


def _moved_out_of_the_stores(path: str, session: Session) -> str | None:
    """A file that is a memory only while it is imported stops being one when it moves."""
    history = session.history
    last = history.uncommitted if path in session.head_tree else next((c.commit for c in history.changes(path)), None)
    added = (c.path for c in (last.changes if last else ()) if c.old is None and is_markdown(c.path))
    return next((new for new in added if new in session.tree and path in history.names(new)), None)


def _repointed(memory: Memory, copies: Sequence[WrittenLink], renamed_to: str) -> Fix | None:
    """The fix that aims a link at its target's new name, in the style in which it was written."""
    link = copies[0]
    old, line = link.target.split("#")[0], memory.lines[link.line - 1]
    if link.kind == "markdown":
        new = posixpath.relpath(renamed_to, posixpath.dirname(memory.path) or ".")
        new = "./" * (old.startswith("./") and not new.startswith("../")) + re.sub(
            r"[ ()#%<>]", lambda m: quote(m[0]), new
        )
        target = re.compile(rf"\]\(<?({re.escape(old)})")
    elif link.kind == "import":
        new = "./" * old.startswith("./") + posixpath.relpath(renamed_to, posixpath.dirname(memory.path) or ".")
        target = re.compile(rf"@({re.escape(old)})")
    else:
        name = path_in_store(renamed_to, memory.store.path)
        new = name if "/" in old or link.kind == "name" else posixpath.basename(name)
        new = new if old.endswith(".md") else new.removesuffix(".md")
        target = re.compile(rf"\b({re.escape(old)})$" if link.kind == "name" else rf"\[\[({re.escape(old)})")
    spans = [found.span(1) for copy in copies if (found := target.search(line, copy.start, copy.end))]
    if not spans:
        return None
    between = (line[end:start] for (_, end), (start, _) in pairwise(spans))
    return Fix(link.line, line[spans[0][0] : spans[-1][1]], new + "".join(text + new for text in between), spans[0][0])
