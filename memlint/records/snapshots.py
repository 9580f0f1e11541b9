"""Where a folder's snapshots are kept, and whether its memories have changed since the last one.

The hook loads this after every shell command, so it does without git, pathlib and typing.
"""

import json
import os
from zlib import crc32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MARK, SEEN = "memlint.json", "seen.json"
# As in the model, which is slow to import.
MARKDOWN_ENDINGS = (".md", ".MD", ".markdown", ".mdc", ".cursorrules", ".windsurfrules", ".clinerules")
_DAMAGED = (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError)


def snapshots_home() -> str:
    state = os.environ.get("XDG_STATE_HOME", "")
    return os.path.join(state if os.path.isabs(state) else os.path.expanduser("~/.local/state"), "memlint", "snapshots")


class Snapshots:
    """Those of one root: a git working tree, or a folder outside git. `root` is a real, absolute path."""

    def __init__(self, root: str) -> None:
        self.root = root
        name = os.path.basename(root)[:50].lstrip(".")
        checksums = f"{crc32(os.fsencode(root)):08x}{crc32(os.fsencode(root)[::-1]):08x}"
        self.folder = os.path.join(snapshots_home(), f"{name}-{checksums}.git")

    @property
    def exists(self) -> bool:
        return os.path.exists(os.path.join(self.folder, MARK))

    def changed(self) -> list[str] | None:
        """The memories that were written, added or deleted since the last snapshot, from the root.

        None if there is no snapshot to compare with.
        """
        try:
            seen, prefix = self._seen(), os.path.join(self.root, "")
            found = [path for path, (known, _) in seen["files"].items() if stamp(prefix + path) != known]
            for folder, (known, names) in seen["folders"].items():
                if stamp(prefix + folder) != known:
                    found += (folder + name for name in set(self.listing(folder)).difference(names))
        except _DAMAGED:
            return None
        return sorted(set(found))

    def held(self, folder: str) -> bool:
        """Whether a snapshot has had memories in this folder, which is the root or is inside it."""
        prefix = os.path.join(folder, "").removeprefix(os.path.join(self.root, ""))
        try:
            return self.exists and any(known.startswith(prefix) for known in self._seen()["folders"])
        except _DAMAGED:
            return self.exists

    def _seen(self) -> "Any":
        with open(os.path.join(self.folder, SEEN), "rb") as stream:
            return json.loads(stream.read())

    def listing(self, folder: str) -> list[str]:
        """What in a folder of memories may be, or hold, another. `folder` is empty or ends in a slash."""
        # The top of a working tree gains folders all day long.
        takes_folders = bool(folder) or not os.path.exists(os.path.join(self.root, ".git"))
        try:
            with os.scandir(os.path.join(self.root, folder)) as entries:
                return [e.name for e in entries if e.name.endswith(MARKDOWN_ENDINGS) or (takes_folders and e.is_dir())]
        except OSError:
            return []


def stamp(file: str) -> str:
    """It changes whenever the file does, and is empty for one that is not there."""
    try:
        status = os.lstat(file)
    except OSError:
        return ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def snapshots_for(folder: str) -> Snapshots:
    """Those that hold a folder's memories; if none do, its working tree's, or else its own."""
    found = own = Snapshots(folder)
    while not (own.exists or found.held(folder) or os.path.exists(os.path.join(found.root, ".git"))):
        if found.root == os.path.dirname(found.root):
            return own
        found = Snapshots(os.path.dirname(found.root))
    return found


def is_held(folder: str) -> bool:
    return snapshots_for(folder).held(folder)
