"""For plugin authors: testing a rule on a made-up repository."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import ModuleType

from memlint.engine import run
from memlint.engine.report import Report, Result
from memlint.engine.session import open_session
from memlint.engine.target import Request
from memlint.git.runner import Git
from memlint.model import Rule

NOW = datetime(2026, 6, 1, 12, tzinfo=UTC)

Contents = Mapping[str, str | bytes | None]
"""By path. None deletes the file."""


class SampleRepository:
    """A real git repository, with a clock that stands still at `now`. The user's git settings play no part in it."""

    def __init__(self, root: Path, now: datetime = NOW) -> None:
        self.root, self.now = root, now
        root.mkdir(parents=True, exist_ok=True)
        self.git("init", "--quiet", "--initial-branch=main")

    def git(self, *args: str, days_ago: float = 0) -> str:
        person = {"NAME": "memlint", "EMAIL": "test@example.invalid", "DATE": str(self.now - timedelta(days_ago))}
        environment = {f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in person.items()}
        environment |= {"HOME": os.devnull, "XDG_CONFIG_HOME": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        return Git(self.root, environment).run(*args).decode().strip()

    def write(self, files: Contents) -> None:
        for path, content in files.items():
            file = self.root / path
            if content is None:
                file.unlink()
            else:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content if isinstance(content, bytes) else content.encode())

    def stage(self, files: Contents) -> None:
        self.write(files)
        self.git("add", "--all")

    def commit(self, files: Contents | None = None, *, days_ago: float = 0, message: str = "Change") -> str:
        """Returns the commit's id."""
        self.stage(files or {})
        self.git("commit", "--quiet", "--allow-empty", "--message", message, days_ago=days_ago)
        return self.git("rev-parse", "HEAD")

    def check(
        self, rule: Rule | str, *, staged: bool = False, base: str | None = None, **options: object
    ) -> Sequence[Result]:
        """The rule's new findings. If it crashes or is skipped, the test fails, as no findings would prove nothing."""
        report = self.report(rule, staged=staged, base=base, **options)
        for skip in report.skipped:
            raise AssertionError(f"{skip.rule} was skipped: {skip.reason}")
        return report.new

    def report(self, rule: Rule | str, *, staged: bool = False, base: str | None = None, **options: object) -> Report:
        """The whole report, with its skips. The module that defines the rule is loaded too, for its hooks."""
        name = rule if isinstance(rule, str) else rule.name
        request = Request(
            paths=[str(self.root)],
            staged=staged,
            base=base,
            now=self.now,
            keyword=name,
            overrides=[f"{name}.{option}={_as_typed(value)}" for option, value in options.items()],
            plugins=[] if isinstance(rule, str) else _plugins_for(rule),
        )
        report = run.check(open_session(request))
        for crash in report.crashes:
            raise AssertionError(f"{crash.rule} crashed on {crash.path}:\n{crash.traceback}")
        if not report.has_memories and not report.is_about_a_change:
            raise AssertionError("no memories were found; put them in a folder such as .claude/memory")
        return report


def _as_typed(value: object) -> str:
    return ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)


def _plugins_for(rule: Rule) -> list[ModuleType]:
    """A rule that was defined inside a test is not among its module's members."""
    holder = ModuleType("memlint_rule_under_test")
    vars(holder)["rule"] = rule
    return [holder, *filter(None, [sys.modules.get(rule.function.__module__)])]
