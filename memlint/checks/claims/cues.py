"""The turns of phrase that mark a line as being about the past, or about work to come.

They are matched against prose in which each piece of code has become `_`. All but `DIRECTS` hold a finding back.
"""

import re

from memlint.patterns import regex


def _cue(pattern: str) -> re.Pattern[str]:
    return regex(pattern, re.IGNORECASE)


_GONE = (
    r"(?:\b(?:remov(?:ed|ing)|deleted|dropped|renamed|moved|replace[ds]|retired|supersede[ds]|deprecated|obsolete|gone|former"
    r"|formerly|previously|no longer|not? exists?|there (?:is|are) \**no|bring (?:it )?back|reintroduce"
    r"|recreate|(?:merged|folded) into|(?<!is )(?<!are )split into|migrated|eliminated|is unused)\b|n't exist"
    r"|削除済|は削除|廃止|已删|删除|已移除|废弃|退役|삭제됨|제거됨|폐기됨|удал[её]н|supprimé|eliminad[oa]|removid[oa]|entfernt|gelöscht)"
)
_JOINT = r"(?:,? (?:and|or) |, ?| ?[/+&] ?)"
GONE = _cue(_GONE)
# In "renamed to X" and "X, moved from Y", X is what took the other's place.
GONE_BEFORE = _cue(rf"{_GONE}(?:(?!\b(?:to|into|by|with|as|in|from)\b)[^_;,]){{0,24}}(?:_{_JOINT}){{0,8}}$")
GONE_AFTER = _cue(rf"(?>(?:{_JOINT}_){{0,8}})(?: _)?[^_;]{{0,32}}?{_GONE}(?! from _| out| here)")
SET_ASIDE = _cue(
    r"\b(?:(?:no|old|earlier|legacy) (?:\w+ )?|(?:not|never|without|instead of|unlike|except) "
    r"(?:(?:raw|plain|bare|manual|direct|hand-\w++) )?(?:_,? (?:and |or )?)*"
    r"|(?:moved|renamed) from )\**$|(?:(?<![还還复復])[原旧舊]|[无無](?:[独獨]立|[单單][独獨])?|[没沒]有) ?\**$"
)
DIRECTS = _cue(
    r"(?:^[\W\d]*+|[:,]\** \**|\b(?:always|must|should|then|first) )"
    r"(?:use|run|call|see|read|import|invoke|follow)\b[^;]{0,40}$"
)
FORBIDS = _cue(r"\b(?:not|never|avoid)\b|n't\b")
SHOWS_A_STYLE = _cue(
    r"(?:(?:[_-]|camel|pascal)case|naming|prefix|suffix)\b[^;]{0,30}(?:e\.g\.|\(|like|such as|example)|命名"
    r"|(?:[_-]|camel|pascal)case\**:\** "
)
IF_THERE = _cue(
    r"[^_]{0,60}\b(?:if|when|where) (?:it is |it )?(?:present|exists?|available)\b"
    r"|\** (?:is|stays) (?:disabled|unset|not (?:set|used))\W*$"
)
CONDITION, EXISTS = _cue(r"\b(?:if|unless|whether) \**$"), _cue(r"\** (?:still )?(?:exists?|is present)\b")
TO_COME = _cue(r"[^_]{0,60}\((?:planned|future|todo|phase \d++\+)\)")
TO_BE_MADE = _cue(r"\bnew (?:file|module|folder|directory) at \**$")
FOR_A_CASE = _cue(r"^\W*+(?:for|if using) \**$|\b(?:e\.g\.|for example),? \**$")
MOVES_TO = _cue(r"\b(?:migrat(?:e|ing|ion)|upgrad(?:e|ing)|mov(?:e|ing)) to \**$")
A_MOVE = _cue(r"\** (?:migration|upgrade)\b")
ONE_OF_MANY = _cue(r"(?:\b(?:e\.g\.|such as|for example|(?:tools|libraries|packages) like)|例)[^)]{0,60}$")
ANY_OF_ITS_KIND = _cue(r"\b(?:its|their|each|every|any|nested|per-\w++) (?:own )?$")
FOR_EACH = _cue(r"\W*+(?:each|every)\b.*:\**$|#++ \W*+(?:add|creat)\w*+ (?:an? )?new\b")
MAKES = _cue(r"\b(?:creates|generates)\b[^;]{0,60}$")
AN_OUTPUT = _cue(r"(?:\boutputs?\W*+|\*\* ?→ ?)$")
LEADS_TO_AN_EXAMPLE = _cue(r"\W*+(?:example|sample)(?: output)?\W*+$")
OPENS_AN_EXAMPLE = _cue(r"\W*+example\**:")
BANS = _cue(r"(?:\b(?:never|do not|don't|avoid) (?:run|use|call|import|running|using) |严禁|禁止)[^;:,，]{0,40}$")  # noqa: RUF001
ENDS_A_BAN = _cue(r"[.!。—(]\s|[。—(]| - |\b(?:in|from|without|outside|before|after|unless|except|but|see)\b")
MARKS_A_MISTAKE = _cue(r"\s*+(?://|#|--) ?(?:[❌✗]|(?:bad|ng|wrong|incorrect|avoid|don't)\b)")
LEADS_TO_A_MISTAKE = _cue(
    r"[#*\s]*+(?:[❌✗].{0,40}|(?:bad|wrong|incorrect|avoid|don't|anti-?pattern)(?: example)?\W*+)$"
)
AN_EXAMPLE = _cue(rf"\b(?:such as|for example,?|example:|(?<!just )like) (?:_{_JOINT}){{0,8}}\**$")
STYLE_GUIDE = _cue(
    r"(?:cod(?:e|ing)[-_ ](?:style|rules|standards|conventions)|style[-_ ]?guide|best[-_ ]practices)[^/]*$"
)
OF_NAMING = _cue(r"\bnaming\b|命名")
MARKS_A_SAMPLE = _cue(r"\s*+(?://|#|--) ?(?:[✅❌✓✗]|(?:good|bad|ok|ng|correct|wrong|incorrect|avoid|don't)\b)")
COLUMN_OF_THE_UNWANTED = _cue(
    r"\s*+[❌✗].*|\W*+(?:instead of|don't|do not|avoid|never|bad|wrong|old|before|deprecated|removed)"
    r"(?: use| name| path)?\W*+"
)
KEEPS_DATA = _cue(r"\b(?:storage|outputs?|caches?|logs|uploads|generated|runtime|temporary)\b")
OF_TODAY = _cue(r"\b(?:now|currently)\b")
LEGACY = _cue(r"\blegacy\b")
POINTS_ON = _cue(r"\** ?(?:→|->|=>|⇒)(?![^→>]*+[→>])")

