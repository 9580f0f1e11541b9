"""The git hook, where there is no pre-commit config: through Husky, `core.hooksPath` or git's own folder."""

from __future__ import annotations

import os
import re
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path

from memlint.errors import MemlintError
from memlint.files import write_atomically
from memlint.git.repository import Repository

GUARD_RULES = "wipe or overwrite or secret"
# A merge without conflicts runs only the second.
STAGES = ("pre-commit", "pre-merge-commit")
_RUNS_MEMLINT = re.compile(rb"^[^#\n]*memlint\b[^\n]* --staged", re.MULTILINE)
_SHELL = re.compile(rb"#![^\n]*\b(?:ba|da|z|k)?sh\b")
# Husky's older scripts start over from the line that loads it.
_PREAMBLE = re.compile(rb"(?:#![^\n]*\n)?(?:\s*\. [^\n]*husky\.sh\"?\r?\n)?")


def own_command() -> str:
    """For files that stay on this machine: this very memlint, whatever PATH a hook gets."""
    return f"{shlex.quote(Path(sys.executable).as_posix())} -P -m memlint"


def add_git_hook(repository: Repository, *, is_unattended: bool) -> Iterator[str]:
    """Yields a line about each thing done."""
    root, husky = repository.root, repository.root / ".husky"
    folder = husky if husky.is_dir() else repository.hooks_folder()
    is_private = folder.is_relative_to(repository.common_dir)
    command = f"{own_command() if is_private else 'memlint'} check --staged" + f' -k "{GUARD_RULES}"' * is_unattended
    for stage in STAGES:
        file = Path(os.path.realpath(folder / stage))
        script = _read(file)
        if _RUNS_MEMLINT.search(script):
            continue
        name = file.relative_to(root).as_posix() if file.is_relative_to(root) else file
        if not (file.is_relative_to(root) or file.is_relative_to(repository.common_dir)):
            yield f"  to do: {name} serves other repositories too, so it was left alone; make it run `{command}`"
        elif b"\0" in script or (script.startswith(b"#!") and not _SHELL.match(script)):
            yield f"  to do: {name} is no shell script, so it was left alone; make it run `{command}`"
        else:
            write_atomically(file, _with_command(script or b"#!/bin/sh\n", command))
            file.chmod(file.stat().st_mode | 0o111)
            yield f"{'added memlint to' if script else 'wrote'} {name}" + (
                "" if is_private else "; it needs memlint on PATH"
            )


def _read(file: Path) -> bytes:
    try:
        return file.read_bytes() if file.exists() else b""
    except OSError as error:
        raise MemlintError(f"cannot read {file}: {error.strerror}") from None


def _with_command(script: bytes, command: str) -> bytes:
    """At the top, since a script may end in `exec` or `exit`."""
    script = script if script.endswith(b"\n") else script + b"\n"
    start = preamble.end() if (preamble := _PREAMBLE.match(script)) else 0
    return script[:start] + os.fsencode(f"{command} || exit $?\n") + script[start:]
