"""Whether what looks like a dead link was meant to lead anywhere. Git knows which names were once real."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection

from memlint.checks.links.targets import NAME_KEYS, Reference, loosely, without_type
from memlint.engine.session import Session, per_session
from memlint.memory.markdown import beside
from memlint.memory.memory import Memory
from memlint.model import is_markdown
from memlint.patterns import regex

_STAND_IN = regex(r"(?>(?:(?:my|your|some|the|file|filename|name|title|topic|slug|memory|example|foo|bar|x+)(?:-|$))+)")
_EXAMPLE_CUE = regex(r"(?i)\b(?:e\.g\.|for example|example:|format:|such as)[^.\[]{0,30}(?:\[[^\]]*+)?$")
_TO_COME = regex(r"(?i)[(|][^\w(|]{0,6}(?:planned|todo|tbd|coming soon|to be (?:written|created))\W{0,3}[)|]")
_SET_ASIDE = regex(r"(?i)\W{1,8}(?:legacy|deprecated|obsolete)\b.{0,60}\b(?:replaced|superseded|removed)\b")
_ENTRY_LEAD = regex(r"[ \t]*+(?:[-*+|]|\d++[.)])[ \t*_]++")
_NAME_LINE = regex(rf"^[ \t]*+(?:{'|'.join(NAME_KEYS)}):(.*)", re.MULTILINE)
_CODE_SPAN = regex(r"`([^`]++)`")
_OPENS_WITH_A_FILE = regex(r"[-*\s]*+`[^`]*/[^`/]+\.md`: ")
_HEADER_BYTES = 2000


def is_doubtful(reference: Reference, memory: Memory, session: Session) -> bool:
    link = reference.link
    if link.kind == "wiki" and memory.store.holds_instructions:
        return True
    if not memory.is_index and _SET_ASIDE.match(memory.lines[link.line - 1], link.end):
        return True
    if _was_a_file(reference.wanted, session):
        return False
    before, stem = memory.lines[link.line - 1][: link.start], loosely(posixpath.basename(reference.wanted))
    if _STAND_IN.fullmatch(stem) or "path/to/" in link.target or _EXAMPLE_CUE.search(before[-60:]):
        return True
    if _TO_COME.search(memory.lines[link.line - 1][link.end :]):
        return True
    # As in "`docs/a.md` says: see [b](b.md)", where the link is that file's.
    quoted = _CODE_SPAN.findall(before)
    is_beside = (beside(path, link.file or "") in session.tree for path in quoted if path in session.tree)
    is_unseen = _OPENS_WITH_A_FILE.match(before) and quoted[0] not in session.tree  # it may be behind a linked folder
    if link.kind == "markdown" and (is_unseen or any(is_beside)):
        return True
    if link.kind != "wiki" or (memory.is_index and _ENTRY_LEAD.fullmatch(before)):
        return False
    return stem not in _former_stems(session) and stem not in _former_titles(session)


def _was_a_file(path: str, session: Session) -> bool:
    return path in session.log.changes or (session.at_base is not None and path in session.at_base.tree)


@per_session
def _former_stems(session: Session) -> Collection[str]:
    paths = (*session.log.changes, *(session.at_base.store_of if session.at_base else ()))
    stems = {loosely(posixpath.basename(path)) for path in paths if is_markdown(path) and path not in session.tree}
    return stems | set(map(without_type, stems))


@per_session
def _former_titles(session: Session) -> Collection[str]:
    """The names that a header gave in any version of a memory that is no longer the present one."""
    folders = tuple(f"{store.path}/".removeprefix("./") for store in session.stores if not store.holds_instructions)
    present = set(session.tree.ids.values())
    versions = [
        change.new
        for path, changes in session.log.changes.items()
        if path.startswith(folders) and is_markdown(path)
        for change in changes
        if change.new and change.new not in present
    ]
    heads = (data[:_HEADER_BYTES].decode(errors="replace") for _, data in session.tree.blobs.stream(versions))
    return {
        loosely(name) for head in heads for value in _NAME_LINE.findall(head) for name in (value, *value.split(","))
    }
