"""Whether the subject of lost text lives on in what the same change wrote: condensed, translated or restated."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from memlint.checks.loss.phrases import UNSPACED_LETTER

_WORD = re.compile(r"[^\W\d_]\w{3,}")
_UNSPACED_PAIR = f"(?=({UNSPACED_LETTER}{{2}}))"
# What a translation leaves alone: code, paths, links and names such as retry_limit or PostgreSQL.
_NAME = re.compile(r"`([^`\n]{3,80})`|(?<![\w./])([A-Za-z]\w*+(?:[./]\w\w++)+|[A-Za-z]++_\w+|[A-Z]?[a-z]++[A-Z]\w*)")
_MOST_HOLDERS, _MOST_WRITERS, _FEWEST_SHARED = 3, 10, 3


def _words(text: str) -> set[str]:
    pairs = () if text.isascii() else re.findall(_UNSPACED_PAIR, text)
    return {*_WORD.findall(text.lower()), *pairs}


def _names(text: str) -> set[str]:
    return {code or name for code, name in _NAME.findall(text)}


class Rewrites:
    def __init__(self, earlier: Iterable[str], written: Mapping[str, str]) -> None:
        """`earlier` has the text of each memory before the change, and `written` the new text in each file."""
        holders = Counter(word for text in earlier for word in _words(text))
        self._common = {word for word, count in holders.items() if count > _MOST_HOLDERS}
        self._written = {path: _words(text) - self._common for path, text in written.items()}
        self._writers: defaultdict[str, list[str]] = defaultdict(list)
        for path, words in self._written.items():
            for word in words:
                self._writers[word].append(path)
        self._names = {name: path for path, text in written.items() for name in _names(text)}

    def heir(self, text: str) -> str | None:
        """The file that does most to carry on the subject of a memory's text, if the change does carry it on."""
        subject = _words(text) - self._common
        found = [paths for word in subject if 0 < len(paths := self._writers.get(word, [])) <= _MOST_WRITERS]
        votes = Counter(path for paths in found for path in paths)
        for path, shared in sorted(votes.items(), key=lambda vote: (-vote[1], vote[0]))[:1]:
            is_restated = 3 * len(found) >= len(subject)
            is_condensed = 10 * shared >= len(subject) and 2 * shared >= len(self._written[path])
            if shared >= _FEWEST_SHARED and (is_restated or is_condensed):
                return path
        names = {name for name in _names(text) if name.lower() not in self._common}
        kept = sorted(self._names[name] for name in names if name in self._names)
        is_translated = len(kept) >= _FEWEST_SHARED and 3 * len(kept) >= 2 * len(names)
        return Counter(kept).most_common(1)[0][0] if is_translated else None
