"""Where Claude Code keeps a project's memory and transcripts in the user's home folder."""

from __future__ import annotations

import json
import os
import re
from pathlib import Path

from memlint.errors import MemlintError
from memlint.text import decode

_LONGEST_SLUG = 200


def config_folder() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude").expanduser()


def slug(project: Path) -> str:
    """The start of the name of a working directory's folder: past the limit, a hash follows."""
    return re.sub(r"[^A-Za-z0-9]", "-", str(project))[:_LONGEST_SLUG]


def memory_folder(project: Path) -> Path:
    """`project` is the main working tree, whose memory its worktrees share."""
    local = project / ".claude"
    for file in (local / "settings.local.json", local / "settings.json", config_folder() / "settings.json"):
        moved = read_settings(file).get("autoMemoryDirectory")
        if isinstance(moved, str) and moved.strip():
            return project / Path(moved).expanduser()
    projects, name = config_folder() / "projects", slug(project)
    hashed = sorted(projects.glob(f"{name}*/memory")) if len(name) == _LONGEST_SLUG else []
    return hashed[0] if hashed else projects / name / "memory"


def read_settings(file: Path) -> dict[str, object]:
    try:
        settings = json.loads(decode(file.read_bytes()).text.strip() or "{}") if file.is_file() else {}
    except (OSError, ValueError, RecursionError) as error:
        raise MemlintError(f"cannot read {file}: {error}") from None
    if not isinstance(settings, dict):
        raise MemlintError(f"cannot read {file}: it is not a JSON object")
    return settings
