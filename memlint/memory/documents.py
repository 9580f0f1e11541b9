"""Files as parsed text. Each content is read and parsed once, whichever trees hold it."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator, Sequence

from memlint.git.blobs import Blobs
from memlint.git.trees import DiskTree, ObjectTree
from memlint.memory import front_matter
from memlint.memory.words import words_of
from memlint.text import decode, readable, stray_bytes_in, unix_lines

# Only a small file is read just to learn whether it is blank.
_SURELY_NOT_BLANK_BYTES = 256
_BATCH = 20


class Document:
    __slots__ = ("_body_start", "_digest", "_header", "problem", "stray_bytes", "text")

    def __init__(self, text: str, problem: str | None = None, stray_bytes: str | None = None) -> None:
        self.text = text
        self.problem = problem
        """Why it could not be read; the text is then empty."""
        self.stray_bytes = stray_bytes
        """Which of its bytes could not be read as letters, in words."""
        self._header: front_matter.FrontMatter | None = None
        self._body_start: int | None = None
        self._digest: str | None = None

    @property
    def header(self) -> front_matter.FrontMatter:
        if self._header is None:
            self._header = front_matter.parse(self.text)
        return self._header

    @property
    def body_start(self) -> int:
        if self._body_start is None:
            self._body_start = front_matter.body_start(self.text)
        return self._body_start

    @property
    def body(self) -> str:
        return self.text[self.body_start :]

    @property
    def is_blank(self) -> bool:
        return self.problem is None and (not self.text or self.text.isspace())

    def has_same_words(self, other: Document) -> bool:
        return not (self.problem or other.problem) and self.digest == other.digest

    @property
    def digest(self) -> str:
        """The same for two bodies with the same words."""
        self._digest = self._digest or hashlib.sha256(b" ".join(words_of(self.body))).hexdigest()[:16]
        return self._digest


class Documents:
    def __init__(self, blobs: Blobs) -> None:
        self.blobs = blobs
        self._by_blob: dict[str, Document] = {}

    def at(self, tree: ObjectTree, path: str) -> Document:
        try:
            path = tree.follow(path)
            blob = tree.ids[path]
            if (blob not in self._by_blob or not blob) and isinstance(tree, DiskTree):
                document = _parse(tree.read(path))
                return self._by_blob.setdefault(tree.blob(path), document)
        except OSError as error:
            return Document("", str(error))
        return self.of(blob)

    def of(self, blob: str) -> Document:
        if blob not in self._by_blob:
            self.preload([blob])
        if blob not in self._by_blob:
            self._by_blob[blob] = Document("", str(self.blobs.failure(blob)))
        return self._by_blob[blob]

    def preload(self, blobs: Iterable[str]) -> None:
        """Say which blobs are about to be asked for, so that they come in one batch."""
        for blob, data in self.blobs.stream([blob for blob in blobs if blob not in self._by_blob]):
            self._by_blob[blob] = _parse(data)

    def stream(self, blobs: Sequence[str]) -> Iterator[Document]:
        """In order, and without keeping them: all the versions of one file can be gigabytes."""
        for start in range(0, len(blobs), _BATCH):
            batch = blobs[start : start + _BATCH]
            read = dict(self.blobs.stream(blob for blob in batch if blob not in self._by_blob))
            yield from (_parse(read[blob]) if blob in read else self.of(blob) for blob in batch)

    def preload_paths(self, tree: ObjectTree, paths: Iterable[str]) -> None:
        stored = tree.not_on_disk.intersection(paths) if isinstance(tree, DiskTree) else paths
        self.preload(tree.ids[path] for path in stored)

    def blank(self, blobs: Iterable[str]) -> set[str]:
        """Those that hold nothing but white space."""
        asked = set(blobs)
        unread = asked.difference(self._by_blob)
        self.blobs.measure(unread)
        self.preload(b for b in unread if (self.blobs.size(b) or 0) <= _SURELY_NOT_BLANK_BYTES)
        return {blob for blob in asked if blob in self._by_blob and self._by_blob[blob].is_blank}


def _parse(data: bytes) -> Document:
    try:
        text = decode(data)
        stray_bytes = stray_bytes_in(text)
        return Document(readable(text) if stray_bytes else unix_lines(text), None, stray_bytes)
    except ValueError as error:
        return Document("", str(error))