# Participles that describe how things are: "Used by X", "X, defined in Y".
_STATE = (
    r"(?:used|shared|based|located|defined|stored|related|required|embed|need|seed|speed|feed|applied|configured"
    r"|called|advanced|detailed|centralized|unified|automated|generated|protected|enforced|handled|managed"
    r"|documented|preferred|recommended|expected|supported|allowed|implemented in)\b"
)
_DID = rf"(?!{_STATE})(?:[a-z]{{2,20}}ed|wrote|built|made|ran|found|kept|rewrote|broke|took|gave)\b"
PAST = _cue(r"\b(?:was|were|had|did|didn't|wasn't|became|originally|previously|first (?:seen|observed))\b")
OPENS_IN_THE_PAST = _cue(rf"[\W\d]*+(?:[^:_]{{1,24}}:\W++)?{_DID}(?!\**:)")
ACTED = _cue(rf"\** {_DID}(?! (?:by|in|via|at|for|with|as|on|through)\b)")
ORDER = _cue(r"[\W\d]*+(?:(?:create|delete|remove|rename|move|replace|migrate|split|extract)\b|add _)")
TICK = _cue(r"\[[ x]\]|[✅✔☑]")
EVENT = _cue(r"\b(?:PR|commit) ?#?\d|\b(?=[a-f]{0,39}\d)(?=\d{0,39}[a-f])[0-9a-f]{7,40}\b")
_DAY = (
    r"\b(?-i:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?"
    r"|Nov(?:ember)?|Dec(?:ember)?)\.? [0-3]?\d(?:st|nd|rd|th)?\b"
)
_TIME = r"(?:\d++\.(?= ))?\W*+(?:\d{1,4}[/.-]\d\d?[/.-]\d{1,4},? )?\d\d?:\d\d\b"
OPENS_WITH_A_TIME = _cue(_TIME)
TESTIMONY = _cue(
    rf"\W*+{_DAY}|{_TIME}|\W*+20\d\d-\d\d-\d\d"
    r"|\W*+[\w ]{1,24} (?-i:DONE)\W*:|[\W\d]*+(?:evidence|(?:first |last )?seen|incident|origin|resolved|fixed|done)\b"
)

