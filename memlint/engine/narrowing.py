"""The unchanged memories that a staged change can make wrong."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Mapping

from memlint.engine.session import Session
from memlint.evidence.drift.casualties import LostNames, lost_endings
from memlint.evidence.drift.sources import words_in
from memlint.model import is_markdown

_FEW_NAMES = 20


def citing_what_went(session: Session) -> set[str]:
    names, symbols = set(_removed_names(session)), LostNames(session.edits, session.tree)
    if not (names or symbols):
        return set()
    session.documents.preload_paths(session.tree, session.store_of)
    texts = {path: session.document(path).text for path in session.store_of}
    return set(_mentioning(texts, names)) | (symbols.cited_in(texts) if symbols else set())


def _removed_names(session: Session) -> Iterator[str]:
    """What a memory would have to say for the change to make it wrong."""
    assert session.at_base
    yield from lost_endings(session.edits, session.tree)
    for path, (old, new) in session.edits.items():
        before, after = session.at_base.memory(path), session.memory(path)
        if old and not after and (before or not new) and is_markdown(path):
            yield posixpath.splitext(posixpath.basename(path))[0]  # a link may leave the extension out
        for key in ("name", "title") if before else ():
            title = before and before.meta.get(key)
            if isinstance(title, str) and title != (after and after.meta.get(key)):
                yield title


def _mentioning(texts: Mapping[str, str], names: set[str]) -> Iterator[str]:
    wanted = {_loosely(name) for name in names}
    by_word: dict[bytes, list[str]] = {}
    for name in wanted:
        by_word.setdefault(max(_words(name), key=len, default=b""), []).append(name)
    for path, written in texts.items() if wanted else ():
        text = _loosely(written)
        # Of many names, only those whose longest word is in the text are looked for.
        words = by_word if len(wanted) <= _FEW_NAMES else by_word.keys() & [b"", *_words(text)]
        if any(name in text for word in words for name in by_word[word]):
            yield path


def _words(text: str) -> list[bytes]:
    return words_in(text.encode(errors="replace"))


def _loosely(text: str) -> str:
    """Links vary in case and in what stands between words."""
    return text.lower().replace("%20", "-").replace("_", "-").replace(" ", "-").replace("\\", "/")
