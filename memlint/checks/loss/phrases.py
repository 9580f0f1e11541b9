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

    @cached_property
    def _vocabulary(self) -> set[bytes]:
        return set(self.words)

    def take_from(self, short: set[tuple[bytes, ...]]) -> None:
        """Remove the short phrases that it holds."""
        is_few = len(short) < len(self.words)
        for length in set(map(len, filter(self._vocabulary.issuperset, short))) if is_few else range(1, _RUN):
            short.difference_update(_runs(self.words, length))


def not_held(wanted: Phrases, passages: Iterable[Passage]) -> Phrases:
    """Those that are in none of the passages."""
    short = {phrase for phrase in wanted if type(phrase) is tuple}
    left = wanted - short
    for passage in passages if wanted else ():
        if left:
            left -= left & passage.runs
        if short:
            passage.take_from(short)
        if not (left or short):
            break
    left |= short
    return left


def _spaced(text: str) -> str:
    return (re.sub(UNSPACED_LETTER, r" \g<0> ", text) if may_be_unspaced(text) else text).lower()


def may_be_unspaced(text: str) -> bool:
    """Much quicker than the pattern, on text whose only other characters are dashes, arrows and accents."""
    return not text.isascii() and bool(text.encode().translate(None, _OTHER_BYTES))


def _runs(words: list[bytes], length: int) -> Iterable[tuple[bytes, ...]]:
    return zip(*[words[start:] for start in range(length)], strict=False)
