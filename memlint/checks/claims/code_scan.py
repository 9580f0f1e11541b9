"""One pass over the present files of code: where each term lives, and which files hold each name."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice

from memlint.checks.claims.codebase import Codebase, codebase_of
from memlint.checks.claims.comments import is_in_a_message, may_be_in_a_comment, without_comments
from memlint.checks.claims.sources import (
    extension,
    is_binary,
    is_data,
    is_source,
    is_test,
    is_word,
    may_use_symbols,
    named,
)
from memlint.checks.claims.terms import Terms, holds, places_in
from memlint.engine.session import Session, per_session

_FIRST_PLACES = 3


class CodeScan:
    def __init__(self, code: Codebase) -> None:
        self._code = code
        self._nowhere: set[bytes] = set()
        self.homes: dict[bytes, str] = {}
        """For each term that lives, a file that holds it."""
        self.messages: dict[bytes, str] = {}
        """For a name that only a sentence in a string still holds, that file."""
        self.unreadable: dict[str, str] = {}
        """By extension, a file that could not be searched."""

    def run(
        self, terms: Iterable[bytes], names: Mapping[bytes, float], likely: Collection[str] = ()
    ) -> Mapping[bytes, Sequence[str]]:
        """Finds a home for each of the `terms` that has one. Gives the files that hold each of the `names`, tests
        apart, until it has as many as that name asks for.

        It ends when nothing is left to find, so the `likely` files and the changed ones come first.
        """
        homeless = set(terms).difference(self.homes, self._nowhere)
        holders: dict[bytes, list[str]] = {name: [] for name in names}
        unfilled = set(filter(is_word, names))
        wanted = Terms(homeless | unfilled)
        for path, text, copies in self._files(likely) if wanted.wanted else ():
            if not (held := wanted.held_by(named(path, text))):
                continue
            files = list(filter(may_hold_names, (path, *copies))) if unfilled else []
            for name in held & unfilled if files else ():
                if name.decode() not in path or holds(text, name):
                    holders[name] += files
                if len(holders[name]) >= names[name]:
                    unfilled.discard(name)
            for term in self._alive(held & homeless, path, text):
                self.homes[term] = path
                homeless.discard(term)
            for term in held - homeless - unfilled:
                wanted.discard(term)
            if not wanted.wanted:
                break
        self._nowhere |= homeless
        return holders

    def _files(self, likely: Collection[str]) -> Iterator[tuple[str, bytes, Sequence[str]]]:
        """Each with its text and its copies. Those come again at the end, with nothing new but their names."""
        tree = self._code.tree
        first = sorted(tree.ids.keys() & {*likely, *(change.path for change in self._code.uncommitted.changes)})
        originals: dict[tuple[str, str, bool], str] = {}
        copies: dict[str, list[str]] = {}
        for path in dict.fromkeys(first) | tree.ids:
            if may_use_symbols(path) and path not in tree.links:
                original = originals.setdefault((tree.ids[path] or path, extension(path), is_data(path, b"")), path)
                if original is not path:
                    copies.setdefault(original, []).append(path)
        for path, data in self._code.read_present(originals.values()):
            if data is None:
                self.unreadable.setdefault(extension(path), path)
            yield path, b"" if data is None or is_binary(data) or is_data(path, data) else data, copies.get(path, ())
        yield from ((path, b"", ()) for path in chain(*copies.values()))

    def _alive(self, held: set[bytes], path: str, text: bytes) -> Iterator[bytes]:
        """Of the terms in a file, those outside its comments and messages live there."""
        code, has_messages = None, bool(held) and is_source(path)
        for term in held:
            is_a_name = has_messages and is_word(term)
            if not _is_plainly_in_use(term, path, text, is_a_name):
                code = without_comments(path, text) if code is None else code
                if not holds(code, term):
                    continue
                if is_a_name and all(is_in_a_message(code, start) for start in places_in(code, term)):
                    self.messages.setdefault(term, path)
                    continue
            yield term


def may_hold_names(path: str) -> bool:
    """What a test or a lock file says of a name is not the project's word on it."""
    return may_use_symbols(path) and not is_test(path) and not path.endswith(("-lock.json", "-lock.yaml"))


def _is_plainly_in_use(term: bytes, path: str, text: bytes, is_a_name: bool) -> bool:
    for start in islice(places_in(text, term), _FIRST_PLACES):
        if not (may_be_in_a_comment(path, text, start) or (is_a_name and is_in_a_message(text, start))):
            return True
    return holds(named(path, b""), term)


@per_session
def code_scan(session: Session) -> CodeScan:
    return CodeScan(codebase_of(session))
