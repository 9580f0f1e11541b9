"""Adding `memlint hook` to Claude Code's settings for a project."""

from __future__ import annotations

import json
import re
from pathlib import Path

from memlint.agents.claude_code import TOOL_PATTERN, read_settings
from memlint.errors import MemlintError
from memlint.files import write_atomically
from memlint.git.repository import find_repository

_MATCHERS = {"SessionStart": {}, "PostToolUse": {"matcher": TOOL_PATTERN}}
_TIMEOUT_SECONDS = 10


def add_agent_hook(root: Path, command: str, *, shared: bool = False) -> Path | None:
    """`command` is the whole line, such as `memlint hook`. Returns the file, or None if the hook was there."""
    team_file = root / ".claude" / "settings.json"
    file = team_file if shared else team_file.with_name("settings.local.json")
    settings = read_settings(file)
    # Claude Code runs the hooks of both files, so one in the team's is enough.
    present = _hooked_events(settings, command) | _hooked_events(read_settings(team_file), command)
    missing = [event for event in _MATCHERS if event not in present]
    if not missing:
        return None
    hooks = settings.setdefault("hooks", {})
    for event in missing:
        if not isinstance(hooks, dict) or not isinstance(hooks.setdefault(event, []), list):
            raise MemlintError(f"cannot add the hook to {file}: `hooks` must hold a list for each event")
        entry = {"type": "command", "command": command, "timeout": _TIMEOUT_SECONDS}
        hooks[event].append({**_MATCHERS[event], "hooks": [entry]})
    text = json.dumps(settings, indent=2, ensure_ascii=False) + "\n"
    write_atomically(file.resolve(), text.encode("utf-8", "backslashreplace"))
    if not shared:
        _keep_out_of_git(root, file.relative_to(root).as_posix())
    return file


def _keep_out_of_git(root: Path, path: str) -> None:
    """It is one person's, and may hold a path of their machine. Claude Code ignores it only if it made it."""
    repository = find_repository(root)
    if repository and not repository.ignored([path]):
        rules = repository.common_dir / "info" / "exclude"
        before = rules.read_bytes().rstrip(b"\n") + b"\n" if rules.is_file() else b""
        write_atomically(rules, before + f"/{path}\n".encode())


def _hooked_events(settings: dict[str, object], command: str) -> set[str]:
    hooks = settings.get("hooks")
    texts = {event: json.dumps(groups) for event, groups in hooks.items()} if isinstance(hooks, dict) else {}
    ours = rf"""{re.escape(json.dumps(command))}|memlint(?:\.exe)?(?:'|\\")? hook\b"""
    return {event for event, text in texts.items() if re.search(ours, text)}
