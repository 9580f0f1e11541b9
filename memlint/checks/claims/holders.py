"""Which files of code hold the name of a setting or of a dropped library."""

from __future__ import annotations

from collections.abc import Iterator

from memlint.checks.claims.claim import about_the_present
from memlint.checks.claims.codebase import codebase_of
from memlint.checks.claims.libraries import dropped_libraries, import_words
from memlint.checks.claims.parameters import signatures_in
from memlint.checks.claims.sources import is_binary, is_data, is_test, is_word, may_use_symbols
from memlint.checks.claims.stated_values import settings_in
from memlint.checks.claims.terms import Terms
from memlint.engine.session import Session, per_session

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
        """Reading the code is slow, so the first question is answered for every memory."""
        if name not in self._paths:
            self._search({name} if self._paths else {name, *map(str.encode, self._cited())})
        return self._paths[name]

    def _cited(self) -> Iterator[str]:
        session = self._session
        for memory in about_the_present(session, session.selected_paths):
            yield from (setting.name.partition("-")[0] for _, setting in settings_in(memory))
            yield from (mention.text for mention, _ in signatures_in(memory))
            for mention, name in dropped_libraries(session).named_in(memory):
                yield from (*import_words(mention.text), *import_words(name))

    def _search(self, names: set[bytes]) -> None:
        self._paths |= {name: [] for name in names}
        tree, terms = self._code.tree, Terms(filter(is_word, names))
        paths = (path for path in tree.ids if _is_searched(path) and path not in tree.links)
        for path, data in self._code.read_present(paths):
            for name in terms.held_by(data) if data and not (is_binary(data) or is_data(path, data)) else ():
                self._paths[name].append(path)


def _is_searched(path: str) -> bool:
    return may_use_symbols(path) and not is_test(path) and not path.endswith(("-lock.json", "-lock.yaml"))


@per_session
def holders_of(session: Session) -> Holders:
    return Holders(session)
