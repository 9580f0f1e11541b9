"""Ruling out, without the engine, the calls that touch no memory.

Only the engine knows what is a memory, so it leaves lists of what it last found. When in doubt, a call matters.
"""

import os

from memlint.commands.hook.call import Call
from memlint.records.snapshots import MARKDOWN_ENDINGS, Snapshots
from memlint.records.spool import Spool

_TRUSTED_SECONDS = 3600
_LONGEST_PATH = 4096
_BETWEEN_WORDS = str.maketrans(dict.fromkeys("'\"`=<>|;&()", " "))


def may_matter(call: Call) -> bool:
    if call.is_start or "memory" in call.tool:
        return True
    command = call.arguments.get("command")
    if isinstance(command, str):
        # Before it runs, what a command names matters only if it is a patch, which has several lines.
        if ("\n" in command or not call.is_before) and _names_a_memory(command, call):
            return True
        return is_unseen(call) or any(place.changed() for place in guarded(call))
    return any(_is_a_memorys_path(text, call) for text in call.arguments.values() if isinstance(text, str))


def guarded(call: Call) -> list[Snapshots]:
    """The snapshots of the project, and of each folder outside it in which its agent keeps memories."""
    return [Snapshots(root) for root in call.project.remembered(places_topic(call))[1]]


def is_unseen(call: Call) -> bool:
    return not call.project.remembered(places_topic(call))[0]


def places_topic(call: Call) -> str:
    """Worktrees share a spool, and each has snapshots of its own."""
    return f"places-{os.path.basename(Snapshots(call.project.root).folder).removesuffix('.git')}"


def may_be_memory(file: str, owner: Spool, now: float) -> bool:
    path = owner.relative(file)
    if "memor" in os.path.dirname(path).lower() or os.path.exists(os.path.join(os.path.dirname(file), "MEMORY.md")):
        return True
    if looks_like_instructions(path) and path not in owner.remembered("lookalikes")[1]:
        return True
    if os.path.isabs(path) or not owner.is_a_project:
        return False
    return is_outdated(owner, now) or not {path, os.path.dirname(path)}.isdisjoint(owner.remembered("memories")[1])


def looks_like_instructions(path: str) -> bool:
    """Agents look for them under a name in capitals, or in a hidden folder of a project."""
    return os.path.basename(path).partition(".")[0].isupper() or ("/." in f"/{path}" and not os.path.isabs(path))


def is_outdated(owner: Spool, now: float) -> bool:
    listed = owner.remembered("memories")[0]
    configs = (os.path.join(owner.root, name) for name in ("memlint.toml", "pyproject.toml"))
    return abs(now - listed) > _TRUSTED_SECONDS or any(
        os.path.exists(config) and os.path.getmtime(config) > listed for config in configs
    )


def _is_a_memorys_path(text: str, call: Call) -> bool:
    is_a_path = text.endswith(MARKDOWN_ENDINGS) and len(text) < _LONGEST_PATH and "\n" not in text
    return is_a_path and may_be_memory(*call.locate(os.path.join(call.cwd, os.path.expanduser(text))), call.now)


def _names_a_memory(command: str, call: Call) -> bool:
    """A path in a command may have spaces in it, or be given from a folder that an earlier word leads to."""
    if not any(ending in command for ending in MARKDOWN_ENDINGS):
        return False
    words = set(command.translate(_BETWEEN_WORDS).split())
    paths = [word for word in words if word.endswith(MARKDOWN_ENDINGS)]
    if any(_is_a_memorys_path(path, call) for path in paths):
        return True
    if all(os.path.exists(os.path.join(call.cwd, path)) for path in paths) and "cd" not in words:
        return False
    places = call.project.remembered("memories")[1]
    return "memor" in command.lower() or any(f"{place}/" in command or place in words for place in places if place)
