"""What a memory's words and layout say about a citation: is it a claim about today's code, or about the past?"""

from __future__ import annotations

import re
from functools import cached_property

from memlint.evidence.drift.mentions import Mention
from memlint.memory.journals import is_dated
from memlint.memory.markdown import code_block_lines, is_entry
from memlint.model import Memory

_REACH = 160
_CODE = re.compile(r"`[^`\n]*+`|(?<![\w./-])[\w-]*+[./_][\w./-]*\w")
_SENTENCE_END = re.compile(r"[.!?][*)]{0,3}\s|[。！？]")  # noqa: RUF001
_HEADING = re.compile(r"(#{1,6})\s")
_SAYS_GONE = re.compile(
    r"\b(?:removed|deleted|dropped|renamed|moved|replaced|retired|superseded|deprecated|obsolete|gone|formerly|former"
    r"|previously|used to|no longer|not? (?:longer )?exists?|n't exist|there (?:is|are) no|bring (?:it )?back"
    r"|reintroduce|recreate|merged into|folded into|split into|promoted out|migrated|eliminated)\b"
    r"|削除済|廃止|已删除|已移除|已废弃|삭제됨|제거됨|удал[её]н|supprimé|eliminad[oa]|removid[oa]|entfernt|gelöscht",
    re.IGNORECASE,
)
_DENIED = re.compile(r"\b(?:no|not|old|legacy|never|without|instead of|was) (?:\w+ )?[`*]*$", re.IGNORECASE)
_PAST = re.compile(r"\b(?:was|were|had|did|didn't|wasn't|became|originally)\b", re.IGNORECASE)
_OPENS_IN_THE_PAST = re.compile(
    r"[\W\d]*+(?!(?:used|shared|based|located|defined|stored|implemented in|related|required|embed|need|seed|speed"
    r"|feed|applied|configured|called|advanced|detailed|centralized|unified|automated|generated|protected|enforced"
    r"|handled|managed|documented|preferred|recommended|expected|supported|allowed)\b)"
    r"(?:[a-z]{2,20}ed|wrote|built|made|ran|found|split|kept|rewrote)\b",
    re.IGNORECASE,
)
_ORDERS_A_CHANGE = re.compile(r"[\W\d]*+(?:create|delete|remove|rename|move|replace|migrate|split|extract)\b", re.I)
_TASK = re.compile(r"\[[ xX]\]|[✅✔☑]")
_EVENT = re.compile(
    r"\b(?:PR|commit|session) ?#?\d|\b(?=[a-f]{0,39}\d)(?=\d{0,39}[a-f])[0-9a-f]{7,40}\b", re.IGNORECASE
)
_RECORD = re.compile(
    r"\b(?:complete[d]?|done|finished|resolved|fixed|fixes|fix|changes|changed|modified|created|added|updated|removed"
    r"|deleted|history|historical|changelog|recent|previous|evidence|incident|root cause|problem|results?|findings"
    r"|session|phase|sprint|plan|planned|proposed|proposal|todo|next steps|migration|refactor|refactoring|before"
    r"|implementation|summary|report|audit|progress|accomplishments|achievements|deliverables|legacy|deprecated)\b"
    r"|完了|完成|修正|修复|変更|完료|완료|수정",
    re.IGNORECASE,
)
_REPORT = re.compile(
    r"\b(?:complete[d]?|done|finished|resolved|fixed|fixes|fix|session|phase\d*|sprint|plan|proposal|migrate|migration"
    r"|refactor|refactoring|implementation|report|audit|progress|deprecated|retrospective|postmortem|incident|handoff"
    r"|checkpoint|analysis|investigation|findings|pr ?\d+|issue ?\d+)\b",
    re.IGNORECASE,
)


