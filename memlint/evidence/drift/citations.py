"""The paths that a memory cites, each with what it resolves to."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from memlint.evidence.drift.mentions import Mention, path_mentions, widened
from memlint.evidence.drift.places import Places, Resolution
from memlint.memory.markdown import beside, is_entry
from memlint.model import Memory, is_markdown, is_under

_LINK = re.compile(r"\[\[[^\[\]\n]*+\]\]|mem:[^\s`]++|\[[^\[\]\n]*+\](?:\(<?|: ++<?)([^()<>#\n]*+)")


class Citation(NamedTuple):
    mention: Mention
    found: Resolution


def path_citations(memory: Memory, places: Places, *, only_gone: bool = False) -> Iterator[Citation]:
    if only_gone and not places.may_name_what_is_gone(memory.text):
        return
    folder = posixpath.dirname(memory.path)
    left_out: dict[int, set[int]] = {}
    for word in path_mentions(memory.lines, places.is_known):
        line = memory.lines[word.line - 1]
        mention = _with_spaces(word, line, places) if places.spaced_names else word
        if only_gone and not places.may_be_gone(mention.text):
            continue
        if mention.line not in left_out:
            left_out[mention.line] = _left_to_broken_link(memory, line)
        found = places.resolve(mention.text, folder)
        is_wanted = bool(found.gone or not only_gone) and mention.column not in left_out[mention.line]
        if is_wanted and _is_meant_as_a_path(mention, line, found):
            yield Citation(mention, found)


def _with_spaces(mention: Mention, line: str, places: Places) -> Mention:
    while True:
        names = places.spaced_names.get(mention.text.replace("\\", "/").partition("/")[0], ())
        wider = next(filter(None, (widened(mention, line, name) for name in names)), None)
        if wider is None:
            return mention
        mention = wider


def _left_to_broken_link(memory: Memory, line: str) -> set[int]:
    """The columns of index entries and of links between memories."""
    columns: set[int] = set()
    for link in _LINK.finditer(line) if "[" in line or "mem:" in line else ():
        target = (link[1] or "").strip()
        is_between_memories = is_markdown(target) and is_under(beside(memory.path, target), memory.store.path)
        if link[1] is None or is_between_memories or (memory.is_index and is_entry(line)):
            columns.update(range(*link.span()))
    return columns


def _is_meant_as_a_path(mention: Mention, line: str, found: Resolution) -> bool:
    """In prose, `client/server` is two words, unless git knows it from the root."""
    text = mention.text
    is_marked = line[max(0, mention.column - 1) : mention.column] in ("`", "(")
    if not (found.present or found.gone):
        return "/" in text and (is_marked or "." in text.rpartition("/")[2])
    return is_marked or "." in text or text.endswith("/") or (found.anchor == "root" and "/" in found.path)
