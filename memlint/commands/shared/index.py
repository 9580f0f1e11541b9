"""Keeping a store's index in step with memories that go and come back."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from urllib.parse import quote

from memlint.checks.links.targets import link_targets
from memlint.commands.shared.workspace import Workspace
from memlint.engine.session import Session
from memlint.memory.markdown import is_entry
from memlint.model import Store
from memlint.records.decisions import IndexLine
from memlint.text import decode, line_end_of, readable, saved_lines, unix_lines

# A blank index would count as a lost one.
_NO_ENTRIES = "<!-- No memories are listed here. -->"


class Index:
    def __init__(self, session: Session, workspace: Workspace, store: Store) -> None:
        assert store.index
        self._workspace, self._path, self._links = workspace, store.index, link_targets(session, store)

    def entries(self, text: str) -> dict[str, list[IndexLine]]:
        """The lines of a version of the index, by the memory that they lead to."""
        lines = unix_lines(text).split("\n")
        found: dict[str, dict[IndexLine, None]] = {}
        for reference in self._links.in_text(self._path, readable(text)):
            line = IndexLine(reference.link.line, lines[reference.link.line - 1])
            found.setdefault(reference.found or reference.wanted, {})[line] = None
        return {path: list(entry) for path, entry in found.items()}

    def drop(self, paths: Collection[str]) -> bool:
        return self._workspace.edit(self._path, lambda text: self._without(text, paths))

    def add(self, entries: Mapping[str, Sequence[IndexLine]]) -> bool:
        """Put these lines back where they were. A memory with none gets a plain entry."""
        return self._workspace.edit(self._path, lambda text: self._with(text, entries))

    def _without(self, text: str, paths: Collection[str]) -> str:
        lines = saved_lines(text)
        references = self._links.in_text(self._path, readable(text))
        dead = [r.link for r in references if (r.found or r.wanted) in paths]
        still_needed = {r.link.line for r in references if (r.found or r.wanted) not in paths and r.found}
        for link in dead:
            line = lines[link.line - 1]
            is_only_an_entry = is_entry(line) and link.line not in still_needed
            lines[link.line - 1] = "" if is_only_an_entry else _unlinked(line, link.target)
        kept = "".join(lines)
        return kept if kept.strip() or not dead else _NO_ENTRIES + line_end_of(text)

    def _with(self, text: str, entries: Mapping[str, Sequence[IndexLine]]) -> str:
        listed, end = self.entries(text), line_end_of(text)
        missing = {path: old for path, old in entries.items() if path not in listed}
        if not missing:
            return text
        lines = [line for line in saved_lines(text) if line.strip() != _NO_ENTRIES]
        if lines and not lines[-1].endswith(("\n", "\r")):
            lines[-1] += end
        returning = {line for old in missing.values() for line in old if self._is_free(line, listed)}
        for number, line in sorted(returning):
            lines.insert(number - 1, line + end)
        lines += [self._plain_entry(path) + end for path, old in missing.items() if returning.isdisjoint(old)]
        return "".join(lines)

    def _is_free(self, line: IndexLine, listed: Iterable[str]) -> bool:
        """Whether the line can go back without listing another memory twice."""
        return is_entry(line.text) and self.entries(line.text.lstrip()).keys().isdisjoint(listed)

    def _plain_entry(self, path: str) -> str:
        relative = posixpath.relpath(path, posixpath.dirname(self._path) or ".")
        title = re.sub(r"[\W_]+", " ", posixpath.basename(path).removesuffix(".md"))
        return f"- [{title}]({quote(relative, errors='surrogateescape')})"


def _unlinked(line: str, target: str) -> str:
    """The line with the link's words, but no link."""
    written = re.escape(target)
    line = re.sub(rf"\[([^\[\]]{{0,500}})\]\(<?{written}>?(?: [^()]{{0,500}})?\)", r"\1", line)
    return re.sub(rf"\[\[({written})(?:\|[^\[\]]{{0,500}})?\]\]", r"\1", line)


def saved_text(session: Session, path: str) -> str:
    """With its stray bytes, so that a line which goes back is as it was."""
    document = session.document(path)
    return decode(session.tree.read(path)) if document.stray_bytes else document.text
