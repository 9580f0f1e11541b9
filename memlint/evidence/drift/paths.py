"""Judging the files and folders that memories cite."""

from __future__ import annotations

import posixpath
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from memlint.evidence.drift.authorship import AuthorshipOf
from memlint.evidence.drift.codebase import Codebase, when
from memlint.evidence.drift.mentions import Mention, path_mentions, widened
from memlint.evidence.drift.places import Places, Resolution
from memlint.evidence.drift.renames import Renames
from memlint.evidence.drift.sources import is_source, stem
from memlint.evidence.drift.verdict import DeadCitation, Verdict
from memlint.evidence.drift.wording import Wording
from memlint.git.history import Change, Commit
from memlint.memory.markdown import beside, is_entry
from memlint.model import Fix, Memory, is_markdown, is_under

_LINES_ABOVE = 30
_LINK = re.compile(r"\[\[[^\[\]\n]*+\]\]|mem:[^\s`]++|\[[^\[\]\n]*+\](?:\(<?|: ++<?)([^()<>#\n]*+)")


class Citation(NamedTuple):
    mention: Mention
    found: Resolution


class _Removal(NamedTuple):
    path: str
    deletions: Sequence[Change]
    """The file's, or those that emptied the folder."""

    @property
    def commit(self) -> Commit:
        return self.deletions[0].commit


