"""The unit that text is measured in. A phrase is a run of four words within a line, or a whole shorter line."""

from __future__ import annotations

import re
from collections.abc import Iterable

from memlint.memory.words import words_by_line, words_of

Phrases = set[int]
"""Their hashes."""
_RUN = 4
UNSPACED_LETTER = "[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]"
"""Thai, Japanese and Chinese put no spaces between words."""
# In UTF-8, each of those letters starts with one of these bytes.
_FIRST_BYTES = {0xE0, *range(0xE3, 0xEA)}
_OTHER_BYTES = bytes(set(range(256)) - _FIRST_BYTES)


def phrases(lines: Iterable[str]) -> Phrases:
    found: Phrases = set()
    for words in _words("\n".join(lines)):
        found.update(_runs(words, _RUN) if len(words) > _RUN else [hash(tuple(words))])
    return found


def phrases_held(lines: Iterable[str]) -> Phrases:
    """Every phrase that these lines hold, however the text was wrapped when it was measured."""
    words = _run_on(lines)
    return set().union(*(_runs(words, length) for length in range(1, _RUN + 1)))


def remove_held(wanted: Phrases, lines: Iterable[str]) -> None:
    """The same, taken out of `wanted` without being kept."""
    words = _run_on(lines) if wanted else []
    for length in range(1, _RUN + 1):
        wanted.difference_update(_runs(words, length))


def vocabulary(lines: Iterable[str]) -> set[bytes]:
    return set(_run_on(lines))


def remove_held_sparsely(wanted: Phrases, made_of: set[bytes], lines: Iterable[str]) -> None:
    """For much text that holds few of `wanted`: with all other words dropped, there are far fewer runs to try."""
    words = _run_on(lines)
    known = list(filter(made_of.__contains__, words))
    for length in range(1, _RUN + 1):
        if not wanted.isdisjoint(_runs(known, length)):
            wanted.difference_update(_runs(words, length))


def _run_on(lines: Iterable[str]) -> list[bytes]:
    return words_of(_spaced("\n".join(lines)))


def _words(text: str) -> list[list[bytes]]:
    return words_by_line(_spaced(text))


def _spaced(text: str) -> str:
    return (re.sub(UNSPACED_LETTER, r" \g<0> ", text) if may_be_unspaced(text) else text).lower()


def may_be_unspaced(text: str) -> bool:
    """Much quicker than the pattern, on text whose only other characters are dashes, arrows and accents."""
    return not text.isascii() and bool(text.encode().translate(None, _OTHER_BYTES))


def _runs(words: list[bytes], length: int) -> Iterable[int]:
    return map(hash, zip(*[words[start:] for start in range(length)], strict=False))