_WORK = (
    r"completed?|completion|done|finished|resolved|fix(?:e[ds])?|session|phase\d*+|sprint\d*+|plan|proposal|progress"
    r"|refactor(?:ing)?|restructur(?:e|ing)|audit|incident|findings|deprecat(?:ed|ions?)|historical"
)
_WORK_ELSEWHERE = r"完了|完成|修正|修复|修復|変更|実施|記録|记录|완료|수정"
_A_SPECIFICATION = r"prd|feature spec(?:ification)?"
RECORD_HEADING = _cue(
    rf"\b(?:{_WORK}|changes|changed|modified|created|added|removed|deleted|reviewed|history|changelog|recent|previous"
    r"|files (?:edited|touched|to (?:modify|create|change))|evidence|root cause|results|planned|proposed|future|todo"
    r"|next steps|before"
    rf"|accomplishments|achievements|deliverables|legacy|what (?:was|we|happened))\b"
    rf"|{_WORK_ELSEWHERE}|已删|已移除|废弃|削除済|廃止|삭제됨"
    r"|недавние|последние изменения|будущее|\(архив|最近|최근"
    r"|\b(?:recientes|recentes|récent(?:e?s)?|letzte änderungen)\b"
)
RECORD_TITLE = _cue(
    rf"\b(?:{_WORK}|migrate|migration|implementation|retrospective|postmortem|handoff|checkpoint|investigation"
    rf"|achievements|accomplishments|{_A_SPECIFICATION}"
    rf"|pr ?\d+|issue ?\d+)\b|(?<![\w-])(?:report|review|analysis|log|issues found)\W*$|{_WORK_ELSEWHERE}"
    r"|(?:报告|報告|总结|總結|보고서)\W*$"
)
MARKED_DONE = regex(r"\*\*(?:Status\W++(?i:completed?|done|resolved)\b|.*\bCOMPLETED\W*+$)")
CLOSED_ON_A_DATE = regex(
    r"(?:\b(?:COMPLETED?|DONE|SHIPPED|RESOLVED|FIXED|MERGED|CLOSED)\W{1,4}|^[>*\s]*+[✅✔].{1,16})20\d\d-\d\d-\d\d"
)
MONTH_AND_DAY = _cue(
    r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*+\.? (?:\d\d?(?:st|nd|rd|th)?, )?20\d\d\b|20\d\d年"
    rf"|^\W*+{_DAY}|\({_DAY}\)"
)
PLAN_TITLE = _cue(rf"\b(?:plan|proposal|analysis|{_A_SPECIFICATION})\b")
REVIEW_TITLE = _cue(r"\b(?:review|report|audit|retrospective|postmortem)(?:\W*$|:)")
STANDING_TITLE = _cue(r"\b(?:checklist|guide(?:lines)?|strategy|conventions?|task completion)\b")
DECISION_TITLE = _cue(r"\W*+(?:adr|decision record)\b")
