"""Paths that a memory gives in other ways than in full: as a glob, by a stem, or in the drawing of a tree."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache

from memlint.checks.claims.mentions import LONGEST_LINE, Mention, lines_with
from memlint.patterns import regex

# At least one plain folder, since `*.py` alone speaks of any project.
_GLOB = regex(
    r"(?<![\w@./*{}<>~$\\\]-])(?:\*\*/)?(?>(?:[\w.@-]++/)+)[\w.-]*+(?:\*|\{[\w.,/-]++\})[\w./*{},-]*+", re.ASCII
)
_WILDCARD_AFTER_A_FOLDER = regex(r"/[\w.-]*+[*{]")
_GLOB_PART = regex(r"\*\*/?|\*|\{[^{}]*+\}|[^*{]++|\{")
_MOST_WILDCARDS = 5
_STEM = regex(r"(?<![\w./\\-])[A-Za-z]\w*+(?>(?:-\w++)+)(?![/\\-]|\.\w)", re.ASCII)
_HAS_A_STEM = regex(r"-(?<=\w-)(?:[A-Z]|\w++-\w)", re.ASCII)
_ENDS_A_FOLDER = regex(r"/\s")
_BRANCH = regex(
    r"(?P<indent>[ \t\u00a0│|]*+(?:[├└+`\\]?[─-]{1,4}+ ?)?)(?P<name>(?:^/)?[\w.@\[(][\w.@\[\]()/-]*+)(?=\s|$)"
)


def glob_mentions(text: str) -> Iterator[Mention]:
    for number, line in lines_with(text, _WILDCARD_AFTER_A_FOLDER):
        if len(line) <= LONGEST_LINE:
            for found in _GLOB.finditer(line):
                glob = found[0].rstrip(".,")
                # Outside code, the stars at the end close bold text.
                is_emphasis = glob.endswith("*") and not line.startswith(("`", '"', "'"), found.end())
                is_placeholder = "{" in glob and "," not in glob
                if not (is_emphasis or is_placeholder) and glob.count("*") + glob.count("{") <= _MOST_WILDCARDS:
                    yield Mention(glob, number, found.start())


def glob_folder(glob: str) -> str:
    """The plain folders that it starts with."""
    return re.split(r"[*{]", glob.removeprefix("**/").removeprefix("./"))[0].rpartition("/")[0] + "/"


@lru_cache(256)
def glob_pattern(glob: str) -> re.Pattern[str]:
    """For the part of a file's path that follows `glob_folder`. It may name a folder, or leave out an extension."""
    rest = glob.removeprefix("**/").removeprefix("./").removeprefix(glob_folder(glob)).rstrip("/")
    return re.compile("".join(map(_as_regex, _GLOB_PART.findall(rest))) + r"(?:$|[/.])")


def _as_regex(part: str) -> str:
    if part.startswith("{") and part.endswith("}"):
        return f"(?:{'|'.join(map(_as_regex, part[1:-1].rstrip('/').split(',')))})"
    return {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*"}.get(part) or re.escape(part)


def is_telling_stem(stem: str) -> bool:
    """`deploy-to-staging` and `Invoke-Tests` can only be names, where `rate-limit` is a turn of phrase."""
    return bool(_STEM.fullmatch(stem)) and (stem.count("-") > 1 or stem.partition("-")[2][0].isupper())


def stem_mentions(lines: Sequence[str], stems: Collection[str]) -> Iterator[Mention]:
    for number, line in enumerate(lines, 1):
        if "-" in line[2:] and _HAS_A_STEM.search(line) and len(line) <= LONGEST_LINE:
            yield from (Mention(found[0], number, found.start()) for found in _STEM.finditer(line) if found[0] in stems)


def may_hold_a_drawing(text: str) -> bool:
    return "─" in text or bool(_ENDS_A_FOLDER.search(text))


def drawn_entries(lines: Sequence[str], code_lines: Collection[int]) -> Iterator[tuple[Mention, list[str]]]:
    """Each name in the drawing of a tree, with the folders above it."""
    above: list[tuple[int, str]] = []
    for number in sorted(code_lines):
        line = lines[number - 1]
        if not line.strip(" │|"):
            continue
        entry = _BRANCH.match(line)
        if entry is None or number - 1 not in code_lines:
            above = above if "─" in line else []
            continue
        column, name = entry.start("name"), entry["name"]
        above = [folder for folder in above if folder[0] < column]
        if above and name.strip("."):
            yield Mention(name, number, column), [folder for _, folder in above]
        if above or name.endswith("/") or "─" in line or (number < len(lines) and "─" in lines[number]):
            above.append((column, name.rstrip("/")))
