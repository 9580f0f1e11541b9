"""The hook as an entry in pre-commit's config."""

from __future__ import annotations

import json
import textwrap
from collections.abc import Iterator
from typing import Any

import yaml

from memlint.commands.init.gate import COMMIT_STAGES, GUARD, HEAL, Gate
from memlint.commands.init.git_hook import read_script
from memlint.commands.init.source import Source
from memlint.errors import MemlintError
from memlint.files import inside, write_atomically
from memlint.git.repository import Repository
from memlint.text import decode, encode_like, line_end_of, readable, saved_lines

CONFIG = ".pre-commit-config.yaml"
_FROM_SOURCE = """\
- repo: {address}
  rev: {revision}
  hooks:
    - id: {hook}
"""
_FROM_PATH = """\
- repo: local
  hooks:
    - id: {hook}
      name: {hook}
      entry: memlint check --staged{rules}
      language: system
      always_run: true
      pass_filenames: false
      verbose: true
      stages: [pre-commit, pre-merge-commit]
"""


def add_to_pre_commit(repository: Repository, source: Source | None, gate: Gate) -> Iterator[str]:
    """Yields a line about each thing done."""
    yield from _add_entry(repository, source, gate)
    scripts = [read_script(repository.hooks_folder() / stage) for stage in COMMIT_STAGES]
    if not all(b"hook-impl" in script or b"prek" in script for script in scripts):
        yield "  to do: not all commit hooks run yet; run `pre-commit install -t pre-commit -t pre-merge-commit`"


def _add_entry(repository: Repository, source: Source | None, gate: Gate) -> Iterator[str]:
    """It is spliced in as text, so comments and layout stay."""
    file, hook = inside(repository.root, CONFIG), "memlint-guard" if gate.is_unattended else "memlint"
    if source:
        entry = _FROM_SOURCE.format(address=_scalar(source.address), revision=_scalar(source.revision), hook=hook)
    else:
        entry = _FROM_PATH.format(hook=hook, rules=f" {GUARD}" * gate.is_unattended)
    arguments = [HEAL] * gate.heals + gate.plugin_flags
    entry += f"      args: {json.dumps(arguments)}\n" if arguments else ""
    try:
        saved = file.read_bytes()
        before = decode(saved)
        repos = _repos(before)
        present = [old.get("id") for repo in repos for old in repo.get("hooks") or ()]
        if "memlint" in present or "memlint-guard" in present:
            if gate.is_unattended and "memlint" in present and GUARD not in before:
                remedy = f"make it `memlint-guard`, or in a local hook add {GUARD} to its `entry`"
                yield f"  to do: the hook `memlint` in {CONFIG} blocks for every error; {remedy}"
            if gate.heals and HEAL not in before:
                yield f"  to do: memlint is in {CONFIG} already; add {HEAL} to its `args`"
            return
        text = _with_entry(before, entry)
        if _repos(text) != [*repos, *yaml.safe_load(entry)]:
            raise ValueError("`repos` is not a plain list, one entry below the other")
    except (OSError, ValueError, TypeError, AttributeError, yaml.YAMLError) as error:
        raise MemlintError(f"cannot add the hook to {CONFIG}: {' '.join(str(error).split())}") from None
    write_atomically(file, encode_like(saved, text))
    yield f"added the hook {hook} to {CONFIG}" + ("" if source else "; it needs memlint on PATH")
    if source and source.is_local:
        yield f"  to do: it installs from {source.address}; put a git URL there before others use it"


def _scalar(text: str) -> str:
    return yaml.safe_dump(text, width=1000).split("\n")[0]


def _repos(text: str) -> list[Any]:
    return list((yaml.safe_load(readable(text)) or {}).get("repos") or ())


def _with_entry(text: str, entry: str) -> str:
    end = line_end_of(text)
    lines = saved_lines(text if text.endswith("\n") or not text else text + end)
    document = yaml.compose(readable(text))
    pairs = document.value if document else []
    position = next((n for n, (key, _) in enumerate(pairs) if key.value == "repos"), None)
    if position is None:
        return "".join(lines) + f"repos:\n{textwrap.indent(entry, '  ')}".replace("\n", end)
    key, repos = pairs[position]
    if repos.value:
        after = pairs[position + 1][0].start_mark.line if position + 1 < len(pairs) else len(lines)
        while not lines[after - 1].strip() or lines[after - 1].startswith(("#", "...")):
            after -= 1
        indent = repos.start_mark.column
    else:
        after, indent = key.start_mark.line + 1, 2
        lines[after - 1] = lines[after - 1].replace(" []", "", 1)
    lines.insert(after, textwrap.indent(entry, " " * indent).replace("\n", end))
    return "".join(lines)
