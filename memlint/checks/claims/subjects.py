"""The files and folders that each line of a memory speaks of."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from memlint.checks.claims.cited_paths import path_words
from memlint.checks.claims.mentions import Mention
from memlint.checks.claims.places import places_of
from memlint.checks.claims.sources import is_own_code
from memlint.engine.execution import BLOCK
from memlint.engine.session import Session, per_session
from memlint.memory.memory import Memory
from memlint.patterns import regex

# A path with at most a short label, as in "**File:** `a.py`".
_LABEL = regex(r"\**+[^`:|\-*][^`:|]{0,15}:\**+ `[^`]++`\s*+")


class Subjects(NamedTuple):
    named: Mapping[int, Sequence[tuple[Mention, Sequence[str]]]]
    """By line, each path on it with the present files or folders that it may mean."""
    sections: Mapping[int, str]
    """By line, the one file that its heading or a label above it names."""

    def files(self, line: int) -> list[str]:
        """The code that the line names; or else, that its section does."""
        if line in self.named and (named := [p for _, paths in self.named[line] for p in paths if p[-1] != "/"]):
            return list(filter(is_own_code, named))
        return [self.sections[line]] if line in self.sections else []


@per_session
def subjects_of(session: Session) -> Callable[[Memory], Subjects]:
    return lru_cache(BLOCK)(lambda memory: _subjects(memory, session))


def _subjects(memory: Memory, session: Session) -> Subjects:
    places, folder = places_of(session), memory.path.rpartition("/")[0]
    named: dict[int, list[tuple[Mention, Sequence[str]]]] = {}
    for mention in path_words(session)(memory):
        if places.is_known(mention.text) and (paths := places.resolve(mention.text, folder).present):
            named.setdefault(mention.line, []).append((mention, paths))
    sections: dict[int, str] = {}
    subject = None
    has_sections = any(_opens_a_section(memory, number) for number in named)
    for number in range(1, len(memory.lines) + 1) if has_sections else ():
        if _opens_a_section(memory, number):
            paths = [path for _, paths in named.get(number, ()) for path in paths]
            subject = paths[0] if len(paths) == 1 and paths[0][-1] != "/" and is_own_code(paths[0]) else None
        elif subject:
            sections[number] = subject
    return Subjects(named, sections)


def _opens_a_section(memory: Memory, number: int) -> bool:
    line = memory.lines[number - 1]
    is_a_heading = line.startswith("#") and number not in memory.markdown.code_lines
    return is_a_heading or ("/" in line and bool(_LABEL.fullmatch(line)))
