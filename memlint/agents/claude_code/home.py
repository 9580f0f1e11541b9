"""Claude Code's folder in the user's home: its settings, and each project's memories and transcripts."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from memlint.agents.support.settings import read_settings
from memlint.records.snapshots import Snapshots

_LONGEST_SLUG = 200
_LINES_BEFORE_CWD = 100


def config_folder() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude").expanduser()


def _slug(project: Path) -> str:
    """The start of the name of a working directory's folder: past the limit, a hash follows."""
    # Claude Code replaces UTF-16 units, so an emoji becomes two dashes.
    return re.sub(r"[^A-Za-z0-9]", lambda sign: "-" * (1 + (sign[0] > "\uffff")), str(project))[:_LONGEST_SLUG]


def _chosen_slug() -> str:
    """Claude Code heeds it only with a config folder of the user's choice."""
    return os.environ.get("CLAUDE_CODE_PROJECT_DIR_NAME", "") if os.environ.get("CLAUDE_CONFIG_DIR") else ""


def memory_folder_of(project: Path) -> Path:
    """`project` is the main working tree, whose memory its worktrees share."""
    local = project / ".claude"
    for file in (local / "settings.local.json", local / "settings.json", config_folder() / "settings.json"):
        moved = read_settings(file).get("autoMemoryDirectory")
        if isinstance(moved, str) and (moved.startswith("~/") or os.path.isabs(moved)):
            return Path(moved).expanduser()
    projects, name = config_folder() / "projects", _chosen_slug() or _slug(project)
    hashed = sorted(projects.glob(f"{name}*/memory")) if len(name) == _LONGEST_SLUG else []
    return hashed[0] if hashed else projects / name / "memory"


def projects_under(folder: Path) -> dict[Path, Path | None]:
    config = config_folder().resolve()
    if folder not in (config, config / "projects"):
        return {}
    homes = sorted(config.glob("projects/*/"))
    # A folder that was deleted whole may live on in its snapshots.
    kept = (h for h in homes if any((h / "memory").glob("*")) or Snapshots(os.path.realpath(h / "memory")).exists)
    return {home / "memory": _project_of(home) for home in kept}


def _project_of(home: Path) -> Path | None:
    """Transcripts name it, but Claude Code deletes those in time, and then only the folder's name is left."""
    folders = (folder for cwd in map(_first_cwd, home.glob("*.jsonl")) if cwd for folder in (cwd, *cwd.parents))
    named = (folder for folder in folders if _slug(folder) == home.name[:_LONGEST_SLUG] and folder.is_dir())
    return next(named, None) or _folder_with_slug(home.name, Path(home.anchor))


def _folder_with_slug(slug: str, start: Path) -> Path | None:
    with suppress(OSError):
        for folder in sorted(start.iterdir()):
            name = _slug(folder)
            is_on_the_way = f"{slug}-".startswith(f"{name}-") and len(name) < _LONGEST_SLUG and folder.is_dir()
            if is_on_the_way and (found := folder if name == slug else _folder_with_slug(slug, folder)):
                return found
    return None


def transcripts_of(checkouts: Sequence[Path], memories: Path) -> Iterator[Path]:
    """Those of conversations held in these folders, or whose memory folder is, or leads, inside `memories`."""
    slugs = [_slug(checkout) for checkout in checkouts]
    for folder in sorted((config_folder() / "projects").glob("*/")):
        keeps_memory_here = Path(os.path.realpath(folder / "memory")).is_relative_to(memories)
        if keeps_memory_here and (folder / "memory").is_dir():
            yield from sorted(folder.rglob("*.jsonl"))
        elif folder.name.startswith(tuple(slugs)) or folder.name == _chosen_slug():
            for file in sorted(folder.rglob("*.jsonl")):
                # A slug cannot tell `app/web` from its neighbour `app-web`; the working directory can.
                cwd = _first_cwd(file)
                is_inside = cwd is not None and any(map(cwd.is_relative_to, checkouts))
                is_a_neighbour = cwd is not None and _slug(cwd) == folder.name
                if is_inside or (folder.name in slugs and not is_a_neighbour):
                    yield file


def _first_cwd(transcript: Path) -> Path | None:
    with suppress(OSError, ValueError), transcript.open("rb") as stream:
        for line in islice(stream, _LINES_BEFORE_CWD):
            if found := re.search(rb'"cwd": ?("(?>(?:[^"\\]|\\.){0,4096})")', line):
                return Path(json.loads(found[1]))
    return None
