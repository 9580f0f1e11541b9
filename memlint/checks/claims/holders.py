"""Which files of code hold the name of a setting or of a dropped library."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from memlint.checks.claims.claim import about_the_present
from memlint.checks.claims.code_scan import code_scan
from memlint.checks.claims.code_search import affected_memories, code_search
from memlint.checks.claims.codebase import codebase_of
from memlint.checks.claims.libraries import dropped_libraries, import_words
from memlint.checks.claims.parameters import signatures_in
from memlint.checks.claims.sources import is_test, may_use_symbols
from memlint.checks.claims.stated_values import settings_in
from memlint.engine.narrowing import narrowing_of
from memlint.engine.session import Session, per_session
from memlint.memory.memory import Memory

_MANY_FILES = 30


class Holders:
    def __init__(self, session: Session) -> None:
        self._session, self._code = session, codebase_of(session)
        self._paths: dict[bytes, list[str]] = {}

    def is_common(self, word: str) -> bool:
        """In so many files that it names no one thing."""
        return len(self._holding(word.encode())) >= _MANY_FILES

    def of(self, word: str, session: Session) -> Iterator[tuple[str, bytes]]:
        """The files, tests apart, with their contents. `session` may be the base of the one that is searched."""
        name, code, change = word.encode(), codebase_of(session), session.checked.change
        edited = filter(_is_searched, change.edits) if change and code is not self._code else ()
        paths = sorted(path for path in {*self._holding(name), *edited} if path in code.tree.ids)
        for start in range(0, len(paths), _MANY_FILES):
            files = code.read_present(paths[start : start + _MANY_FILES])
            yield from sorted((path, data) for path, data in files if data and name in data)

    def _holding(self, name: bytes) -> list[str]:
        """Reading the code is slow, so the first pass answers for every memory, and finds their other terms too."""
        if name not in self._paths:
            memories = [] if self._paths else about_the_present(self._session, self._in_play())
            names = {name, *map(str.encode, self._cited(memories))}
            found = code_scan(self._session).run(code_search(self._session).terms_of(memories), names)
            self._paths |= {name: list(filter(_is_searched, paths)) for name, paths in found.items()}
        return self._paths[name]

    def _in_play(self) -> Iterable[str]:
        session = self._session
        return sorted(affected_memories(session)) if narrowing_of(session) else session.selected_paths

    def _cited(self, memories: Iterable[Memory]) -> Iterator[str]:
        for memory in memories:
            yield from (setting.name.partition("-")[0] for _, setting in settings_in(memory))
            yield from (mention.text for mention, _ in signatures_in(memory))
            for mention, name in dropped_libraries(self._session).named_in(memory):
                yield from (*import_words(mention.text), *import_words(name))


def _is_searched(path: str) -> bool:
    return may_use_symbols(path) and not is_test(path) and not path.endswith(("-lock.json", "-lock.yaml"))


@per_session
def holders_of(session: Session) -> Holders:
    return Holders(session)
