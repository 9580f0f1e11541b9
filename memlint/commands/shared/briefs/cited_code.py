"""The code that a memory cites, by path or by name, and what has happened to it since."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from memlint.checks.claims.cited_paths import written_paths
from memlint.checks.claims.claim import A_RECORD_OF_THE_PAST, about_the_present, readings
from memlint.checks.claims.codebase import Codebase, codebase_of
from memlint.checks.claims.definitions import definition
from memlint.checks.claims.mentions import Mention, is_distinctive, symbol_mentions, unmarked_mentions, unmarked_names
from memlint.checks.claims.paths import PathClaims
from memlint.checks.claims.places import places_of
from memlint.checks.claims.sources import has_file_extension, is_binary, is_own_code, is_source, is_test, names_in
from memlint.checks.freshness.ages import Age, age
from memlint.engine.session import Session
from memlint.git.log import Commit, FileChange
from memlint.memory.memory import Memory
from memlint.model import Skip

_MOST_HOMES = 2  # a name that more files define leads to none of them


@dataclass(frozen=True)
class CitedChange:
    """What happened to one file or folder since the memory spoke of it."""

    path: str
    """As it is today. A folder ends in `/`."""
    line: int
    """Where the memory cites it."""
    changes: Sequence[FileChange]
    """Newest first. For a folder, only the files that were added or deleted."""

    @property
    def is_folder(self) -> bool:
        return self.path.endswith("/")

    @property
    def commits(self) -> list[Commit]:
        """A merge only repeats its branch."""
        every = list(dict.fromkeys(change.commit for change in self.changes))
        return [commit for commit in every if not commit.is_merge] or every


@dataclass(frozen=True)
class CitedCode:
    changed: Sequence[CitedChange] = ()
    missing: Sequence[Mention] = ()
    """Paths and names that today's code does not have, whether or not it ever did."""
    blind_spot: str | None = None


def cited_code(session: Session, memories: Sequence[Memory]) -> dict[str, CitedCode]:
    """By the memory's path. The code is read once for all of them."""
    try:
        code = codebase_of(session)
    except Skip as skip:
        return {memory.path: CitedCode(blind_spot=str(skip)) for memory in memories}
    present = about_the_present(session, [memory.path for memory in memories])
    search = _Search(session, code, {memory.path: list(_names(memory)) for memory in present})
    past = CitedCode(blind_spot=A_RECORD_OF_THE_PAST)
    return {memory.path: past for memory in memories} | {memory.path: search.of(memory) for memory in present}


def _names(memory: Memory) -> Iterator[tuple[Mention, str]]:
    yield from ((mention, name) for mention, names in symbol_mentions(memory) for name in names)
    unmarked = {name.decode() for name in unmarked_names(memory.body)}
    mentions = unmarked_mentions(memory.lines, unmarked)
    yield from ((mention, mention.text) for mention in mentions if mention.line in memory.markdown.code_lines)


