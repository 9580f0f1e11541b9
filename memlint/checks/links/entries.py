"""Entries of an index that lead to the same memory."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence

from memlint.checks.links.broken import Link
from memlint.engine.change import may_name
from memlint.engine.fixtures import fixture
from memlint.engine.narrowing import changed_memories
from memlint.engine.session import Session
from memlint.memory.memory import Memory
from memlint.patterns import regex

_SENTENCE_END = regex(r"[^\d][.!?] ")
_SECTION_OR_DATED_LINE = regex(r"^(?:##++ |[-*# \t\[]{0,8}+\d{4}-\d\d-\d\d)", re.MULTILINE)


def _indexes_of_what_became_one_subject(session: Session) -> Iterator[str]:
    base = session.at_base or session
    paths = [p for p in changed_memories(session) if _has_several_subjects(base.memory(p))]
    names = {posixpath.basename(path) for path in paths if not _has_several_subjects(session.memory(path))}
    indexes = (store.index for store in session.stores if names and store.index)
    return (index for index in indexes if may_name(names)(session.document(index).text))


@fixture(reach=_indexes_of_what_became_one_subject)
def repeated_entries(memory: Memory, links: Sequence[Link], _session: Session) -> Sequence[tuple[Link, int]]:
    """Each with the line of the first. Entries that say different things of a log are no repeats."""
    by_target: dict[tuple[str, str], int] = {}
    by_text: dict[str, int] = {}
    found = []
    for link in (link for link in links if link.is_entry):
        line = memory.lines[link.line - 1]
        # An item that states a fact, and then says where to read more, does not list that memory.
        is_aside = _SENTENCE_END.search(line, 0, link.column or 0)
        first = link.line if is_aside else by_target.setdefault((link.path, link.target.partition("#")[2]), link.line)
        same = by_text.setdefault(line.strip(), link.line)
        if same != link.line:
            found.append((link, same))
        elif first != link.line and not _has_several_subjects(_session.memory(link.path)):
            found.append((link, first))
    return found


def _has_several_subjects(memory: Memory | None) -> bool:
    """What is no memory, such as a page of the docs, may be about anything."""
    return memory is None or memory.is_journal or len(_SECTION_OR_DATED_LINE.findall(memory.body)) > 1
