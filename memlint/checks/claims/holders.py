"""Which files of code hold a word."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from memlint.checks.claims.codebase import codebase_of
from memlint.checks.claims.sources import is_binary, is_test, may_use_symbols, names_in
from memlint.engine.session import Session


class Holders:
    def __init__(self, session: Session, likely: Callable[[], Iterable[str]]) -> None:
        """Reading the code is slow, so the first question is answered for all the `likely` words too."""
        self._code, self._likely = codebase_of(session), likely
        self._paths: dict[bytes, list[str]] = {}

    def of(self, word: str, session: Session) -> Iterator[tuple[str, bytes]]:
        """The files, tests apart, with their contents. `session` may be the base of the one that is searched."""
        name = word.encode()
        if name not in self._paths:
            self._search({name} if self._paths else {name, *map(str.encode, self._likely())})
        code, change = codebase_of(session), session.checked.change
        edited = filter(_is_searched, change.edits) if change and code is not self._code else ()
        paths = sorted(path for path in {*self._paths[name], *edited} if path in code.tree.ids)
        return ((path, data) for path, data in code.read_present(paths) if data and name in data)

    def _search(self, names: set[bytes]) -> None:
        self._paths |= {name: [] for name in names}
        tree = self._code.tree
        for path, data in self._code.read_present(p for p in tree.ids if _is_searched(p) and p not in tree.links):
            for name in names_in(data, names) if data and not is_binary(data) else ():
                self._paths[name].append(path)


def _is_searched(path: str) -> bool:
    return may_use_symbols(path) and not is_test(path) and not path.endswith(("-lock.json", "-lock.yaml"))
