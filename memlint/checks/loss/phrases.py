"""The unit that text is measured in. A phrase is a run of four words within a line, or a whole shorter line."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cached_property

from memlint.memory.words import words_by_line, words_of

Phrases = set[int | tuple[bytes, ...]]
"""The hash of each run, and the words of each shorter line."""
_RUN = 4
UNSPACED_LETTER = "[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]"
"""Thai, Japanese and Chinese put no spaces between words."""
# In UTF-8, each of those letters starts with one of these bytes.
_FIRST_BYTES = {0xE0, *range(0xE3, 0xEA)}
_OTHER_BYTES = bytes(set(range(256)) - _FIRST_BYTES)


def phrases(lines: Iterable[str]) -> Phrases:
    found: Phrases = set()
    for words in words_by_line(_spaced("\n".join(lines))):
        found.update(map(hash, _runs(words, _RUN)) if len(words) >= _RUN else [tuple(words)])
    return found


class Passage:
    """Lines to look for phrases in. They are run together, so it does not matter how the text was wrapped."""

    def __init__(self, lines: Iterable[str]) -> None:
        self.words = words_of(_spaced("\n".join(lines)))

    @cached_property
    def runs(self) -> set[int]:
        return set(map(hash, _runs(self.words, _RUN)))


def not_held(wanted: Phrases, passages: Iterable[Passage]) -> Phrases:
    """Those that are in none of the passages."""
    short = {phrase for phrase in wanted if isinstance(phrase, tuple)}
    runs, short_words = wanted - short, set().union(*short)
    for passage in passages if wanted else ():
        runs -= runs & passage.runs
        # With all other words dropped, there is far less to try.
        likely = list(filter(short_words.__contains__, passage.words)) if short else []
        for length in range(1, _RUN) if likely else ():
            if not short.isdisjoint(_runs(likely, length)):
                short.difference_update(_runs(passage.words, length))
        if not (runs or short):
            break
    return runs | short


def _spaced(text: str) -> str:
    return (re.sub(UNSPACED_LETTER, r" \g<0> ", text) if may_be_unspaced(text) else text).lower()


def may_be_unspaced(text: str) -> bool:
    """Much quicker than the pattern, on text whose only other characters are dashes, arrows and accents."""
    return not text.isascii() and bool(text.encode().translate(None, _OTHER_BYTES))


def _runs(words: list[bytes], length: int) -> Iterable[tuple[bytes, ...]]:
    return zip(*[words[start:] for start in range(length)], strict=False)
