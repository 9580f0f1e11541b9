"""The hook's spool: a file of JSON lines for each UTC date on which the agent ran, outside the working tree.

The hook loads this for every tool call, so it does without git, pathlib and typing.
"""

import json
import os
import time

_ENDING = ".jsonl"


class Spool:
    """The spool of the project that holds a folder. A repository's worktrees share one."""

    def __init__(self, folder: str) -> None:
        self.root = os.path.realpath(folder)
        """The working tree; outside git, the folder itself."""
        checkout = _checkout(self.root)
        self.is_in_git = checkout is not None
        if checkout:
            self.root, self.folder = checkout[0], os.path.join(checkout[1], "memlint")
        else:
            from zlib import crc32

            state = os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state")
            name = f"{os.path.basename(self.root)[:100]}-{crc32(os.fsencode(self.root)):08x}"
            self.folder = os.path.join(state, "memlint", name)

    @property
    def is_a_project(self) -> bool:
        """Outside git the agent may have started anywhere, and searching a home folder would take minutes."""
        return self.is_in_git or has_root_mark(self.root)

    def relative(self, file: str) -> str:
        """A file in the project gets the same name from every worktree."""
        prefix = os.path.join(self.root, "")
        return file.removeprefix(prefix).replace(os.sep, "/") if file.startswith(prefix) else file

    def append(self, now: float, records: list[dict[str, object]]) -> None:
        """With no records, this still says that the agent ran."""
        os.makedirs(self.folder, exist_ok=True)
        file = os.path.join(self.folder, time.strftime("%Y-%m-%d", time.gmtime(now)) + _ENDING)
        # One appending write needs no lock, and the break before each line fences off one that a crash cut short.
        with open(file, "ab", buffering=0) as stream:
            stream.write("".join(f"\n{json.dumps(record)}" for record in records).encode())

    def files(self) -> dict[str, str]:
        """By date, oldest first."""
        try:
            names = sorted(name for name in os.listdir(self.folder) if name.endswith(_ENDING))
        except OSError:
            return {}
        return {name.removesuffix(_ENDING): os.path.join(self.folder, name) for name in names}

    def remembered(self, topic: str) -> tuple[float, list[str]]:
        """When `remember` was last called for this topic (0 for never), and with what."""
        try:
            moment, items = json.loads(_text(os.path.join(self.folder, f"{topic}.json")))
            return float(moment), list(map(str, items))
        except (OSError, ValueError, TypeError, RecursionError, OverflowError):
            return 0, []

    def remember(self, topic: str, now: float, items: list[str]) -> None:
        """Keep something between runs of the hook. Losing it costs only time, so a torn file does no harm."""
        os.makedirs(self.folder, exist_ok=True)
        with open(os.path.join(self.folder, f"{topic}.json"), "w", encoding="ascii") as stream:
            stream.write(json.dumps([now, items]))


def has_root_mark(folder: str) -> bool:
    return any(os.path.exists(os.path.join(folder, mark)) for mark in ("memlint.toml", ".memlint"))


def _checkout(folder: str) -> tuple[str, str] | None:
    """The working tree that holds a folder, and the git directory that its worktrees share."""
    while not os.path.exists(git := os.path.join(folder, ".git")):
        if folder == os.path.dirname(folder):
            return None
        folder = os.path.dirname(folder)
    if os.path.isfile(git):
        git = os.path.join(folder, _text(git).removeprefix("gitdir:").strip())
    if os.path.isfile(pointer := os.path.join(git, "commondir")):
        git = os.path.join(git, _text(pointer).strip())
    return (folder, os.path.realpath(git)) if os.path.isdir(git) else None


def _text(file: str) -> str:
    with open(file, "rb") as stream:
        return os.fsdecode(stream.read())
