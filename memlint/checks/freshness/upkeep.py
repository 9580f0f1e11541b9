"""Edits that show no sign that anyone read the memory: fixes, ignore comments and sweeps."""

from __future__ import annotations

from codecs import BOM_BE, BOM_LE
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from itertools import islice

from memlint.checks.claims.mentions import MEMBER_OF_A_FILE
from memlint.checks.claims.stated_values import without_values
from memlint.engine.ignores import without_ignores
from memlint.engine.session import Session
from memlint.git.log import Commit
from memlint.memory.secrets import REMOVED
from memlint.memory.words import words_of
from memlint.model import is_markdown
from memlint.patterns import regex

Edit = tuple[frozenset[bytes], frozenset[bytes]]
"""The words that went, and those that came."""
_Blobs = tuple[str, str]
"""A file before and after."""

_MANY_FILES, _MANY_QUESTIONS, _BATCH = 4, 20, 20
_EDITS_KEPT = 4096
_LINK_TARGET = regex(r"(?<=\]\()(?![a-z]++://)[^()\s]++|(?<=\[\[)[^\]|#]++|(?<=\bmem:)[\w./-]++")
_LINE_NUMBERS = regex(r"(?:(?<=[A-Za-z]):|(?<=[A-Za-z])#L|\b[Ll]ines? |\bL)\d++(?: ?[-\u2013] ?L?\d++)?")
_TOKEN = regex(r"(?<![\w./\\@%~-])[\w./\\@%~-]*[\w/]")
_SYMBOL = regex(r"(?=.*(?:[a-z0-9][A-Z]|_))[\w.]++")
_LINK_ITEM = regex(r"[ \t]*+[-*+][ \t]++[*_`]{0,3}(?:\[[^\]]*+\]\((?![a-z]++://)|\[\[|mem:|@)")
_SEPARATOR = regex(r"[/\\]")


