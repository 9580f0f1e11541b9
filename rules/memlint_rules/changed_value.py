import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from memlint import DeadCitation, Finding, Fix, Memory, rule
from memlint_rules._drift import finding_for

_VALUE = re.compile(
    r"""(?:(?P<number>\d[\d_,.]*)(?:\.[x*])*\+?|(?P<truth>(?i:true|false))|["'](?P<text>[^"']*)["'])$"""
)
_SHAPES = {"number": r"\d[\d_.]*", "truth": r"(?i)true|false", "text": r"""[^"'`\\]{1,80}"""}
_TELLS_OF_A_TIME = re.compile(r"(?i)\b(?:since|until|before|after|from|as of|in|than) [`*]*$")
_GOES_ON = re.compile(r"[`*]* (?!(?:and|or|for|with|on|in|as|via|by)\b)[a-z]")


@rule("changed-value", level="warning", review_weight=6, tell_agent=True, affected_by=())
def changed_value(memory: Memory, changed_values: Sequence[DeadCitation]) -> Iterator[Finding]:
    """The memory gives a value or a version that git shows has since changed.

    It covers constants, keys in settings, and the versions of libraries and runtimes. The code must once have agreed
    with the line, and every definition must now say otherwise. The finding gives the present value. A version that
    differs only in its third number is a note, and a memory that gives the new value further down is left alone.
    It also covers a function's parameters, and the number of files in a folder, tests in a file or items in a list.

    Example: a memory says `MAX_ROWS = 40_000`, and a later commit raises that to 60000.

    Remedy: edit the line, or keep it with `<!-- memlint: ignore changed-value -->`.
    `memlint check --fix --unsafe-fixes` puts the present value in.
    """
    for citation in changed_values:
        fix = None if citation.doubt else _updated(citation, memory.lines[citation.line - 1])
        finding = finding_for(replace(citation, unsafe_fix=fix), "changed-value")
        yield replace(finding, message=finding.message.replace(citation.cited, _plain(citation.cited), 1))


def _plain(cited: str) -> str:
    """The words run from the name to the value, so they may hold Markdown, and half a pair of quotes or brackets."""
    words = cited.replace("**", "").replace("`", "")
    return '"' * (words.count('"') % 2) + words + ")" * (words.count("(") - words.count(")"))


def _updated(citation: DeadCitation, line: str) -> Fix | None:
    """None where the line speaks of that very version, as "since Python 3.10" and "Ruff 0.4 crashes" do."""
    start, value, now = (citation.column or 1) - 1, _VALUE.search(citation.cited), citation.now
    if not (value and value.lastgroup and now and re.fullmatch(_SHAPES[value.lastgroup], now)):
        return None
    old, is_version = value[value.lastgroup], not re.search(r"[=:|`]", citation.cited) or now.count(".") > 1
    if is_version:
        if _TELLS_OF_A_TIME.search(line, 0, start) or _GOES_ON.match(line, start + len(citation.cited)):
            return None
        now = ".".join(now.split(".")[: old.count(".") + 1]) if value.lastgroup == "number" else now
    return Fix(citation.line, old, now, start + value.start(value.lastgroup)) if now != old else None
