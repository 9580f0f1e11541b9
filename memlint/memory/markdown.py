"""The links, code spans and code blocks in Markdown, with their lines and columns."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import Any, Literal, NamedTuple
from urllib.parse import unquote

import pyromark

from memlint.patterns import regex

_SCHEME = regex(r"[a-zA-Z][\w+.-]{1,30}:")
_ENTRY_START = regex(r"[ \t]*+(?:[-*+]|\d{1,9}[.)]|\|)[ \t]")
_FENCE = regex(r" {0,3}```([^`\s]*+)[^`]*+")
_MARKDOWN = ("markdown", "md", "mdc", "mdx")
# To Markdown, a fence right below `<example>` is HTML. To its author and to an agent, it is code.
_TAG_ABOVE_A_FENCE = regex(r"^[ \t]*+</?\w[^<>\n]*+>[ \t]*+(?=\n[ \t]*+```)", re.MULTILINE)
_INDENT = b"    "
# Each element that is read here starts with one of these.
_OPENERS = (b"`", b"[", b"<", b"~~~", b"\t", _INDENT)
_OPTIONS = pyromark.Options.ENABLE_WIKILINKS | pyromark.Options.ENABLE_FOOTNOTES


class WrittenLink(NamedTuple):
    line: int
    target: str
    """With any `#part`."""
    start: int
    end: int
    """The columns of the whole link on its first line, counted from 0."""
    kind: Literal["markdown", "wiki", "name", "import"] = "markdown"
    """A `name` is an agent's own syntax for a path from the store, without its ending. An `import`, such as
    `@docs/style.md`, is a path from the file that holds it, and brings that file's text in."""

    @property
    def file(self) -> str | None:
        """The path that it names; None for a URL or a place in the same file."""
        if _SCHEME.match(self.target) and self.kind == "markdown":
            return None
        return unquote(self.target.split("#")[0]).strip() or None


class CodeSpan(NamedTuple):
    text: str
    """What stands between the backticks."""
    line: int
    column: int


class _Element(NamedTuple):
    kind: str
    details: Any
    source: str
    line: int
    column: int

    @property
    def lines(self) -> range:
        return range(self.line, self.line + self.source.count("\n", 0, -1) + 1)


class Markdown:
    """A text whose Markdown starts on `body_line`. It is parsed once, when first asked."""

    def __init__(self, text: str, body_line: int = 1) -> None:
        self.text, self.body_line = text, body_line

    @cached_property
    def links(self) -> Sequence[WrittenLink]:
        """Markdown links and wikilinks, leaving out what only looks like one in code or a comment."""
        return [
            WrittenLink(
                link.line,
                link.details["dest_url"],
                link.column,
                link.column + len(link.source.partition("\n")[0]),
                "wiki" if isinstance(link.details["link_type"], dict) else "markdown",
            )
            for link in (self._of_kind("Link") if "[" in self.text else ())
            if link.details["link_type"] not in ("Email", "Autolink")
        ]

    @cached_property
    def code_lines(self) -> Collection[int]:
        """The lines of code blocks, fenced or indented."""
        return {number for block in self._of_kind("CodeBlock") for number in block.lines}

    @cached_property
    def code_spans(self) -> Sequence[CodeSpan]:
        """In order. Backticks count in a header, a code block and HTML too, where authors use them all the same."""
        if "`" not in self.text:
            return []
        spans = list(self._of_kind("Code"))
        html = (number for block in self._of_kind("HtmlBlock") for number in block.lines)
        lines = self.text.split("\n")
        for number in (*range(1, self.body_line), *self.code_lines, *html):
            line = lines[number - 1]
            if (start := line.find("`")) >= 0:
                found = (element for element in _elements(line[start:], number) if element.kind == "Code")
                spans += (span._replace(column=start + span.column) for span in found)
        return sorted(map(_code_span, spans), key=lambda span: (span.line, span.column))

    def _of_kind(self, kind: str) -> Iterator[_Element]:
        return (element for element in self._parsed if element.kind == kind)

    @cached_property
    def _parsed(self) -> list[_Element]:
        body = self.text.split("\n", self.body_line - 1)[-1]
        body = _with_samples_fenced(body) if "```m" in body and "````" not in body else body
        return list(_elements(_TAG_ABOVE_A_FENCE.sub("", body) if ">\n" in body else body, self.body_line))


def _with_samples_fenced(body: str) -> str:
    """With longer fences around each sample of Markdown.

    Authors nest a block in one with fences of the same length. Read strictly, that swaps code and prose from there on.
    """
    lines = body.split("\n")
    opened: list[tuple[int, str]] = []
    for index, line in enumerate(lines):
        if fence := _FENCE.fullmatch(line):
            if not opened or (fence[1] and opened[-1][1] in _MARKDOWN):
                opened.append((index, fence[1]))
            elif not fence[1]:
                start, language = opened.pop()
                if language in _MARKDOWN and not opened:
                    lines[start], lines[index] = (lines[at].replace("`", "``", 1) for at in (start, index))
    return "\n".join(lines)


def _code_span(span: _Element) -> CodeSpan:
    ticks = len(span.source) - len(span.source.lstrip("`"))
    return CodeSpan(span.source[ticks:-ticks], span.line, span.column + ticks)


def _elements(text: str, line: int) -> Iterator[_Element]:
    data, position, column = text.encode(), 0, 0
    last_start = max(map(data.rfind, _OPENERS)) + len(_INDENT)
    event: Any
    for event, span in pyromark.events_with_range(text, options=_OPTIONS):
        if span["start"] > last_start:
            break
        opened = event.get("Start", event) if isinstance(event, dict) else None
        if not isinstance(opened, dict):
            kind, details = opened, None
        elif "Text" in opened or "End" in opened:
            continue
        else:
            kind, details = next(iter(opened.items()))
        if kind in ("Link", "Code", "CodeBlock", "HtmlBlock"):
            # The parser counts bytes.
            passed, position = data[position : span["start"]].decode(), span["start"]
            line += passed.count("\n")
            column = len(passed.rpartition("\n")[2]) + (0 if "\n" in passed else column)
            yield _Element(kind, details, data[position : span["end"]].decode(), line, column)


def is_entry(line: str) -> bool:
    """Whether the line is a list item or a table row, as an index entry is."""
    return bool(_ENTRY_START.match(line))


def listed_files(index: str, text: str) -> set[str]:
    """The Markdown files that an index's entries lead to."""
    lines = text.split("\n")
    names = (
        file if link.kind == "markdown" else f"{file.removesuffix('.md')}.md"
        for link in Markdown(text).links
        if is_entry(lines[link.line - 1]) and (file := link.file)
    )
    return {beside(index, name) for name in names if name.endswith(".md")}


def beside(path: str, relative: str) -> str:
    """The path that `relative` names when written in the file at `path`."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), relative))
