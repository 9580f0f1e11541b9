"""Which files of code hold the name of a setting or of a dropped library."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from math import inf

from memlint.checks.claims.claim import about_the_present
from memlint.checks.claims.code_scan import code_scan, may_hold_names
from memlint.checks.claims.code_search import affected_memories, code_search
from memlint.checks.claims.codebase import codebase_of
from memlint.checks.claims.libraries import dropped_libraries, import_words
from memlint.checks.claims.parameters import signatures_in
from memlint.checks.claims.stated_values import settings_in
from memlint.engine.narrowing import narrowing_of
from memlint.engine.session import Session, per_session
from memlint.memory.memory import Memory

_MANY_FILES = 30


class Holders:
    def __init__(self, session: Session) -> None:
        self._session, self._code = session, codebase_of(session)
        self._paths: dict[bytes, Sequence[str]] = {}
        self._most: dict[bytes, float] = {}
        """How many files were asked for. A plain word is in thousands."""

    def is_common(self, word: str) -> bool:
        """In so many files that it names no one thing."""
        return len(self._holding(word.encode(), _MANY_FILES)) >= _MANY_FILES

    def of(self, word: str, session: Session) -> Iterator[tuple[str, bytes]]:
        """The files, tests apart, with their contents. `session` may be the base of the one that is searched."""
        name, code, change = word.encode(), codebase_of(session), session.checked.change
        edited = filter(may_hold_names, change.edits) if change and code is not self._code else ()
        paths = sorted(path for path in {*self._holding(name, inf), *edited} if path in code.tree.ids)
        for start in range(0, len(paths), _MANY_FILES):
            files = code.read_present(paths[start : start + _MANY_FILES])
            yield from sorted((path, data) for path, data in files if data and name in data)

    def _holding(self, name: bytes, most: float) -> Sequence[str]:
        """Reading the code is slow, so the first pass answers for every memory, and finds their other terms too."""
        was_cut_short = name in self._paths and len(self._paths[name]) >= self._most[name]
        if name not in self._paths or (was_cut_short and most > self._most[name]):
            memories = [] if self._paths else about_the_present(self._session, self._in_play())
            names = dict.fromkeys(map(str.encode, _settings_and_functions(memories)), _MANY_FILES) | {name: most}
            names |= dict.fromkeys(map(str.encode, self._libraries(memories)), inf)
            self._paths |= code_scan(self._session).run(code_search(self._session).terms_of(memories), names)
            self._most |= names
        return self._paths[name]

    def _in_play(self) -> Iterable[str]:
        session = self._session
        return sorted(affected_memories(session)) if narrowing_of(session) else session.selected_paths

    def _libraries(self, memories: Iterable[Memory]) -> Iterator[str]:
        for memory in memories:
            for mention, name in dropped_libraries(self._session).named_in(memory):
                yield from (*import_words(mention.text), *import_words(name))


def _settings_and_functions(memories: Iterable[Memory]) -> Iterator[str]:
    for memory in memories:
        yield from (setting.name.partition("-")[0] for _, setting in settings_in(memory))
        yield from (mention.text for mention, _ in signatures_in(memory))


@per_session
def holders_of(session: Session) -> Holders:
    return Holders(session)
