"""The claim that a file is still to come, or that a pull request, an issue or a branch is still open."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Literal

from memlint.checks.claims import cues
from memlint.checks.claims.cited_paths import path_words
from memlint.checks.claims.claim import Broken, ClaimKind, DeadCitation, Reading, Unbroken, readings
from memlint.checks.claims.codebase import when
from memlint.checks.claims.decisions import DecisionClaims
from memlint.checks.claims.failures import FailureClaims
from memlint.checks.claims.mentions import Mention, lines_with
from memlint.checks.claims.places import places_of
from memlint.checks.claims.several_kinds import dead_of_any
from memlint.checks.claims.wording import A_LOG
from memlint.engine.change import Change, may_name
from memlint.engine.fixtures import fixture
from memlint.engine.session import Session
from memlint.git.log import Commit
from memlint.git.messages import messages
from memlint.git.runner import as_text
from memlint.memory.memory import Memory
from memlint.patterns import regex

Awaited = Literal["path", "number", "branch"]

# Git shows that the thing came after the line was written. Only words can show that the line was waiting for it.
# They are matched against the sentence on either side of the citation, in which other code has become `_`.
_MORE = r"(?>(?:(?:,| and| or|, and|, or| ?/) ?_)*)"
_ABSENT_BEFORE = regex(
    r"(?:\b(?:there(?: is| are|'s) (?:still |currently )?no|(?:has|have|with|still|currently) no|missing:?"
    r"|(?:does not|doesn't|do not|don't) (?:yet )?have(?: an?)?|planned:?|future:?|todo:? (?:create|add)"
    r"|(?:will|needs? to|plan to) (?:create|add)(?: an?)?|noch keine?n?|pas encore de|(?:aún|todavía) no hay)"
    r"|\[ \] \**(?:create|add)\**(?: an?)?|还没有|尚无)[ *]*+(?>(?:_(?:,| and| or|, or) )*)$",
    re.IGNORECASE,
)
_PLAN = regex(r"\W*+planned\b", re.IGNORECASE)
_NO = regex(r"\bno \**$", re.IGNORECASE)
_YET = regex(rf"{_MORE}\**(?: \w++){{0,3}}? (?:yet|exists?)\b", re.IGNORECASE)
_ABSENT_AFTER = regex(
    rf"{_MORE}[\s*]*+(?:(?:file|folder|directory|script)s? )?(?:,? which |[(\[#:|←\u2013\u2014-][\s*]*+)?"
    r"(?:(?:does|do)(?: not|n't) (?:yet |currently )?exist|(?:is|are) (?:still |currently )?(?:missing|absent|planned)"
    r"|(?:(?:is|are|has|have) )?not (?:yet )?(?:been )?(?:created|written|implemented|built|added)|not yet\b"
    r"|(?:planned|future|todo|missing)(?=\s*+(?:[)\]|,]|$))|(?:to|will) be (?:created|added|written)"
    r"|existiert noch nicht|n'existe pas encore|(?:aún|todavía) no existe|ainda não existe|пока нет"
    r"|[はが]?(?:未作成|未実装|まだ存在しない)|尚未创建|待创建|尚不存在|[은는이가]? ?아직 없)",
    re.IGNORECASE,
)
_CONDITION = regex(r"\b(?:if|when|whenever|unless|where|whether|because|while|since|wenn|falls|si)\b", re.I)
_KIND = r"(?:(?>(?:the |draft |open |GitHub |follow-up )*)(?:PRs?|issues?|pull request|branch):? )?[\[*(]*+$"
_OPEN_BEFORE = regex(
    r"\b(?:tracked (?:in|as|by|under|at)|blocked (?:on|by)|(?<!without )waiting (?:on|for)|awaiting"
    r"|pending(?: in)?|unmerged"
    rf"|still open|open(?= PR| issue)|will be (?:\w++ )(?:in|by)|planned (?:in|for)|deferred to)[:*]*+ {_KIND}",
    re.IGNORECASE,
)
_ONCE = regex(rf"\b(?:once|until|when|after) {_KIND}", re.IGNORECASE)
_LINK_END = r"(?:\]\([^)]*+\))?[\])*]*+"
_LANDS = regex(rf"{_LINK_END} (?:is (?:merged|fixed|closed|resolved|done)|lands|merges|ships|closes)\b", re.I)
_OPEN_AFTER = regex(
    rf"{_LINK_END}(?: \([^()]{{1,60}}\))?(?:,? (?:which )?(?:is|remains|stays)| ?[(:|,\u2013\u2014-])[ *]*+(?:still )?"
    r"(?:(?:open|pending|draft)(?=\**\s*+(?:[).,;|]|$|and\b))|unmerged|not (?:yet )?merged|in review|awaiting"
    r"|in progress|pending (?:merge|review))"
    r"|[^_#]{0,12}(?:未マージ|マージ待ち|レビュー待ち|待合并|尚未合并|머지 대기)|[^#]*?\bonce merged\b",
    re.IGNORECASE,
)
_ONCE_MERGED = regex(r"\b(?:once|until|when) (?:it is |this is )?merged\b", re.IGNORECASE)
# A line with none of these, in lower case, says of nothing that it is absent.
_SIGN = regex(
    r" no |no `|not |n't |missing|absent|planned|future|todo|\[ \]|will |to be |to add|to create"
    r"|noch |encore|aún|todavía|ainda|пока|未|まだ|尚|待|还|아직"
)
_HASH_AND_DIGIT, _MERGE = regex(r"#\d"), regex("merge")
_NUMBER = regex(r"#(?<![\w/&#]#)\d{1,6}\b")
_BRANCH = regex(r"(?<=`)[\w.-]++/[\w./-]++(?=`)")
_MERGES = regex(
    r"^Merge pull request (#\d+)(?: from [^/\s]++/(\S++))?|^Merge branch '(?!.* into )([^']++)'|\((#\d+)\)$"
    r"|\b(?:clos(?:e[sd]?)|fix(?:e[sd])?|resolve[sd]?):? (#\d+)",
    re.IGNORECASE,
)
_CLOSES = regex(r"\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? (#\d+)\b", re.IGNORECASE)


class StatusClaims(ClaimKind[Awaited]):
    precedence = 45
    claims_presence = False

    def find(self, memory: Memory) -> Iterable[tuple[Mention, Awaited]]:
        return [*self._missing_paths(memory), *_open_work(memory)]

    @staticmethod
    def affected_by(session: Session, change: Change) -> Iterable[str]:
        """A staged change has no message yet, so it can merge or close nothing."""
        is_citing = may_name(change.moved_names)
        return [path for path in session.store_of if change.moved_names and is_citing(session.document(path).text)]

    def doubt(self, reading: Reading, mention: Mention) -> str | None:
        """A plan or a task is just what goes out of date here."""
        before, after = reading.wording.sentence(mention)
        is_narrated = re.search(r"\b(?:was|were|had|did)\b", f"{before[-60:]} {after[:30]}")
        if is_narrated or cues.OPENS_WITH_A_TIME.match(reading.memory.lines[mention.line - 1]):
            return "the line tells of the past"
        if reading.wording.is_under_a_bare_date(mention):
            return "it stands in a log, under its date"
        if reading.memory.store.holds_instructions and "checklist" in reading.wording.heading(mention).lower():
            return "it is a step of a checklist"
        if reading.wording.is_a_dated_report:
            return "the memory is a dated report"
        return A_LOG if reading.wording.is_a_timed_log else None

    def test(self, reading: Reading, mention: Mention, awaited: Awaited) -> Unbroken | Broken:
        written = reading.authorship.line_written(mention)
        if awaited == "path":
            return self._test_path(reading, mention, written)
        commit = self._merges.get(mention.text) or (self._closing(mention.text) if awaited == "number" else None)
        if commit is None:
            return Unbroken("was not merged or closed by any commit here", self.code.blind_spot)
        # A note on a pull request is often committed after it, but a late "tracked in #12" may know better.
        if written and written.order < commit.order and not _ONCE_MERGED.search(reading.memory.lines[mention.line - 1]):
            return Unbroken(f"was merged or closed {when(commit)}, before the line was written")
        event = "merged" if mention.text in self._merges and not _CLOSES.search(commit.subject) else "closed"
        return Broken(mention.text, f"is said to be pending, but was {event} {when(commit)}", commit, held=True)

    def _test_path(self, reading: Reading, mention: Mention, written: Commit | None) -> Unbroken | Broken:
        found = places_of(self.session).resolve(mention.text, reading.memory.path.rpartition("/")[0]).present
        if len(found) != 1:
            return Unbroken("may mean several files" if found else "is not there, as the line says")
        path = found[0]
        files = [file for file in self.code.tree.ids if file.startswith(path)] if path.endswith("/") else [path]
        former = [file for file in self.code.gone if file.startswith(path)] if path.endswith("/") else []
        if written is None or any(self.code.blob_at(file, written) for file in (*files, *former)):
            return Unbroken("was there when the line was written", self.code.blind_spot)
        additions = (c.commit for file in files for c in self.code.changes(file) if c.old is None)
        commit = max((c for c in additions if c.order < written.order), key=lambda c: c.order, default=None)
        if commit is None:
            return Unbroken("came with the line")
        is_elsewhere = path.rstrip("/") != mention.text.removeprefix("./").rstrip("/") and "/" not in mention.text[:-1]
        is_plain = "." not in mention.text or mention.text.startswith(".")
        doubt = "so plain a name may mean another file" if is_elsewhere and is_plain else None
        return Broken(path, f"is said to be missing, but was added {when(commit)}", commit, doubt=doubt, held=True)

    def _missing_paths(self, memory: Memory) -> Iterator[tuple[Mention, Awaited]]:
        words = path_words(self.session)(memory) if "/" in memory.text or "`" in memory.text else ()
        lines = {number for number in {word.line for word in words} if _SIGN.search(memory.lines[number - 1].lower())}
        for mention in (word for word in words if word.line in lines):
            before, after = readings(self.session)(memory).wording.sentence(mention)
            is_absent = _ABSENT_AFTER.match(after) or _ABSENT_BEFORE.search(before[-60:]) or _PLAN.match(before)
            if (is_absent or (_NO.search(before[-8:]) and _YET.match(after))) and not _CONDITION.search(before):
                yield mention, "path"

    @cached_property
    def _merges(self) -> Mapping[str, Commit]:
        """By number or branch, the last commit whose subject says that it merges or closes that."""
        oldest_first = reversed(self.code.log.commits.values())
        return {name: c for c in oldest_first for found in _MERGES.findall(c.subject) for name in found if name}

    def _closing(self, number: str) -> Commit | None:
        """The log has subjects alone, and "Closes #12" is most often in a message's body."""
        commits, cited = self.code.log.commits, number.encode()
        whole = messages(self.code.repository, next(iter(commits)), holding="#") if commits else {}
        closers = (name for name, text in whole.items() if cited in text and number in _CLOSES.findall(as_text(text)))
        return commits.get(next(closers, ""))


def _open_work(memory: Memory) -> Iterator[tuple[Mention, Awaited]]:
    for number, line in lines_with(memory.text, _HASH_AND_DIGIT, _MERGE):
        numbers = list(_NUMBER.finditer(line))
        for match in (*numbers, *(_BRANCH.finditer(line) if "merge" in line else ())):
            above = memory.lines[number - 2][-60:] if number > 1 else ""  # the sentence may wrap
            before = f"{above} {line[max(0, match.start() - 60) : match.start()].lstrip()}".removesuffix("`")
            after = line[match.end() : match.end() + 160].removeprefix("`")
            is_open = _OPEN_BEFORE.search(before) or _OPEN_AFTER.match(after)
            is_awaited = (_ONCE.search(before) and _LANDS.match(after)) or (
                len(numbers) == 1 and _ONCE_MERGED.search(line)
            )
            if is_open or is_awaited:
                yield Mention(match[0], number, match.start()), "number" if match in numbers else "branch"


@fixture(reach=FailureClaims.reach, slow=True)
def outdated_statuses(memory: Memory, _session: Session) -> Sequence[DeadCitation]:
    return dead_of_any([StatusClaims, DecisionClaims, FailureClaims], memory, _session)
