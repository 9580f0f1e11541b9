"""Finding instruction files, what they import, and the globs that scope a rule."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterable, Iterator

from memlint import Markdown, Tree, WrittenLink
from memlint.agents.support.layouts import NO_STORE_BELOW, all_folders_holding, inside
from memlint.engine.agent import InstructionFile
from memlint.engine.instructions import home_of, real_path
from memlint.memory import front_matter
from memlint.memory.markdown import beside
from memlint.model import is_markdown
from memlint.patterns import regex

_IMPORT = regex(r"(?<![^\s*\[])@((?>(?:[\w./~-]|\\ ){1,500}))(?:#[\w-]*+)?(?![<{$])")
_COMMENT = regex(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_GLOB = regex(r"(?>(?:\{[^{}]*+\}|[^,])+)")
_TESTS = regex(r"(?:^|/)_*tests?_*$")


def _is_in_use(folder: str) -> bool:
    """A folder of tests may have instructions of its own, but those further down are its fixtures."""
    return not NO_STORE_BELOW.search(f"{_TESTS.sub('', folder)}/")


def files_named(tree: Tree, name: str) -> list[str]:
    """In any folder that is no template, fixture or vendored code."""
    folders = filter(_is_in_use, all_folders_holding(tree, name))
    return [inside(folder, name) for folder in folders if not _is_another_project(tree, folder)]


def _is_another_project(tree: Tree, folder: str) -> bool:
    """A backup of an agent's home may hold the agent's own source. Elsewhere, such a folder is a package."""
    top = folder.partition("/")[0]
    return top != "." and "SOUL.md" in tree and all(f"{top}/{name}" in tree for name in ("LICENSE", "CONTRIBUTING.md"))


def files_under(tree: Tree, folder: str) -> list[str]:
    """The Markdown in each folder whose path ends so. At the root, that may be a link to another."""
    found = (path for path in tree.markdown() if folder in path and f"/{folder}/" in f"/{path}")
    target = tree.link_target(folder)
    linked = tree.markdown(beside(folder, target)) if target else ()
    return [*(path for path in found if _is_in_use(f"/{path}".partition(f"/{folder}/")[0])), *linked]


def at_root(tree: Tree, *paths: str) -> list[InstructionFile]:
    """Those of these files that are there, as loaded at every start."""
    return [InstructionFile(path, at_start=True) for path in paths if path in tree]


def rule_file(tree: Tree, path: str, key: str, is_always: bool | None = None) -> InstructionFile:
    """A rule whose globs are under `key`. By default, one with none always loads."""
    header = front_matter.parse(tree.text(path))
    globs = [] if is_always else _globs(header.meta.get(key))
    at_start = home_of(path) == "." and (not globs if is_always is None else is_always)
    return InstructionFile(path, at_start, globs, header.key_lines.get(key))


def _globs(value: object) -> list[str]:
    """From a list, or from text that parts them by commas, which may be a list that did not parse."""
    texts = [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]
    parts = (part for text in texts for part in _GLOB.findall(re.sub(r"^\[(.*)\]$", r"\1", text.strip())))
    return list(filter(None, (part.strip(" \t\n\"'") for part in parts)))


def prose_matches(markdown: Markdown, pattern: re.Pattern[str]) -> Iterator[WrittenLink]:
    """A link to the first group of each match that is in no header, code or comment."""
    if not pattern.search(markdown.text):
        return
    visible = _COMMENT.sub(lambda comment: re.sub(".", " ", comment[0]), markdown.text)
    spans: dict[int, list[range]] = {}
    for span in markdown.code_spans:
        spans.setdefault(span.line, []).append(range(span.column, span.column + len(span.text)))
    for number, line in enumerate(visible.split("\n"), 1):
        for match in pattern.finditer(line) if number >= markdown.body_line else ():
            if number not in markdown.code_lines and not any(match.start() in s for s in spans.get(number, ())):
                yield WrittenLink(number, match[1], match.start(), match.end(), "import")


def _mentions(markdown: Markdown) -> Iterator[WrittenLink]:
    for link in prose_matches(markdown, _IMPORT) if "@" in markdown.text else ():
        target = link.target.rstrip(".")
        yield link._replace(target=target.replace("\\ ", " "), end=link.start + 1 + len(target))


def file_imports(markdown: Markdown) -> Iterator[WrittenLink]:
    """Each `@path` that is surely a file, and no person or package."""
    return (link for link in _mentions(markdown) if is_markdown(link.target) or link.target.startswith(("./", "../")))


def with_imports(tree: Tree, files: Iterable[InstructionFile], depth: int) -> Iterator[InstructionFile]:
    """The files, and what their `@path` imports bring in."""
    seen: set[str] = set()
    given = list(files)
    for at_start in (True, False):
        waiting = deque((file, depth) for file in given if file.at_start == at_start)
        while waiting:
            file, left = waiting.popleft()
            if file.path in seen:
                continue
            seen.add(file.path)
            yield file
            if left and is_markdown(file.path):
                real = real_path(tree, file.path)
                paths = (beside(real, link.target) for link in _mentions(Markdown(tree.text(real))))
                waiting += ((InstructionFile(path, at_start), left - 1) for path in paths if path in tree)
