"""The store of instruction files: what every agent names, with each text in it once."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from weakref import WeakKeyDictionary

from memlint.engine.agent import Agent, InstructionFile, LoadLimit
from memlint.memory import front_matter
from memlint.memory.markdown import Markdown, WrittenLink, beside
from memlint.model import Store, Tree, is_markdown

_MOST_HOPS = 16


class Instructions(Agent):
    layout, rank = "instructions", 1000

    def __init__(self, agents: Sequence[Agent]) -> None:
        self._agents = sorted(agents, key=lambda agent: agent.rank)
        self._known: WeakKeyDictionary[Tree, Mapping[Agent, Sequence[InstructionFile]]] = WeakKeyDictionary()
        self.lenient_keys = [key for agent in agents for key in agent.lenient_keys]

    def by_agent(self, tree: Tree) -> Mapping[Agent, Sequence[InstructionFile]]:
        if tree not in self._known:
            self._known[tree] = {agent: list(agent.instruction_files(tree)) for agent in self._agents}
        return self._known[tree]

    def stores(self, tree: Tree) -> Iterator[Store]:
        if originals := self.originals(tree):
            loaded = {originals[file.path] for file in self._files(tree) if file.at_start and file.path in originals}
            yield Store(
                ".", self.layout, sorted(set(originals.values())), always_loaded=loaded, holds_instructions=True
            )

    def load_limits(self, store: Store, tree: Tree) -> Mapping[str, LoadLimit]:
        """Of several agents' limits on one text, the tightest."""
        originals = self.originals(tree)
        limits = [(originals[f.path], f.limit) for f in self._files(tree) if f.limit and f.path in originals]
        return dict(sorted(limits, key=lambda pair: _room(pair[1]), reverse=True))

    def links(self, markdown: Markdown) -> Iterable[WrittenLink]:
        return dict.fromkeys(link for agent in self._agents for link in agent.imports(markdown))

    def originals(self, tree: Tree) -> Mapping[str, str]:
        """For each instruction file, the one that is checked: itself, or what it is a link to or a copy of."""
        generated = {path for agent in self._agents for path in agent.generated_files}
        real = {file.path: real_path(tree, file.path) for file in self._files(tree) if file.path not in generated}
        first: dict[tuple[str, str], str] = {}
        original = {}
        for path in sorted(filter(is_markdown, set(real.values())), key=lambda path: (path.startswith("."), path)):
            text = tree.text(path)
            body = text[front_matter.body_start(text) :].strip()
            original[path] = first.setdefault((home_of(path), body), path) if body else path
        return {path: original[target] for path, target in real.items() if target in original}

    def _files(self, tree: Tree) -> Iterator[InstructionFile]:
        return (file for files in self.by_agent(tree).values() for file in files)


def _room(limit: LoadLimit) -> float:
    """A limit that an option holds is one that the user knows of, so it comes first."""
    own, shared = (0 if isinstance(most, str) else most for most in (limit.characters, limit.shared))
    return min(own, max(0, shared - limit.spent))


def home_of(path: str) -> str:
    """The folder that an instruction file speaks for: `web` for `web/AGENTS.md` and `web/.cursor/rules/a.mdc`."""
    return re.split(r"(?:^|/)\.", posixpath.dirname(path), maxsplit=1)[0] or "."


def real_path(tree: Tree, path: str) -> str:
    """The file that a link leads to. A link that leads out or nowhere stands for itself."""
    current = path
    for _ in range(_MOST_HOPS):
        if (target := tree.link_target(current)) is None:
            return current if current in tree else path
        current = beside(current, target)
    return path
