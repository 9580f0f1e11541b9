"""The hooks as commands in lefthook's config."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import yaml

from memlint.commands.init.gate import GUARD, HEAL, PUSH_STAGE, STAGES, Gate
from memlint.commands.init.git_hook import read_script
from memlint.files import inside, write_atomically
from memlint.git.repository import Repository
from memlint.text import decode, encode_like, line_end_of, readable, saved_lines

_CONFIGS = [
    f"{name}.{ending}"
    for ending in ("yml", "yaml", "toml", "json", "jsonc")
    for name in ("lefthook", ".lefthook", ".config/lefthook")
]


def lefthook_config(root: Path) -> str | None:
    return next((name for name in _CONFIGS if (root / name).is_file()), None)


def add_to_lefthook(repository: Repository, config: str, gate: Gate) -> Iterator[str]:
    """Yields a line about each thing done. Entries are spliced in as text, so comments and layout stay."""
    file = inside(repository.root, config)
    saved = read_script(file)
    try:
        if not config.endswith((".yml", ".yaml")):
            raise ValueError("memlint edits only YAML")
        text = before = decode(saved)
        for stage in STAGES:
            if "memlint" not in str(_load(text).get(stage)):
                text = _with_command(text, stage, _command(stage, config, gate))
    except (ValueError, TypeError, AttributeError, yaml.YAMLError) as error:
        commands = ", ".join(f"`{gate.command(stage, remote='{1}')}` at {stage}" for stage in STAGES)
        if b"memlint" not in saved:
            yield f"  to do: {config} was left alone ({' '.join(str(error).split())}); make it run {commands}"
        return
    if text != before:
        write_atomically(file, encode_like(saved, text))
        yield f"added memlint to {config}; it needs memlint on PATH"
    if gate.is_unattended and " -k " not in text:
        yield f"  to do: memlint is in {config} already; add {GUARD} to its commands"
    if gate.heals and HEAL not in text:
        yield f"  to do: memlint is in {config} already; add {HEAL} to its pre-commit command"
    if not all(b"lefthook" in read_script(repository.hooks_folder() / stage) for stage in STAGES):
        yield "  to do: not all of these hooks run yet; run `lefthook install`"


def _command(stage: str, config: str, gate: Gate) -> dict[str, Any]:
    """lefthook skips a command when it sees no changed file, as in a force push. So this one always has a file."""
    command = {"run": f"{gate.command(stage, remote='{1}')} # {{files}}", "files": f"echo {config}"}
    return {**command, "use_stdin": True} if stage == PUSH_STAGE else command


def _load(text: str) -> Any:
    return yaml.safe_load(readable(text)) or {}


def _with_command(text: str, stage: str, command: dict[str, Any]) -> str:
    wanted = _load(text)
    hook = wanted.get(stage) or {}
    wanted[stage] = {**hook, "commands": {**(hook.get("commands") or {}), "memlint": command}}
    spliced = _spliced(text, (stage, "commands", "memlint"), command)
    if _load(spliced) != wanted:
        raise ValueError(f"{stage} is not written one key below the other")
    return spliced


def _spliced(text: str, keys: Sequence[str], value: Any) -> str:
    """The value goes first in the deepest of `keys` that is there, or else at the end."""
    end = line_end_of(text)
    lines = saved_lines(text if text.endswith("\n") or not text else text + end)
    node, line, indent = yaml.compose(readable(text)), len(lines), 0
    while isinstance(node, yaml.MappingNode) and (pair := next((p for p in node.value if p[0].value == keys[0]), None)):
        (key, node), keys = pair, keys[1:]
        line = key.start_mark.line + 1
        indent = node.value[0][0].start_mark.column if node.value else key.start_mark.column + 2
    for name in reversed(keys):
        value = {name: value}
    entry = textwrap.indent(yaml.safe_dump(value, sort_keys=False, width=1000), " " * indent)
    lines.insert(line, entry.replace("\n", end))
    return "".join(lines)
