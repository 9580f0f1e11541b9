"""Judging the files and folders that memories cite."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable, Sequence
from dataclasses import replace

from memlint.evidence.drift.authorship import AuthorshipOf
from memlint.evidence.drift.citations import Citation, path_citations
from memlint.evidence.drift.codebase import Codebase
from memlint.evidence.drift.departures import Departure, Departures
from memlint.evidence.drift.mentions import Mention
from memlint.evidence.drift.places import Places
from memlint.evidence.drift.repointing import joined, repointed
from memlint.evidence.drift.sources import is_source, stem
from memlint.evidence.drift.verdict import DeadCitation, Verdict
from memlint.evidence.drift.wording import Wording
from memlint.model import Memory

_LINES_ABOVE = 30


class PathDrift:
    def __init__(self, code: Codebase, places: Places, authorship_of: AuthorshipOf) -> None:
        self._code, self._places, self._authorship_of = code, places, authorship_of
        self._departures = Departures(code)
        self._suspects: dict[str, list[Citation]] = {}
        self._ignored: set[str] = set()

    def prepare(self, memories: Iterable[Memory]) -> None:
        """Say which memories are about to be judged, so that git is asked once for all of them."""
        asked: set[str] = set()
        for memory in memories:
            suspects = list(path_citations(memory, self._places, only_gone=True)) if self._code.gone else []
            self._suspects[memory.path] = suspects
            asked.update(path for _, found in suspects for path in (found.path, *found.gone))
        self._ignored |= self._code.ignored(asked)

    @property
    def suspected(self) -> list[str]:
        """The memories so far that cite something which is gone."""
        return [path for path, citations in self._suspects.items() if citations]

    def verdicts(self, memory: Memory, *, everything: bool = False) -> list[Verdict]:
        """On the citations of what is gone, or on all."""
        if memory.path not in self._suspects:
            self.prepare([memory])
        cited: Iterable[Citation] = self._suspects[memory.path]
        if everything or self._code.blind_spot:
            cited = path_citations(memory, self._places)
        wording = Wording(memory)
        return _without_repeats(memory, [self._judge(memory, wording, citation) for citation in cited])

    def _judge(self, memory: Memory, wording: Wording, citation: Citation) -> Verdict:
        (cited, line, _), found = citation
        if found.present and not found.gone:
            is_exact = found.present[0].rstrip("/") == found.path.rstrip("/")
            return Verdict(cited, line, "exists" if is_exact else f"exists as {found.present[0]}")
        if hidden := next(filter(None, map(self._code.beyond_sight, (found.path, *found.gone))), None):
            return Verdict(cited, line, hidden)
        if not self._ignored.isdisjoint((found.path, *found.gone)):
            return Verdict(cited, line, "is now ignored by git")
        if departures := self._departures.of(found.gone):
            return self._judge_gone(memory, wording, citation, departures)
        blind_spot = self._code.blind_spot
        return Verdict(cited, line, "is not in this clone" if blind_spot else "was never in git", None, blind_spot)

    def _judge_gone(
        self, memory: Memory, wording: Wording, citation: Citation, departures: Sequence[Departure]
    ) -> Verdict:
        mention, authorship = citation.mention, self._authorship_of(memory)
        moments = authorship.line_written(mention), authorship.first_cited(mention)
        held = next(filter(None, (self._departures.still_to_come(departures, moment) for moment in moments)), [])
        departure = _meant(held, memory, mention) if held else departures[0]
        renamed_to, fate = self._departures.fate(departure)
        hindsight = authorship.hindsight(mention, departure.commit)
        if wording.says_gone(mention, in_hindsight=hindsight is not None):
            return Verdict(mention.text, mention.line, f"{fate}, and the line says so")
        doubt = hindsight or _doubt_of_identity(wording, citation, renamed_to, bool(held)) or wording.doubt(mention)
        fix = None
        if renamed_to and not doubt and all(self._departures.fate(other).renamed_to == renamed_to for other in held):
            fix = repointed(memory, citation, departure.path, renamed_to, self._places)
        commit = departure.commit.id or None
        dead = DeadCitation(mention.text, mention.line, departure.path, fate, commit, renamed_to, doubt, fix)
        return Verdict(mention.text, mention.line, fate, dead)


def _meant(departures: Sequence[Departure], memory: Memory, mention: Mention) -> Departure:
    """Of several files with that ending, the one whose folder the memory named last."""
    if len(departures) == 1:
        return departures[0]
    above = "\n".join(memory.lines[max(0, mention.line - _LINES_ABOVE) : mention.line])

    def last_named(departure: Departure) -> int:
        folder = departure.path.rstrip("/").removesuffix(mention.text.rstrip("/"))
        return above.rfind(f"{posixpath.basename(folder[:-1])}/")

    return max(departures, key=last_named)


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


def _without_repeats(memory: Memory, verdicts: Sequence[Verdict]) -> list[Verdict]:
    """`[a.py](src/a.py)` names one file twice, and is one finding with one fix."""
    kept: list[Verdict] = []
    for verdict in verdicts:
        first, second, line = kept[-1].dead if kept else None, verdict.dead, memory.lines[verdict.line - 1]
        if not (first and second and _is_repeat(first, second, line)):
            kept.append(verdict)
        elif first.fix and second.fix:
            kept[-1] = kept[-1]._replace(dead=replace(first, fix=joined(first.fix, second.fix, line)))
    return kept


def _is_repeat(first: DeadCitation, second: DeadCitation, line: str) -> bool:
    is_alike = (first.line, first.target, first.doubt) == (second.line, second.target, second.doubt)
    return is_alike and (first.cited == second.cited or f"]({second.cited}" in line)
