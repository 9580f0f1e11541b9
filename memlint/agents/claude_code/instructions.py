"""The instruction files that Claude Code loads, and an `AGENTS.md` that they hide."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from memlint import LoadLimit, Tree, Unread
from memlint.agents.support.instructions import files_named, files_under, rule_file, with_imports
from memlint.agents.support.layouts import inside
from memlint.engine.agent import InstructionFile
from memlint.engine.instructions import home_of, real_path
from memlint.patterns import regex

_IMPORT_DEPTH = 4
_INSTRUCTION_LIMIT = LoadLimit("Claude Code", 4 * 2**20, unit="bytes", effect="skipped", counts="all")
_FOR_ANOTHER = regex(r"\A(?!.*Claude).*\b(?:Codex|Gemini|Jules|OpenCode)\b", re.DOTALL)
_ITS_OWN_SHARE = 0.25
_POINTER_LINES = 20


def loaded_files(tree: Tree) -> Iterator[InstructionFile]:
    own = [path for name in ("CLAUDE.md", "CLAUDE.local.md") for path in files_named(tree, name)]
    homes = {home_of(path) for path in own}
    if "." not in homes and (own or files_under(tree, ".claude") or ".claude/settings.json" in tree):
        own += [path for path in files_named(tree, "AGENTS.md") if home_of(path) not in homes]
    files = [
        InstructionFile(path, at_start=posixpath.dirname(path) in ("", ".claude"), limit=_INSTRUCTION_LIMIT)
        for path in own
    ]
    files += (rule_file(tree, path, "paths") for path in files_under(tree, ".claude/rules") if path.endswith(".md"))
    return with_imports(tree, files, _IMPORT_DEPTH)


def hidden_agents_files(tree: Tree) -> Iterator[Unread]:
    loaded = list(loaded_files(tree))
    real = {real_path(tree, file.path) for file in loaded}
    for path in files_named(tree, "AGENTS.md"):
        home = home_of(path)
        beside = [p for name in ("CLAUDE.md", ".claude/CLAUDE.md") if (p := inside(home, name)) in tree]
        is_a_personas = inside(home, "SOUL.md") in tree  # it instructs an assistant, not whoever works on its files
        if not beside or path != inside(home, "AGENTS.md") or real_path(tree, path) in real or is_a_personas:
            continue
        if real_path(tree, beside[0]) == beside[0] and tree.link_target(beside[0]) is not None:
            continue  # a link that leads nowhere is for `unreadable` to tell, and no import would mend it
        given = "\n".join(tree.text(file.path) for file in loaded if file.at_start or file.path in beside)
        text = tree.text(path)
        lines = _telling_lines(text)
        is_a_pointer = "CLAUDE.md" in text and len(lines) <= _POINTER_LINES
        if not is_a_pointer and len(lines - _telling_lines(given)) > _ITS_OWN_SHARE * len(lines):
            yield Unread(
                path,
                f"Claude Code does not load it, because {beside[0]} is there and does not import it",
                f"add the line `@{posixpath.relpath(path, posixpath.dirname(beside[0]) or '.')}` to {beside[0]}",
                is_doubtful=_is_kept_apart(text, "\n".join(map(tree.text, beside))),
            )


def _is_kept_apart(agents: str, claude: str) -> bool:
    """One file knows of the other, or each agent has a whole guide of its own."""
    is_whole = len(_telling_lines(claude)) > _POINTER_LINES and 2 * len(claude) > len(agents)
    return is_whole or "CLAUDE.md" in agents or "AGENTS.md" in claude or bool(_FOR_ANOTHER.search(agents, 0, 300))


def _telling_lines(text: str) -> set[str]:
    """Each line's words, but for headings. A copy often differs only in the name of the agent."""
    text = re.sub(r"claude(?:[ .]code|\.ai)?|codex(?:\.ai)?|agents", "", text.lower())
    return {" ".join(re.findall(r"\w+", line)) for line in text.split("\n") if not line.startswith("#")} - {""}
