"""Adding `memlint hook` to an agent's settings, for one project or for all of a user's."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from memlint.agents.claude_code import ClaudeCode
from memlint.agents.claude_code.home import config_folder
from memlint.agents.support.settings import read_settings
from memlint.commands.init.gate import own_command
from memlint.commands.shared.projects import agent_projects
from memlint.engine.agent_hook import START, HookFormat
from memlint.engine.plugins import load_plugins
from memlint.engine.session import open_session
from memlint.engine.snapshots import take_snapshot
from memlint.errors import MemlintError
from memlint.files import write_atomically
from memlint.git.repository import Repository, find_repository
from memlint.patterns import regex
from memlint.text import nearest, plural

_TIMEOUT_SECONDS = 10
_OURS = regex(r"""memlint(?:\.exe)?['"]? hook\b""")


def hook_formats() -> dict[str, HookFormat]:
    return {agent.hook.key: agent.hook for agent in load_plugins().agents if agent.hook}


def hook_format(key: str) -> HookFormat:
    if key not in (formats := hook_formats()):
        raise MemlintError(f"--agent {key}: memlint has no hook for it; {nearest(key, sorted(formats))}")
    return formats[key]


def update_agent_hooks(root: Path) -> Iterator[str]:
    """Those that are there already. Yields a line about each thing done."""
    for hook in hook_formats().values():
        for name in filter(None, (hook.settings, hook.private_settings)):
            if _has_hook(root / name) and _install(root / name, hook, None):
                yield f"updated the agent's hook in {name}"


def add_agent_hook(root: Path, hook: HookFormat, *, shared: bool = False) -> Iterator[str]:
    name = hook.settings if shared else hook.private_settings or hook.settings
    # An agent runs the hooks of both files, so one in the team's is enough.
    if _has_hook(root / name) or _has_hook(root / hook.settings):
        return
    repository = find_repository(root)
    if repository and (root / name).exists():
        is_private = not shared and name == hook.private_settings and name not in repository.index_tree()
    else:
        is_private = not shared
    _install(root / name, hook, f"{own_command() if is_private else 'memlint'} hook")
    yield f"added the agent's hook to {name}{'' if is_private else '; it needs memlint on PATH'}"
    if is_private and repository and not repository.ignored([name]):
        _keep_out_of_git(repository, name)
        yield f"kept {name} out of git, as it holds a path of this machine"
    if hook.to_do:
        yield f"  to do: {hook.to_do}"


def guard_claudes_projects() -> Iterator[str]:
    file = config_folder() / "settings.json"
    was_there = _has_hook(file)
    if ClaudeCode.hook and _install(file, ClaudeCode.hook, f"{own_command()} hook"):
        yield f"{'updated' if was_there else 'added'} the agent's hook {'in' if was_there else 'to'} {file}"
    counts = []
    for request in agent_projects(config_folder().resolve()):
        try:
            taken = take_snapshot(open_session(request))
        except MemlintError as error:
            yield f"  to do: {error}"
            continue
        counts += [taken.files] * taken.is_new
        yield from (f"  left out of the snapshot: {path} {cause}" for path, cause in taken.left_out.items())
    if counts:
        yield f"took a snapshot of {plural(sum(counts), 'memory file')} in {plural(len(counts), 'project')}"


def _has_hook(file: Path) -> bool:
    """By its text, so that a fault in settings which have no hook is no concern of ours."""
    is_named = file.is_file() and b"memlint" in file.read_bytes().replace(b"\0", b"")
    hooks = read_settings(file).get("hooks") if is_named else None
    return isinstance(hooks, dict) and any(_our_entries(groups) for groups in hooks.values())


def _our_entries(groups: object) -> list[tuple[dict[str, Any], dict[str, Any]]]:
    """Each with the group that holds it."""
    return [
        (group, entry)
        for group in (groups if isinstance(groups, list) else ())
        if isinstance(group, dict) and isinstance(group.get("hooks"), list)
        for entry in group["hooks"]
        if isinstance(entry, dict) and _OURS.search(str(entry.get("command")))
    ]


def _install(file: Path, hook: HookFormat, command: str | None) -> bool:
    """Whether the file changed. An entry that is there keeps its command and timeout, and lends them to new ones."""
    settings = read_settings(file)
    original, hooks, wanted = json.dumps(settings), settings.setdefault("hooks", {}), _matchers(hook)
    if not isinstance(hooks, dict) or not all(isinstance(hooks.setdefault(event, []), list) for event in wanted):
        raise MemlintError(f"cannot add the hook to {file}: `hooks` must hold a list for each event")
    model = {"type": "command", "command": command, "timeout": _TIMEOUT_SECONDS * hook.timeout_units_a_second}
    present = (entry for groups in hooks.values() for _, entry in _our_entries(groups))
    model |= {key: value for key, value in next(present, {}).items() if key in model}
    for event, matcher in wanted.items():
        group, entry = next(iter(_our_entries(hooks[event])), ({}, model))
        if not group:
            hooks[event].append({**matcher, "hooks": [entry]})
        elif len(group["hooks"]) == 1:
            group |= matcher
        elif not matcher.items() <= group.items():
            group["hooks"].remove(entry)
            hooks[event].append({**matcher, "hooks": [entry]})
    if json.dumps(settings) == original:
        return False
    text = json.dumps(settings, indent=2, ensure_ascii=False) + "\n"
    write_atomically(file.resolve(), text.encode("utf-8", "backslashreplace"))
    return True


def _matchers(hook: HookFormat) -> dict[str, Mapping[str, str]]:
    changing = [*hook.writers, *hook.shells]
    tools = {hook.before: changing, **dict.fromkeys(hook.after, hook.shells), hook.after[0]: [*changing, *hook.readers]}
    return {START: {}, **{event: {"matcher": f"^({'|'.join(names)})$"} for event, names in tools.items()}}


def _keep_out_of_git(repository: Repository, path: str) -> None:
    rules = repository.common_dir / "info" / "exclude"
    before = rules.read_bytes().rstrip(b"\n") + b"\n" if rules.is_file() else b""
    write_atomically(rules, before + f"/{path}\n".encode())