class Upkeep:
    def __init__(self, session: Session) -> None:
        self._session, self._documents = session, session.documents
        self._edit, self._lines = lru_cache(_EDITS_KEPT)(self._meant_edit), lru_cache(_EDITS_KEPT)(self._changed_lines)
        self._sweeps, self._edited = cache(self._edits_made_to_many), cache(self._edited_markdown)
        self._is_a_sweep = lru_cache(_EDITS_KEPT)(self._is_made_to_many)
        self._questions = Counter[Commit]()

    def explains(self, commit: Commit, old: str, new: str) -> bool:
        """Whether the commit did nothing else when it took a memory from one blob to the other."""
        if self._documents.of(old).problem or self._documents.of(new).problem:
            return False
        edit = self._edit(old, new)
        return edit is None or (any(edit) and self._is_a_sweep(commit, edit))

    def _is_made_to_many(self, commit: Commit, edit: Edit) -> bool:
        """Only a file that holds the edit's words is compared. After many questions, comparing all is quicker."""
        self._questions[commit] += 1
        if self._questions[commit] > _MANY_QUESTIONS:
            return edit in self._sweeps(commit)
        words = [sorted(filter(bytes.isascii, side), key=len, reverse=True) for side in edit]
        side = 1 if words[1] else 0
        holders = (pair for pair, data in self._contents(self._edited(commit), side) if _may_hold(data, words[side]))
        likely = (p for p in holders if all(map(_may_hold, ("\n".join(x).encode() for x in self._lines(*p)), words)))
        alike = (pair for pair in likely if self._edit(*pair) == edit)
        return len(list(islice(alike, _MANY_FILES))) == _MANY_FILES

    def _contents(self, pairs: Sequence[_Blobs], side: int) -> Iterator[tuple[_Blobs, bytes]]:
        """In batches, since the first few files often prove a sweep."""
        for start in range(0, len(pairs), _BATCH):
            batch = pairs[start : start + _BATCH]
            self._documents.blobs.load(pair[side] for pair in batch)
            contents = dict(self._documents.blobs.stream(pair[side] for pair in batch))
            yield from ((pair, contents.get(pair[side], b"")) for pair in batch)

    def _edited_markdown(self, commit: Commit) -> list[_Blobs]:
        """Empty if they are too few for a sweep."""
        edited = [change for change in commit.changes if change.old and change.new is not None]
        edited = [change for change in edited if is_markdown(change.path)]
        if len(edited) < _MANY_FILES:
            return []
        return [(change.old or "", change.new or self._session.tree.blob(change.path)) for change in edited]

    def _edits_made_to_many(self, commit: Commit) -> set[Edit]:
        pairs = self._edited(commit)
        self._documents.preload(blob for pair in pairs for blob in pair)
        counts = Counter(self._edit(*pair) for pair in pairs)
        return {edit for edit, count in counts.items() if edit and count >= _MANY_FILES}

    def _meant_edit(self, old: str, new: str) -> Edit | None:
        """What is left of an edit without its fixes and ignores; None if nothing is."""
        went, came = self._lines(old, new)
        if _have_same_words(went, came) and words_of(self._body(old)) == words_of(self._body(new)):
            return None
        is_edited = bool(went)
        if len(went) > len(came):
            went = self._without_dropped_entries(went, came)
        if len(went) == len(came):
            meant = [pair for pair in zip(went, came, strict=True) if not self._is_a_fix(*pair)]
            if is_edited and not meant:
                return None
            went, came = [line for line, _ in meant], [line for _, line in meant]
        lost, gained = (Counter(words_of("\n".join(lines))) for lines in (went, came))
        return frozenset(lost - gained), frozenset(gained - lost)

    def _changed_lines(self, old: str, new: str) -> tuple[list[str], list[str]]:
        """Those that went, and those that came."""
        before, after = self._body(old).split("\n"), self._body(new).split("\n")
        differing = {line for line, _ in Counter(before).items() ^ Counter(after).items() if line.strip()}
        before, after = (list(filter(differing.__contains__, lines)) for lines in (before, after))
        return _only_in(before, after), _only_in(after, before)

    def _body(self, blob: str) -> str:
        return without_ignores(self._documents.of(blob).body)

    def _without_dropped_entries(self, went: Sequence[str], came: Sequence[str]) -> list[str]:
        """Less the list items that were only a link to a memory, and that no new line stands for."""
        rewritten = {_LINK_TARGET.sub("", line) for line in came}
        return [line for line in went if not _LINK_ITEM.match(line) or _LINK_TARGET.sub("", line) in rewritten]

    def _is_a_fix(self, old_line: str, new_line: str) -> bool:
        if REMOVED in new_line:
            head, *_, tail = new_line.split(REMOVED)
            return old_line.startswith(head) and old_line.endswith(tail)
        if abs(old_line.count(" ") - new_line.count(" ")) > 2 or _is_reworded(old_line, new_line):
            return False
        old, new = (_TOKEN.findall(_LINE_NUMBERS.sub("", _LINK_TARGET.sub("", line))) for line in (old_line, new_line))
        swaps = [pair for pair in zip(old, new, strict=False) if pair[0] != pair[1]]
        if len(old) != len(new):
            return without_values(old_line) == without_values(new_line)
        others = [pair for pair in swaps if not (self._is_repointed(*pair) or _is_a_renamed_symbol(*pair))]
        return not others or (len(others) <= 2 and without_values(old_line) == without_values(new_line))

    def _is_repointed(self, old: str, new: str) -> bool:
        """Both are paths, and the first is one that git has seen go."""
        if not all("/" in path or "." in path or "\\" in path for path in (old, new)):
            return False
        if (member := MEMBER_OF_A_FILE.search(old)) and new.endswith(member[0]):
            old, new = old.removesuffix(member[0]), new.removesuffix(member[0])
        old_name, new_name = (_SEPARATOR.split(path.rstrip("/"))[-1] for path in (old, new))
        return old_name in self._names_gone or (old_name == new_name and self._session.target.code is not None)

    @cached_property
    def _names_gone(self) -> set[str]:
        """The last part of each file and folder that was once there, and is not now."""
        session = self._session
        gone = _with_folders(session.log.changes.keys() - session.tree.ids.keys())
        return {place.rpartition("/")[2] for place in gone and gone - _with_folders(session.tree.ids)}


def _is_reworded(old_line: str, new_line: str) -> bool:
    """Three plain words have gone, which is quick to see, and which a fix does only in a wiki link."""
    gone = filter(str.isalpha, set(old_line.split()).difference(new_line.split()))
    return "[[" not in old_line and sum(map(str.islower, gone)) > 2


def _is_a_renamed_symbol(old: str, new: str) -> bool:
    return all(_SYMBOL.fullmatch(name) for name in (old, new))


def _with_folders(paths: Iterable[str]) -> set[str]:
    level = set(paths)
    places = set(level)
    while level := {path.rpartition("/")[0] for path in level} - {""}:
        places |= level
    return places


def _only_in(lines: list[str], others: list[str]) -> list[str]:
    unmatched, only = Counter(others), []
    for line in lines:
        if unmatched.get(line):
            unmatched[line] -= 1
        else:
            only.append(line)
    return only


def _have_same_words(went: list[str], came: list[str]) -> bool:
    """In any order."""
    lost, gained = words_of("\n".join(went)), words_of("\n".join(came))
    return len(lost) == len(gained) and sorted(lost) == sorted(gained)


def _may_hold(data: bytes, words: Iterable[bytes]) -> bool:
    """UTF-16 spells them otherwise."""
    return all(map(data.__contains__, words)) or data.startswith((BOM_LE, BOM_BE))
