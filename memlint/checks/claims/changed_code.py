"""How much the files that a memory cites have changed since it cited them."""

from __future__ import annotations

import posixpath
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache, cached_property, lru_cache, partial
from itertools import repeat

from memlint.checks.claims.cited_paths import path_words, written_paths
from memlint.checks.claims.claim import readings, records_the_past
from memlint.checks.claims.codebase import Codebase, codebase_of
from memlint.checks.claims.mentions import Mention
from memlint.checks.claims.sources import is_binary, may_use_symbols
from memlint.checks.freshness.marks import marks_of, with_other_marks
from memlint.engine.change import may_cite
from memlint.engine.fixtures import fixture
from memlint.engine.session import Session, per_session
from memlint.git.log import Commit, FileChange
from memlint.memory.memory import Memory
from memlint.model import Skip


@dataclass(frozen=True)
class ChangedFile:
    """A file of code that has changed since a memory cited it, or was verified."""

    path: str
    line: int
    """Where the memory cites it."""
    lines: int
    """How many were added or removed. A line that only moved, or was indented, is neither."""
    commit: str | None
    """The last one to change it; None while that change is uncommitted."""


class _Churn:
    def __init__(self, code: Codebase) -> None:
        self._code = code
        self._distance, self._lines = cache(self._lines_between), lru_cache(128)(self._counted_lines)

    @cached_property
    def _edited_names(self) -> set[str]:
        code = self._code
        latest = {path: changes[0] for path, changes in code.log.changes.items()}
        latest |= {change.path: change for change in code.uncommitted.changes}
        edited = (path for path, change in latest.items() if change.old and path in code.tree.ids)
        return {path.rpartition("/")[2] for path in edited if may_use_symbols(path)}

    def may_be_edited(self, written: str) -> bool:
        return written.replace("\\", "/").rpartition("/")[2] in self._edited_names

    def since(self, path: str, line: int, cited: Commit | None, verified: datetime | None) -> ChangedFile | None:
        def is_later(change: FileChange) -> bool:
            commit = change.commit
            is_seen = verified is not None and (not commit.id or commit.time <= verified)
            return not is_seen and (cited is None or commit.order < cited.order)

        later = list(filter(is_later, self._code.changes(path)))
        old, new = later[-1].old if later else None, self._code.tree.blob(path) if later else None
        if old is None or new is None or old == new:
            return None
        return ChangedFile(path, line, self._distance(path, old, new), later[0].commit.id or None)

    def _lines_between(self, path: str, old: str, new: str) -> int:
        before, after = self._lines(old), self._lines(new)
        if before is None or after is None:
            if self._code.tree.blobs.is_partial and (blind_spot := self._code.blind_spot_in([path])):
                raise Skip(blind_spot)
            return 0
        kept = sum(map(min, before.values(), map(after.get, before, repeat(0))))
        return before.total() + after.total() - 2 * kept

    def _counted_lines(self, blob: str) -> Counter[bytes] | None:
        """None if it is binary, or cannot be read."""
        data = dict(self._code.read([blob])).get(blob)
        return None if data is None or is_binary(data) else Counter(filter(None, map(bytes.strip, data.splitlines())))


@per_session
def _churn(session: Session) -> _Churn:
    return _Churn(codebase_of(session))


def _cited_files(
    memory: Memory, session: Session, is_wanted: Callable[[str], bool] = bool
) -> Iterator[tuple[str, Mention]]:
    for mention, found in written_paths(memory, session, is_wanted):
        path = found.present[0] if len(found.present) == 1 and not found.gone else ""
        if path in codebase_of(session).tree.ids and may_use_symbols(path) and not path.endswith("-lock.json"):
            yield path, mention


def _citing_edited_files(session: Session) -> Iterable[str]:
    change = session.change
    names = {posixpath.basename(path) for path in change.edits if may_use_symbols(path)} if change else set()
    is_citing = may_cite(names)
    citing = (path for path in session.store_of if names and is_citing(session.document(path).text))
    return [*citing, *with_other_marks(session)]


def _changed_files(memory: Memory, session: Session, min_files: int, min_lines: int) -> Sequence[ChangedFile]:
    if records_the_past(memory):
        return ()
    if (blind_spot := codebase_of(session).blind_spot) and any(_cited_files(memory, session)):
        raise Skip(blind_spot)
    if len(path_words(session)(memory)) < min_files:
        return ()
    churn = _churn(session)
    mentions: dict[str, list[Mention]] = {}
    for path, mention in _cited_files(memory, session, churn.may_be_edited):
        mentions.setdefault(path, []).append(mention)
    if len(mentions) < min_files:
        return ()
    reading, verified = readings(session)(memory), marks_of(memory, session).verified
    changed = []
    for path, cited in mentions.items():
        moments = (reading.authorship.line_written(mention) for mention in cited)
        latest = min(filter(None, moments), key=lambda commit: commit.order, default=None)
        file = churn.since(path, cited[0].line, latest, verified)
        if file and file.lines >= min_lines and not all(map(reading.wording.doubt, cited)):
            changed.append(file)
    return sorted(changed, key=lambda file: -file.lines) if len(changed) >= min_files else ()


@fixture(reach=_citing_edited_files, slow=True)
def changed_files(memory: Memory, _session: Session) -> Callable[[int, int], Sequence[ChangedFile]]:
    """Call it with `min_files` and `min_lines`. It gives the most changed first, or none if there are too few."""
    return partial(_changed_files, memory, _session)
