"""Where Claude Code keeps a project's memory and transcripts in the user's home folder."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from memlint.errors import MemlintError
from memlint.text import decode

_LONGEST_SLUG = 200
_LINES_BEFORE_CWD = 100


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


def transcripts(checkouts: Sequence[Path], memories: Path) -> Iterator[Path]:
    """Those of conversations held in these folders, or whose memory folder is, or leads, inside `memories`."""
    slugs = [slug(checkout) for checkout in checkouts]
    for folder in sorted((config_folder() / "projects").glob("*/")):
        keeps_memory_here = Path(os.path.realpath(folder / "memory")).is_relative_to(memories)
        if keeps_memory_here and (folder / "memory").is_dir():
            yield from sorted(folder.rglob("*.jsonl"))
        elif folder.name.startswith(tuple(slugs)):
            for file in sorted(folder.rglob("*.jsonl")):
                # A slug cannot tell `app/web` from its neighbour `app-web`; the working directory can.
                cwd = _first_cwd(file)
                is_inside = cwd is not None and any(map(cwd.is_relative_to, checkouts))
                is_a_neighbour = cwd is not None and slug(cwd) == folder.name
                if is_inside or (folder.name in slugs and not is_a_neighbour):
                    yield file


def _first_cwd(transcript: Path) -> Path | None:
    with suppress(OSError, ValueError), transcript.open("rb") as stream:
        for line in islice(stream, _LINES_BEFORE_CWD):
            if found := re.search(rb'"cwd": ?("(?:[^"\\]|\\.){0,4096}+")', line):
                return Path(json.loads(found[1]))
    return None


def read_settings(file: Path) -> dict[str, object]:
    try:
        settings = json.loads(decode(file.read_bytes()).text.strip() or "{}") if file.is_file() else {}
    except (OSError, ValueError, RecursionError) as error:
        raise MemlintError(f"cannot read {file}: {error}") from None
    if not isinstance(settings, dict):
        raise MemlintError(f"cannot read {file}: it is not a JSON object")
    return settings
