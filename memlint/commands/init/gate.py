"""What the hooks and the workflow that `init` writes are to run."""

from __future__ import annotations

import shlex
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

GUARD = '-k "wipe or overwrite or secret or conflict-marker"'
FIRST_GUARD = '-k "wipe or overwrite or secret"'
"""As version 0.1 wrote it."""
HEAL = "--heal"
# For a merge without conflicts, git runs pre-merge-commit and not pre-commit.
COMMIT_STAGES = ("pre-commit", "pre-merge-commit")
PUSH_STAGE = "pre-push"
STAGES = (*COMMIT_STAGES, PUSH_STAGE)


class Gate(NamedTuple):
    is_unattended: bool
    plugins: Sequence[str]
    """Modules, and files from the root."""
    heals: bool = False

    @property
    def plugin_flags(self) -> list[str]:
        return [word for plugin in self.plugins for word in ("-p", plugin)]

    @property
    def flags(self) -> str:
        """For a shell, with a space in front."""
        return f" {GUARD}" * self.is_unattended + "".join(f" {shlex.quote(word)}" for word in self.plugin_flags)

    def command(self, stage: str, program: str = "memlint", remote: str = '"$1"') -> str:
        if stage == PUSH_STAGE:
            return f"{program} pre-push{self.flags} {remote}"
        return f"{program} check --staged{f' {HEAL}' * self.heals}{self.flags}"


def own_command() -> str:
    """For files that stay on this machine: this very memlint, whatever PATH a hook gets."""
    return f"{shlex.quote(Path(sys.executable).as_posix())} -P -m memlint"
