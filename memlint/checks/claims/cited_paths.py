"""The paths that a memory cites, each with what it resolves to."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from memlint.checks.claims.mentions import Mention, path_mentions, widened
from memlint.checks.claims.path_patterns import drawn_entries, glob_mentions, may_hold_a_drawing, stem_mentions
from memlint.checks.claims.places import CodePlaces, Resolution, places_of
from memlint.checks.links.targets import written_links
from memlint.engine.session import Session, per_session
from memlint.memory.markdown import WrittenLink, beside, is_entry
from memlint.memory.memory import Memory
from memlint.model import is_markdown, is_under

Citation = tuple[Mention, Resolution]


def paths_in_any_form(memory: Memory, session: Session, *, only_gone: bool = False) -> list[Citation]:
    """With globs, stems and the entries of tree drawings, each of which says more than a word within it."""
    places = places_of(session)
    if only_gone and not places.gone_files:
        return []
    found = [(glob, places.matching(glob.text)) for glob in glob_mentions(memory.text)]
    found = [(glob, matches) for glob, matches in found if matches.present or matches.gone]
    stems = stem_mentions(memory.lines, places.gone_stems) if places.gone_stems else ()
    found += [(word, Resolution((), places.gone_stems[word.text], "stem", word.text)) for word in stems]
    found += _drawn(memory, places) if may_hold_a_drawing(memory.text) else ()
    written = list(written_paths(memory, session, places.may_be_gone if only_gone else bool))
    if not (found or written):
        return []
    taken = {(mention.line, column) for mention, _ in found for column in range(mention.column, mention.end)}
    found += [(mention, meant) for mention, meant in written if mention.place not in taken]
    return sorted((cited for cited in found if cited[1].gone or not only_gone), key=lambda cited: cited[0].place)


def _drawn(memory: Memory, places: CodePlaces) -> Iterator[Citation]:
    """What merely went along with a folder above it is that folder's fault."""
    for entry, folders in drawn_entries(memory.lines, memory.markdown.code_lines):
        if folders[0].startswith("/"):  # it may lie outside the repository, so it shows only what is there
            inner = posixpath.join(posixpath.basename(folders.pop(0)), *folders)
            if (found := places.drawn([inner], entry.text)) and found.present:
                yield entry, found
                continue
        if folders and (found := places.drawn(folders, entry.text)):
            parent = places.drawn(folders[:-1] or ["."], f"{folders[-1]}/")
            if not (found.gone and parent and parent.gone):
                yield entry, found


def written_paths(memory: Memory, session: Session, is_wanted: Callable[[str], bool] = bool) -> Iterator[Citation]:
    places, folder = places_of(session), posixpath.dirname(memory.path)
    left_out = None
    for word in path_words(session)(memory):
        mention = _with_spaces(word, memory.lines[word.line - 1], places) if places.spaced_names else word
        if not is_wanted(mention.text):
            continue
        line, found = memory.lines[mention.line - 1], places.resolve(mention.text, folder)
        left_out = _left_to_broken_link(memory, session) if left_out is None else left_out
        is_a_link = any(link.start <= mention.column < link.end for link in left_out.get(mention.line, ()))
        if not is_a_link and _is_meant_as_a_path(mention, line, found):
            yield mention, found


@per_session
def path_words(session: Session) -> Callable[[Memory], Sequence[Mention]]:
    """What looks like a path in a memory. Several kinds of claim start from these."""
    places = places_of(session)
    return lru_cache(4096)(lambda memory: tuple(path_mentions(memory.lines, places.is_known)))


def _with_spaces(mention: Mention, line: str, places: CodePlaces) -> Mention:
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
    return is_marked or "." in text or text.endswith("/") or (found.anchor in ("root", "folder") and "/" in found.path)


def _left_to_broken_link(memory: Memory, session: Session) -> dict[int, list[WrittenLink]]:
    """Index entries and links to the Markdown of its own store, by line. For instructions, that is all Markdown."""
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
