"""The links and code in a memory's Markdown."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import unquote

_SCHEME = re.compile(r"[a-zA-Z][\w+.-]{1,30}:")
_ENTRY_START = re.compile(r"[ \t]*+(?:[-*+]|\d{1,9}[.)]|\|)[ \t]")
# Headings and entries with no other markup, as most indexes are, need no parser.
_WORDS = r"[^\n\[\]()<`\\]*+"
_PLAIN_INDEX = re.compile(rf"(?:(?:- \[{_WORDS}\]\([\w./-]++(?<=\.md)\){_WORDS}|#{_WORDS}|)\n)++")
_LINK_TO_MARKDOWN = re.compile(r"\]\(<?([^()<>\n#]{1,300}\.md)[#>) ]|\[\[([^\[\]\n|#]{1,300})[|#\]]")


class Link(NamedTuple):
    line: int
    target: str
    """As written, with any `#part`."""
    is_wiki: bool = False

    @property
    def file(self) -> str | None:
        """The path that it names; None for a URL or a place in the same file."""
        if _SCHEME.match(self.target) and not self.is_wiki:
            return None
        return unquote(self.target.split("#")[0]).strip() or None


def _events(body: str, first_line: int) -> Iterator[tuple[dict[str, Any], int, int]]:
    """Each event that opens something, with its first and last line."""
    import pyromark

    options = pyromark.Options.ENABLE_WIKILINKS | pyromark.Options.ENABLE_FOOTNOTES
    data = body.encode()
    line, position = first_line, 0
    event: Any
    for event, span in pyromark.events_with_range(body, options=options):
        opened = event.get("Start") if isinstance(event, dict) else None
        if isinstance(opened, dict) and ("Link" in opened or "CodeBlock" in opened):
            line += data.count(b"\n", position, span["start"])
            position = span["start"]
            yield opened, line, line + data.count(b"\n", position, span["end"] - 1)


def links(body: str, first_line: int = 1) -> list[Link]:
    """Markdown links and wikilinks, leaving out what only looks like one in code or a comment."""
    if "](" not in body and "[[" not in body and "]:" not in body:
        return []
    if _PLAIN_INDEX.fullmatch(body):
        lines = enumerate(body.split("\n"), first_line)
        return [
            Link(number, line[line.index("](") + 2 : line.index(".md)") + 3]) for number, line in lines if "](" in line
        ]
    return [
        Link(line, link["dest_url"], isinstance(link["link_type"], dict))
        for opened, line, _ in _events(body, first_line)
        if (link := opened.get("Link")) and link["link_type"] not in ("Email", "Autolink")
    ]


def code_block_lines(body: str, first_line: int = 1) -> set[int]:
    if "```" not in body and "~~~" not in body and "\n\n    " not in body:
        return set()
    return {
        number
        for opened, first, last in _events(body, first_line)
        if "CodeBlock" in opened
        for number in range(first, last + 1)
    }


def is_entry(line: str) -> bool:
    """Whether the line is a list item or a table row, as an index entry is."""
    return bool(_ENTRY_START.match(line))


def listed_files(index: str, text: str) -> set[str]:
    """A quick look at which files an index lists, for telling an index from prose."""
    return {
        beside(index, unquote(link) if link else f"{wiki.strip().removesuffix('.md')}.md")
        for line in text.split("\n")
        if is_entry(line)
        for link, wiki in _LINK_TO_MARKDOWN.findall(line)
    }


def beside(path: str, relative: str) -> str:
    """The path that `relative` names when written in the file at `path`."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), relative))