class PathDrift:
    def __init__(self, code: Codebase, authorship_of: AuthorshipOf, holds_memories: bool) -> None:
        self._code, self._authorship_of, self._holds_memories = code, authorship_of, holds_memories
        self._places, self._renames = Places(code), Renames(code)
        self._suspects: dict[str, list[Citation]] = {}
        self._removals: dict[str, _Removal | None] = {}
        self._ignored: set[str] = set()

    def prepare(self, memories: Iterable[Memory]) -> None:
        """Say which memories are about to be judged, so that git is asked once for all of them."""
        asked: set[str] = set()
        for memory in memories:
            if memory.path not in self._suspects:
                cited = self.citations(memory, only_gone=True) if self._code.gone else ()
                self._suspects[memory.path] = [citation for citation in cited if citation.found.gone]
                asked.update(p for _, found in self._suspects[memory.path] for p in (found.path, *found.gone))
        self._ignored |= self._code.repository.ignored(p for p in sorted(asked) if not self._code.beyond_sight(p))

    @property
    def suspected(self) -> list[str]:
        """The memories so far that cite something which is gone."""
        return [path for path, citations in self._suspects.items() if citations]

    def verdicts(self, memory: Memory, *, everything: bool = False) -> list[Verdict]:
        """On the citations of what is gone, or on all."""
        if memory.path not in self._suspects:
            self.prepare([memory])
        cited = self.citations(memory) if everything or self._code.blind_spot else self._suspects[memory.path]
        if not cited:
            return []
        wording = Wording(memory)
        return _without_repeats(memory, [self._judge(memory, wording, citation) for citation in cited])

    def citations(self, memory: Memory, *, only_gone: bool = False) -> Iterator[Citation]:
        folder = posixpath.dirname(memory.path) if self._holds_memories else None
        owned: dict[int, set[int]] = {}
        for mention in path_mentions(memory.lines, self._places.is_known):
            line = memory.lines[mention.line - 1]
            mention = self._with_spaces(mention, line)
            if only_gone and not self._places.may_be_gone(mention.text):
                continue
            if mention.line not in owned:
                owned[mention.line] = _left_to_broken_link(memory, line)
            found = self._places.resolve(mention.text, folder)
            if mention.column not in owned[mention.line] and _is_meant_as_a_path(mention, line, found):
                yield Citation(mention, found)

    def _with_spaces(self, mention: Mention, line: str) -> Mention:
        while self._places.spaced_names:
            names = self._places.spaced_names.get(mention.text.replace("\\", "/").partition("/")[0], ())
            wider = next(filter(None, (widened(mention, line, name) for name in names)), None)
            if wider is None:
                break
            mention = wider
        return mention

    def _judge(self, memory: Memory, wording: Wording, citation: Citation) -> Verdict:
        mention, found = citation

        def silent(reason: str, blind_spot: str | None = None) -> Verdict:
            return Verdict(mention.text, mention.line, reason, None, blind_spot)

        if found.present and not found.gone:
            return silent(
                "exists" if found.present[0].rstrip("/") == found.path.rstrip("/") else f"is {found.present[0]}"
            )
        if hidden := next(filter(None, map(self._code.beyond_sight, (found.path, *found.gone))), None):
            return silent(hidden)
        removals = sorted(filter(None, map(self._removal, found.gone)), key=lambda removal: removal.commit.order)
        if not removals:
            return silent(
                "is not in this clone" if self._code.blind_spot else "was never in git", self._code.blind_spot
            )
        if not self._ignored.isdisjoint((found.path, *found.gone)):
            return silent("is now ignored by git")
        written = self._authorship_of(memory).line_written(mention)
        held = [removal for removal in removals if self._was_there(removal, written)]
        if not held:
            written = self._authorship_of(memory).first_cited(mention)
            held = [removal for removal in removals if self._was_there(removal, written)]
        removal = _meant(held, memory, mention) if len(held) > 1 else (held or removals)[0]
        renamed_to, fate = self._fate(removal)
        hindsight = self._authorship_of(memory).hindsight(mention, removal.commit)
        if wording.says_gone(mention, in_hindsight=hindsight is not None):
            return silent(f"{fate}, and the line says so")
        doubt = hindsight or _doubt_of_identity(wording, citation, renamed_to, bool(held)) or wording.doubt(mention)
        is_certain = not doubt and (len({self._fate(other)[0] for other in held}) <= 1)
        fix = _repointed(memory, citation, removal.path, renamed_to) if renamed_to and is_certain else None
        dead = DeadCitation(
            mention.text, mention.line, removal.path, fate, removal.commit.id or None, renamed_to, doubt, fix
        )
        return Verdict(mention.text, mention.line, fate, dead)

    def _removal(self, path: str) -> _Removal | None:
        if path not in self._removals:
            deletions = list(filter(None, map(self._code.deletion, self._files(path))))
            last = min((deletion.commit.order for deletion in deletions), default=None)
            final = [deletion for deletion in deletions if deletion.commit.order == last]
            self._removals[path] = _Removal(path, final) if final else None
        return self._removals[path]

    def _files(self, path: str) -> Sequence[str]:
        if not path.endswith("/"):
            return [path]
        # "0" is the character after "/".
        return self._gone[bisect_left(self._gone, path) : bisect_left(self._gone, f"{path[:-1]}0")]

    @cached_property
    def _gone(self) -> list[str]:
        return sorted(self._code.gone)

    def _was_there(self, removal: _Removal, commit: Commit | None) -> bool:
        return commit is None or any(self._code.blob_at(file, commit) for file in self._files(removal.path))

    def _fate(self, removal: _Removal) -> tuple[str | None, str]:
        """Its present name, and the story in words."""
        if removal.path.endswith("/"):
            folder = self._renames.folder(removal.path[:-1], removal.deletions)
            name, last = folder and f"{folder}/", removal.commit
        else:
            name, deletion = self._renames.follow(removal.deletions[0])
            last = deletion.commit
        if last is removal.commit:
            return name, f"was renamed to {name} {when(last)}" if name else f"was deleted {when(last)}"
        ending = f"is now {name}" if name else f"deleted {when(last)}"
        return name, f"was renamed {when(removal.commit)}, and {ending}"


def _meant(removals: Sequence[_Removal], memory: Memory, mention: Mention) -> _Removal:
    """Of several files with that ending, the one whose folder the memory named last."""
    above = "\n".join(memory.lines[max(0, mention.line - _LINES_ABOVE) : mention.line])
    folders = {
        r.path: posixpath.basename(r.path.rstrip("/").removesuffix(mention.text.rstrip("/"))[:-1]) for r in removals
    }
    return max(removals, key=lambda removal: above.rfind(f"{folders[removal.path]}/"))


