"""Each memory's past, followed through renames."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

from memlint.git.history import Change, Commit, History
from memlint.git.trees import ObjectTree
from memlint.memory.documents import Documents
from memlint.memory.words import words_by_line
from memlint.model import is_markdown

# A line that this many files share is boilerplate, and would make pairing quadratic.
_COMMON_LINE = 20


class Lineage:
    def __init__(self, history: History, tree: ObjectTree, head: ObjectTree, documents: Documents) -> None:
        self._history, self._tree, self._head, self._documents = history, tree, head, documents
        self._renames: dict[Commit | None, dict[str, str]] = {}
        self._changes: dict[str, list[Change]] = {}

    def committed_name(self, path: str) -> str | None:
        """The path in the last commit of a file in the checked tree; None if it is new."""
        return path if path in self._head else self._renames_in(None).get(path)

    def committed_blob(self, path: str) -> str | None:
        return self._head.ids.get(self.committed_name(path) or "")

    def changes(self, path: str) -> Sequence[Change]:
        """The commits that touched it, newest first. A rename is a change from the old name's content."""
        if path not in self._changes:
            found = self._changes[path] = []
            name, after = self.committed_name(path), -1
            while name is not None:
                name, after = self._under_one_name(name, after, found)
        return self._changes[path]

    def names(self, path: str) -> set[str]:
        """Every name that it has had."""
        return {path, *(change.path for change in self.changes(path))}

    def _under_one_name(self, name: str, after: int, found: list[Change]) -> tuple[str | None, int]:
        """Adds to `found`, and gives the name before this one, with where in history to go on from."""
        merged_in: tuple[str | None, int] = (None, 0)
        for change in self._history.changes.get(name, ()):
            commit = change.commit
            if commit.order <= after or change.new is None:
                continue
            source = None if change.old else self._renames_in(commit).get(name)
            if source is None:
                found.append(change)
            else:
                found.append(
                    change._replace(
                        old=next(c.old for c in reversed(self._history.changes[source]) if c.commit is commit)
                    )
                )
            if commit.is_merge and not change.old:
                merged_in = source, commit.order  # the other side probably holds the real first commit
            elif source:
                # Another branch may have edited it under the old name since.
                return source, merged_in[1] if merged_in[0] else commit.order
            elif not change.old and not self._was_restored(change):
                return None, 0
        return merged_in

    def _was_restored(self, added: Change) -> bool:
        older = (c for c in self._history.changes[added.path] if c.commit.order > added.commit.order)
        return any(change.new is None and change.old == added.new for change in older)

    def _renames_in(self, commit: Commit | None) -> dict[str, str]:
        if commit not in self._renames:
            if commit is None:
                gone = {p: self._head.blob(p) for p in self._head.markdown() if p not in self._tree}
                new = {p: self._tree.blob(p) for p in self._tree.markdown() if gone and p not in self._head}
            else:
                gone = {c.path: c.old for c in commit.changes if c.old and not c.new and is_markdown(c.path)}
                added = (c for c in commit.changes if not c.old) if gone else ()
                new = {c.path: c.new for c in added if c.new and is_markdown(c.path)}
            self._renames[commit] = pair_renames(gone, new, self._documents)
        return self._renames[commit]


def pair_renames(gone: Mapping[str, str], new: Mapping[str, str], documents: Documents) -> dict[str, str]:
    """New path to old, given each side's blobs. Unlike git's pairing, it sees through reformatting."""
    pairs: dict[str, str] = {}
    if not gone or not new:
        return pairs
    _pair_equal(pairs, gone, new)
    taken = set(pairs.values())
    gone = {path: blob for path, blob in gone.items() if path not in taken}
    new = {path: blob for path, blob in new.items() if path not in pairs}
    if gone and new:
        documents.preload([*gone.values(), *new.values()])
        digests = [
            {path: documents.of(blob).digest for path, blob in side.items() if documents.of(blob).body.strip()}
            for side in (gone, new)
        ]
        _pair_equal(pairs, *digests)
        _pair_similar(pairs, *({p: _lines(documents.of(b).body) for p, b in s.items()} for s in (gone, new)))
    return pairs


def _pair_equal(pairs: dict[str, str], gone: Mapping[str, str], new: Mapping[str, str]) -> None:
    by_content: dict[str, list[str]] = {}
    for path, content in gone.items():
        by_content.setdefault(content, []).append(path)
    for path, content in new.items():
        if candidates := by_content.get(content):
            name = path[path.rfind("/") + 1 :]
            pairs[path] = next((old for old in candidates if old.endswith(name)), candidates[0])
            candidates.remove(pairs[path])


def _pair_similar(pairs: dict[str, str], gone: Mapping[str, set[bytes]], new: Mapping[str, set[bytes]]) -> None:
    holders: dict[bytes, list[str]] = {}
    for path, lines in gone.items():
        for line in lines:
            holders.setdefault(line, []).append(path)
    scores = []
    for path, lines in new.items():
        shared = Counter(
            old for line in holders.keys() & lines if len(olds := holders[line]) < _COMMON_LINE for old in olds
        )
        scores += [(count / max(len(lines), len(gone[old])), path, old) for old, count in shared.items()]
    taken = set(pairs.values())
    for score, path, old in sorted(scores, reverse=True):
        if score >= 0.5 and path not in pairs and old not in taken:
            pairs[path] = old
            taken.add(old)


def _lines(body: str) -> set[bytes]:
    return set(map(b" ".join, words_by_line(body)))
