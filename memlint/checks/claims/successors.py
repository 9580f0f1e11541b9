"""What took the place of a file or a symbol, where git shows no rename. The evidence is a name spelled another way."""

from __future__ import annotations

import posixpath
from collections.abc import Mapping, Sequence
from functools import cached_property

from memlint.checks.claims.codebase import Codebase, codebase_of
from memlint.checks.claims.definitions import definition
from memlint.checks.claims.sources import extension, is_source, is_test, may_use_symbols, words_in
from memlint.engine.session import Session, per_session
from memlint.git.log import FileChange
from memlint.model import is_markdown
from memlint.patterns import regex

# Such a file accompanies the code of the same name, and never replaces it.
_COMPANIONS = frozenset({"css", "scss", "sass", "less", "html", "h", "hpp", "pyi", "psd1", "sql", "proto", "tscn"})
_NO_LETTERS = regex(r"[\W_]+")
_SEVERAL_WORDS = regex(r"[a-z0-9][A-Z]|[^\W_][_-][^\W_]")


def letters_of(name: str) -> str:
    """`Test-Merged`, `test_merged` and `testMerged` are one name."""
    return _NO_LETTERS.sub("", name).casefold()


def _name(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def _kind(path: str) -> str:
    ending = extension(path)
    if ending in _COMPANIONS or not may_use_symbols(path):
        return "md" if is_markdown(path) else ending
    return "code" if is_source(path) else "settings"


def _shared_folders(first: str, second: str) -> int:
    return len(posixpath.commonprefix([first.split("/")[:-1], second.split("/")[:-1]]))


class Successors:
    def __init__(self, code: Codebase) -> None:
        self._code = code

    @cached_property
    def _by_name(self) -> Mapping[str, Sequence[str]]:
        paths: dict[str, list[str]] = {}
        for path in self._code.tree.ids:
            paths.setdefault(letters_of(_name(path)), []).append(path)
        return paths

    def of_file(self, deletion: FileChange) -> list[str]:
        """Several, if they are equally likely."""
        old = deletion.path
        namesakes = self._by_name.get(letters_of(_name(old)), ())
        found = [new for new in namesakes if _kind(new) == _kind(old) and self._took_over(new, deletion)]
        # Beside it is better than below it.
        closeness = {new: (_shared_folders(old, new), -new.count("/")) for new in found}
        return sorted(new for new in found if closeness[new] == max(closeness.values()))

    def _took_over(self, new: str, deletion: FileChange) -> bool:
        old = deletion.path
        additions = [change.commit for change in self._code.changes(new) if change.old is None]
        if posixpath.dirname(new) != posixpath.dirname(old):
            # Every package has its own `index.ts` and `README.md`.
            is_distinctive = _SEVERAL_WORDS.search(_name(old)) is not None
            return deletion.commit in additions and is_distinctive and is_test(new) == is_test(old)
        # A port may come some time before the original goes. Two that came together are a pair: `a.sh`, `a.bat`.
        first = self._code.changes(old)[-1].commit
        return bool(additions) and additions[-1].order < first.order

    def of_symbol(self, name: str, removal: FileChange) -> list[str]:
        """One that the file, or the file's successor, defines now and did not have then."""
        homes = [removal.path] if removal.path in self._code.tree.ids else self._new_homes(removal.path)
        wanted, found = letters_of(name), set()
        for _, data in self._code.read_present(homes):
            words = (word for word in set(words_in(data or b"")) if word.replace(b"_", b"").lower() == wanted.encode())
            found |= {word for word in words if definition(data or b"", word)}
        if found:
            found -= set(words_in(self._code.content(removal.old)))
        return sorted(word.decode() for word in found)

    def _new_homes(self, path: str) -> list[str]:
        deletion = self._code.deletion(path)
        return self.of_file(deletion) if deletion else []


@per_session
def successors_of(session: Session) -> Successors:
    return Successors(codebase_of(session))