def _doubt_of_identity(wording: Wording, citation: Citation, renamed_to: str | None, was_there: bool) -> str | None:
    """Why the words may not mean the file that is gone."""
    mention, found = citation
    if found.present and renamed_to not in found.present:
        return f"it may mean {found.present[0]}"
    if renamed_to and wording.names_nearby(mention, renamed_to):
        return "the memory also gives the new name"
    if found.anchor == "suffix" and not was_there:
        return "it was not there when the line was written"
    is_bare = found.anchor == "suffix" and "/" not in found.path.rstrip("/")
    is_one_word = stem(found.path).isalpha() and stem(found.path).islower()
    return "so plain a name may mean another file" if is_bare and is_one_word and not is_source(found.path) else None


def _left_to_broken_link(memory: Memory, line: str) -> set[int]:
    """The columns of index entries and of links between memories."""
    columns: set[int] = set()
    for link in _LINK.finditer(line) if "[" in line or "mem:" in line else ():
        target = (link[1] or "").strip()
        is_between_memories = is_markdown(target) and is_under(beside(memory.path, target), memory.store.path)
        if link[1] is None or is_between_memories or (memory.is_index and is_entry(line)):
            columns.update(range(*link.span()))
    return columns


def _is_meant_as_a_path(mention: Mention, line: str, found: Resolution) -> bool:
    """In prose, `client/server` is two words, unless git knows it from the root."""
    text = mention.text
    is_marked = line[max(0, mention.column - 1) : mention.column] in ("`", "(")
    if not (found.present or found.gone):
        return "/" in text and (is_marked or "." in text.rpartition("/")[2])
    return is_marked or "." in text or text.endswith("/") or (found.anchor == "root" and "/" in found.path)


def _repointed(memory: Memory, citation: Citation, old: str, new: str) -> Fix | None:
    """The new name, written in the manner of the old."""
    mention, found = citation
    written, cited = mention.text, found.path.rstrip("/")
    old, new = old.rstrip("/"), new.rstrip("/")
    if found.anchor == "memory":
        head = "./" if written.startswith("./") else ""
        new = posixpath.relpath(f"/{new}", f"/{posixpath.dirname(memory.path)}")
    else:
        parts = re.split(r"(?<=/)|(?<=\\)(?!_)", written.rstrip("/"))
        head = "".join(parts[: -len(cited.split("/"))]) or "@" * (written[0] == "@" != cited[0])
        new = new.removeprefix(old.removesuffix(cited))
    if "%" in written or memory.lines[mention.line - 1].endswith("](", 0, mention.column):
        new = new.replace(" ", "%20")
    if "\\" in written.replace("\\_", ""):
        new = new.replace("/", "\\")
    ending = "/" * written.endswith("/")
    return Fix(mention.line, written, f"{head}{new}{ending}", mention.column) if new.isprintable() else None


def _without_repeats(memory: Memory, verdicts: Sequence[Verdict]) -> list[Verdict]:
    """`[a.py](src/a.py)` names one file twice, and is one finding with one fix."""
    kept: list[Verdict] = []
    for verdict in verdicts:
        first, second = kept[-1].dead if kept else None, verdict.dead
        if not (first and second and _is_repeat(first, second, memory.lines[verdict.line - 1])):
            kept.append(verdict)
        elif (one := first.fix) and (other := second.fix):
            between = memory.lines[first.line - 1][(one.column or 0) + len(one.old) : other.column]
            both = replace(one, old=f"{one.old}{between}{other.old}", new=f"{one.new}{between}{other.new}")
            kept[-1] = kept[-1]._replace(dead=replace(first, fix=both))
    return kept


def _is_repeat(first: DeadCitation, second: DeadCitation, line: str) -> bool:
    is_alike = (first.line, first.target, first.doubt) == (second.line, second.target, second.doubt)
    return is_alike and (first.cited == second.cited or f"]({second.cited}" in line)