class _Search:
    def __init__(self, session: Session, code: Codebase, names: Mapping[str, Sequence[tuple[Mention, str]]]) -> None:
        self._session, self._code, self._names = session, code, names

    @cached_property
    def _homes(self) -> dict[str, list[str]]:
        """The files that define each name. A name that the code only uses has none; one that it lacks is left out."""
        wanted = {name.encode() for names in self._names.values() for _, name in names}
        tree, homes = self._code.tree, dict[str, list[str]]()
        paths = [path for path in tree.ids if wanted and is_own_code(path) and path not in tree.links]
        for path, data in self._code.read_present(paths):
            for name in names_in(data, wanted) if data and not is_binary(data) else ():
                found = homes.setdefault(name.decode(), [])
                may_be_home = len(found) <= _MOST_HOMES and is_source(path) and not is_test(path)
                if may_be_home and definition(data or b"", name):
                    found.append(path)
        return homes

    def of(self, memory: Memory) -> CitedCode:
        cited: dict[str, list[Mention]] = {}
        missing: dict[str, Mention] = {}
        for mention, path in self._targets(memory):
            if path:
                cited.setdefault(path, []).append(mention)
            elif self._is_worth_listing(memory, mention):
                missing.setdefault(mention.text, mention)
        dates = self._session.value(age, memory)
        changed = [self._since(memory, dates, path, mentions) for path, mentions in cited.items()]
        return CitedCode(
            [change for change in changed if change.changes],
            sorted(missing.values(), key=lambda mention: mention.place),
            self._code.blind_spot,
        )

    def _is_worth_listing(self, memory: Memory, mention: Mention) -> bool:
        """Most words with a slash are no paths, and most names in a code block are its own."""
        text = mention.text
        if mention.line in memory.markdown.code_lines:
            return False
        if text.isidentifier():
            return is_distinctive(text) and not text.endswith("_") and not places_of(self._session).is_known(text)
        is_local = not text.startswith(("/", "~", "$", "@")) and ":" not in text and ".." not in text
        is_a_path = places_of(self._session).is_astray(text) or (has_file_extension(text) and is_source(text))
        return is_local and is_a_path and not self._code.ignores(text)

    def _targets(self, memory: Memory) -> Iterator[tuple[Mention, str | None]]:
        """Each mention with a file or a folder that it leads to today, or with None if it leads nowhere."""
        for mention, found in written_paths(memory, self._session):
            if not (found.present or found.gone):
                yield mention, None
            elif len(found.present) <= _MOST_HOMES:
                yield from ((mention, path) for path in found.present if path not in self._session.store_of)
        for mention, name in self._names[memory.path]:
            if name not in self._homes:
                yield mention._replace(text=name), None
            elif len(self._homes[name]) <= _MOST_HOMES:
                yield from ((mention, path) for path in self._homes[name])
        try:
            moved = PathClaims.dead(memory, self._session)
        except Skip:
            return
        for dead in moved:
            if dead.renamed_to and places_of(self._session).has(dead.renamed_to):
                yield Mention(dead.cited, dead.line, 0), dead.renamed_to

    def _since(self, memory: Memory, dates: Age, path: str, mentions: Sequence[Mention]) -> CitedChange:
        authorship = readings(self._session)(memory).authorship
        moments = [authorship.line_written(mention) for mention in mentions]

        def is_later(commit: Commit) -> bool:
            if dates.verified and (not commit.id or commit.time <= dates.verified):
                return False
            # A fix rewrites a line without anyone reading it, so the memory's own age counts too.
            is_newer = bool(commit.id and dates.modified and commit.time > dates.modified)
            return is_newer or any(written is None or commit.order < written.order for written in moments)

        later = [change for change in self._changes(path) if is_later(change.commit) and not change.commit.is_edge]
        if not path.endswith("/") and later and later[-1].old == self._code.tree.blob(path):
            later = []  # it was only moved, or it was changed back
        return CitedChange(path, min(mention.line for mention in mentions), later)

    def _changes(self, path: str) -> Sequence[FileChange]:
        code = self._code
        if not path.endswith("/"):
            return code.changes_through_renames(path) if path in code.tree.ids else []
        return [change for change in self._comings_and_goings.get(path, ()) if not self._came_with_its_folder(change)]

    def _came_with_its_folder(self, change: FileChange) -> bool:
        if change.old or not (source := self._code.history.renames(change.commit).old_name(change.path)):
            return False
        return not places_of(self._session).has(source.rpartition("/")[0] + "/") and "/" in source

    @cached_property
    def _comings_and_goings(self) -> dict[str, list[FileChange]]:
        """By the folder that holds the file, newest first."""
        found: dict[str, list[FileChange]] = {}
        for commit in (self._code.uncommitted, *self._code.log.commits.values()):
            for change in commit.changes:
                if not (change.old and change.new is not None) and is_own_code(change.path):
                    found.setdefault(change.path.rpartition("/")[0] + "/", []).append(change)
        return found
