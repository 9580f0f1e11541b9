"""The paths that a memory cites, each with what it resolves to."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator

from memlint.checks.claims.mentions import Mention, path_mentions, widened
from memlint.checks.claims.places import Places, Resolution, places_of
from memlint.checks.links.targets import written_links
from memlint.engine.session import Session
from memlint.memory.markdown import WrittenLink, beside, is_entry
from memlint.memory.memory import Memory
from memlint.model import is_markdown, is_under


def cited_paths(memory: Memory, session: Session, *, only_gone: bool = False) -> Iterator[tuple[Mention, Resolution]]:
    places = places_of(session)
    if only_gone and not places.may_name_what_is_gone(memory.text):
        return
    folder = posixpath.dirname(memory.path)
    left_out = _left_to_broken_link(memory, session)
    for word in path_mentions(memory.lines, places.is_known):
        line = memory.lines[word.line - 1]
        mention = _with_spaces(word, line, places) if places.spaced_names else word
        if only_gone and not places.may_be_gone(mention.text):
            continue
        found = places.resolve(mention.text, folder)
        is_a_link = any(link.start <= mention.column < link.end for link in left_out.get(mention.line, ()))
        is_wanted = bool(found.gone or not only_gone) and not is_a_link
        if is_wanted and _is_meant_as_a_path(mention, line, found):
            yield mention, found


def _with_spaces(mention: Mention, line: str, places: Places) -> Mention:
    while True:
        names = places.spaced_names.get(mention.text.replace("\\", "/").partition("/")[0], ())
        wider = next(filter(None, (widened(mention, line, name) for name in names)), None)
        if wider is None:
            return mention
        mention = wider


def _is_meant_as_a_path(mention: Mention, line: str, found: Resolution) -> bool:
    """In prose, `client/server` is two words, unless git knows it from the root."""
    text = mention.text
    is_marked = line[max(0, mention.column - 1) : mention.column] in ("`", "(")
    if not (found.present or found.gone):
        return "/" in text and (is_marked or "." in text.rpartition("/")[2])
    return is_marked or "." in text or text.endswith("/") or (found.anchor == "root" and "/" in found.path)


def _left_to_broken_link(memory: Memory, session: Session) -> dict[int, list[WrittenLink]]:
    """Index entries and links between memories, by line."""
    by_line: dict[int, list[WrittenLink]] = {}
    for link in written_links(session, memory.store, memory.markdown):
        file = link.file or ""
        is_between_memories = is_markdown(file) and is_under(beside(memory.path, file), memory.store.path)
        if (
            link.kind != "markdown"
            or is_between_memories
            or (memory.is_index and is_entry(memory.lines[link.line - 1]))
        ):
            by_line.setdefault(link.line, []).append(link)
    return by_line
