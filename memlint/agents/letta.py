"""Letta's MemFS: the whole repository is the memory. The older layout has `system/`; the current, a `MEMORY.md`."""

from __future__ import annotations

import math
import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence

from memlint import Agent, LoadLimit, Store, Tree, Unread
from memlint.agents.support.layouts import SAMPLES_A_FOLDER, folders_holding, is_utf8, meta_of
from memlint.agents.support.settings import AgentSettings, as_limit
from memlint.engine.agent import WasHeld
from memlint.engine.discovery import is_mostly_markdown
from memlint.engine.usage import records_in
from memlint.model import INDEX

_CONFIG = ".memfs.config.json"
_FILE_KEY, _CORE_KEY, _PATTERN_KEY = "maxFileCharacters", "maxCoreMemoryCharacters", "maxCharacters"
_PERSONA = ("persona.md", "human.md")
_CORE_LIMIT = 65_536
_MOST_STARS = 8  # matching takes time that grows as a power of their number
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


class Letta(Agent):
    name, layout, rank = "Letta", "letta", 10

    def stores(self, tree: Tree) -> Iterator[Store]:
        if _is_current(tree):
            core, persona = [path for path in tree.markdown() if "/" not in path], [INDEX, *_PERSONA]
            is_described = any("description" in meta_of(tree, path) for path in _PERSONA)
            is_marked = is_described or _CONFIG in tree or all(path in tree for path in _PERSONA)
        else:
            core, persona = list(tree.markdown("system")), [f"system/{name}" for name in _PERSONA]
            is_marked = any("description" in meta_of(tree, path) for path in core[:SAMPLES_A_FOLDER])
        # A code repository that Letta merely works in has a `.letta/` too.
        if (is_marked or any(path.startswith(".letta/") for path in tree.paths)) and is_mostly_markdown(tree):
            yield Store(".", self.layout, tree.markdown(), always_loaded=frozenset(core), guarded=persona)
        # The memories of several agents may be kept side by side.
        for folder in folders_holding(tree, _PERSONA[0]):
            home, _, name = folder.rpartition("/")
            if home and name == "system" and "description" in meta_of(tree, f"{folder}/{_PERSONA[0]}"):
                guarded = [f"{folder}/{file}" for file in _PERSONA]
                yield Store(
                    home, self.layout, tree.markdown(home), always_loaded=tree.markdown(folder), guarded=guarded
                )

    def loader(self, store: Store) -> str:
        return self.name if store.path == "." else f"{self.name} in {store.path}"

    def load_limits(self, store: Store, tree: Tree) -> Mapping[str, LoadLimit]:
        if store.path != ".":
            return {}  # Letta enforces them only in a repository of its own
        config, is_current = AgentSettings(tree, _CONFIG), _is_current(tree)
        if is_current:
            paths = [path for path in store.files if not path.startswith("skills/")]
        else:
            paths = [path for path in store.files if re.match(r"(?:memory/)?(?:system|reference)/", path)]
        usual = config.limit(_FILE_KEY) or ("letta_max_chars" if is_current else math.inf)
        special = [(_glob(pattern), most or usual) for pattern, most in _limits_by_pattern(config)]
        limits = {}
        for path in paths:
            own = (most for glob, most in special if glob.fullmatch(path))
            limits[path] = LoadLimit(self.name, next(own, usual), unit="code points", counts="all", effect="rejected")
        if is_current and (sizes := {path: len(tree.text(path)) for path in paths if path in store.always_loaded}):
            # Core memory has one limit for all of it, which is told once, of its largest file.
            largest, most = max(sizes, key=sizes.__getitem__), config.limit(_CORE_KEY)
            others = sum(sizes.values()) - sizes[largest]
            limits[largest] = limits[largest]._replace(shared=most or _CORE_LIMIT, spent=others)
        return limits

    def notices(self, tree: Tree, stores: Sequence[Store]) -> Iterator[str]:
        config = AgentSettings(tree, _CONFIG)
        yield from config.notices(_FILE_KEY, _CORE_KEY)
        if any(most is None for _, most in _limits_by_pattern(config)):
            yield config.refusal_of(_PATTERN_KEY)

    def unread(self, tree: Tree, stores: Sequence[Store], was_held: WasHeld) -> Iterator[Unread]:
        files = [path for store in stores if store.path == "." for path in store.files]
        files = [path for path in files if not path.startswith(("skills/", "."))]
        for path in (path for path in files if not is_utf8(tree, path)):
            yield Unread(path, "it is not UTF-8, so Letta refuses to read it", "save it as UTF-8")
        for folder in sorted({posixpath.dirname(path) for path in files} - {""}) if _is_current(tree) else ():
            if f"{folder}/{INDEX}" not in tree:
                yield Unread(folder, f"Letta shows no file of a folder that has no {INDEX}", f"add {folder}/{INDEX}")


def _is_current(tree: Tree) -> bool:
    return INDEX in tree and not tree.markdown("system")


def _limits_by_pattern(config: AgentSettings) -> Iterator[tuple[object, float | None]]:
    """None for a limit that is no number. JSON's null lifts the limit."""
    for entry in records_in(config.values.get("fileCharacterLimits")):
        most = entry.get(_PATTERN_KEY)
        yield entry.get("pattern"), math.inf if most is None else as_limit(most)


def _glob(pattern: object) -> re.Pattern[str]:
    """Braces and brackets stand for themselves. One with too many stars is taken to match every path."""
    parts = re.findall(r"\*\*/|\*\*|.", "**" if str(pattern).count("*") > _MOST_STARS else str(pattern))
    return re.compile("".join(_WILDCARDS.get(part) or re.escape(part) for part in parts))