class Wording:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory

    def says_gone(self, mention: Mention) -> bool:
        before, after = self._sentence(mention)
        line = self._memory.lines[mention.line - 1]
        is_struck = "~~" in line[max(0, mention.column - _REACH) : mention.column] and "~~" in after
        return is_struck or bool(_SAYS_GONE.search(_CODE.sub("_", f"{before}_{after}")))

    def doubt(self, mention: Mention) -> str | None:
        """Why the line may be a record or a plan."""
        before, after = self._sentence(mention)
        sentence = _CODE.sub("_", f"{before}{mention.text}{after}")
        opening = self._opening(mention.line)
        if _DENIED.search(before[-40:]):
            return "the line sets it aside"
        if _TASK.search(opening[:12]) or _ORDERS_A_CHANGE.match(sentence):
            return "the line is a task"
        if _PAST.search(sentence) or _OPENS_IN_THE_PAST.match(sentence) or _EVENT.search(sentence):
            return "the line tells of the past"
        if heading := self._recording_headings[mention.line - 1]:
            return f"it stands under a record or a plan (line {heading})"
        return "the memory is a report or a plan" if self._is_report else None

    def is_in_code_block(self, mention: Mention) -> bool:
        return mention.line in self._code_lines

    @cached_property
    def _code_lines(self) -> set[int]:
        return code_block_lines(self._memory.body, self._memory.body_line)

    def _opening(self, number: int) -> str:
        return self._memory.lines[number - 1].lstrip()

    def _sentence(self, mention: Mention) -> tuple[str, str]:
        """What comes before and after it in its sentence, which may be wrapped over several lines."""
        lines, index = self._memory.lines, mention.line - 1
        before = lines[index][max(0, mention.column - _REACH) : mention.column]
        after = lines[index][mention.end : mention.end + _REACH]
        first = last = index
        while len(before) < _REACH and self._continues(first):
            first -= 1
            before = f"{lines[first][-_REACH:].strip()} {before}"
        while len(after) < _REACH and self._continues(last + 1):
            last += 1
            after = f"{after} {lines[last][:_REACH].strip()}"
        return _SENTENCE_END.split(before)[-1], _SENTENCE_END.split(after)[0]

    def _continues(self, index: int) -> bool:
        """Whether the line goes on from the one above."""
        lines = self._memory.lines
        if not self._memory.body_line <= index < len(lines) or index + 1 in self._code_lines:
            return False
        above, line = lines[index - 1].strip(), lines[index].strip()
        return bool(above and line) and above[0] not in "#|" and not is_entry(line) and not line.startswith(("#", "**"))

    @cached_property
    def _recording_headings(self) -> list[int | None]:
        """For each line, the heading or lead-in above it that announces a record or a plan."""
        found: list[int | None] = []
        headings: dict[int, int | None] = {}
        lead_in = None
        for number, line in enumerate(self._memory.lines, 1):
            text = line.strip()[:_REACH]
            is_body = number >= self._memory.body_line and number not in self._code_lines
            if is_body and (heading := _HEADING.match(text)):
                depth, lead_in = len(heading[1]), None
                headings = {level: at for level, at in headings.items() if level < depth}
                headings[depth] = number if depth > 1 and _announces_a_record(text) else None
            elif is_body and text and not line[0].isspace() and (text.endswith((":", "**")) or not is_entry(line)):
                lead_in = number if text.endswith((":", "**")) and _announces_a_record(text) else None
            elif lead_in and is_entry(self._memory.lines[lead_in - 1]) and text and not line[0].isspace():
                lead_in = None
            found.append(lead_in or next(filter(None, headings.values()), None))
        return found

    @cached_property
    def _is_report(self) -> bool:
        memory = self._memory
        title = next((line for line in memory.lines[memory.body_line - 1 :][:5] if line.startswith("# ")), "")
        name = re.sub(r"[-_.]", " ", memory.path.rpartition("/")[2])
        return bool(_REPORT.search(name) or _REPORT.search(title[:_REACH]))


def _announces_a_record(heading: str) -> bool:
    return is_dated(heading) or any(pattern.search(_CODE.sub("_", heading)) for pattern in (_RECORD, _TASK, _EVENT))
