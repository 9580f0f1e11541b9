"""What a run found, as reporters see it."""

from __future__ import annotations

import hashlib
import os
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple

from memlint.errors import ExitCode
from memlint.model import Fix, Level, Rule
from memlint.text import shell_word


def as_typed(root: Path) -> str:
    """The way to the root from the current folder, so that a suggested command works where it is read."""
    here = Path.cwd()
    return os.path.relpath(root) if here.is_relative_to(root) or root.is_relative_to(here) else str(root)


@dataclass(frozen=True, slots=True)
class Result:
    """A finding with all that the engine adds. A plugin may send it anywhere, so no quoted text holds a secret."""

    rule: str
    level: Level
    path: str
    line: int | None
    column: int | None
    end_column: int | None
    fact: str
    remedy: str | None
    source: str | None
    """The offending line."""
    data: Mapping[str, Any]
    key: str
    fix: Fix | None
    is_loss: bool
    existing: bool | None
    subject: str
    """The path in the id of the check that found it."""
    typed_root: str = "."
    """The way to the root from where the run's commands are typed."""
    unsafe_fix: Fix | None = None
    """Only where there is no safe one."""
    cause: str | None = None

    @property
    def fingerprint(self) -> str:
        """The same from run to run, whatever lines move and days pass."""
        return hashlib.sha256(ascii((self.rule, self.path, self.key)).encode()).hexdigest()[:16]

    @property
    def own_remedy(self) -> str | None:
        return self.remedy_for(os.path.normpath(os.path.join(self.typed_root, self.path)))

    def remedy_for(self, path: str) -> str | None:
        return self.remedy and re.sub(r"(?<![\w/.-])PATH(?![\w/-])", lambda _: shell_word(path), self.remedy)

    @property
    def message(self) -> str:
        return f"{self.fact}; {self.own_remedy}" if self.remedy else self.fact

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}" if self.line else self.path

    def __str__(self) -> str:
        return f"{self.place}: {'existing ' * bool(self.existing)}{self.level}: {self.rule}: {self.message}"


class Style(NamedTuple):
    verbosity: int = 0
    colour: bool = False
    width: int = 100


class StoreCount(NamedTuple):
    path: str
    layout: str
    files: int
    at_base: int | None
    selected: Sequence[str] = ()
    """The paths of its memories that the run is about."""
    holds_instructions: bool = False


class Skipped(NamedTuple):
    rule: str
    reason: str
    paths: Sequence[str]


class Crash(NamedTuple):
    rule: str
    path: str
    traceback: str


@dataclass
class Check:
    """One rule on one subject: `path::rule`."""

    path: str
    rule: str
    findings: list[Result] = field(default_factory=list)
    skip: str | None = None
    crash: str | None = None


@dataclass(frozen=True)
class Report:
    now: datetime
    base: str | None
    stores: Sequence[StoreCount]
    findings: Sequence[Result]
    """Loss first, then errors, warnings and notes."""
    skipped: Sequence[Skipped]
    crashes: Sequence[Crash]
    checked: Mapping[str, Sequence[str]]
    """Each rule's subjects, but for those that it skipped or crashed on."""
    notices: Sequence[str]
    has_memories: bool
    """Now or in any sample."""
    seconds: float
    root: Path
    subject: str
    """What was checked, in words."""
    scope: Literal["all", "change"]
    """`change` if checks that the change cannot affect were left out."""
    is_about_a_change: bool
    """Whether it is a commit, a push or a pull request that is being judged."""
    is_strict: bool
    rules: Sequence[Rule]
    options: Mapping[str, Mapping[str, Any]]
    """Each rule's, as they were set."""
    deleted: Sequence[str] = ()
    """The memories that the change deletes; with no base, those that HEAD has and the working tree lacks."""
    pasteable: Callable[[str], str] = str
    """Gives each `memlint ...` in a text the flags and PATHs that it needs to be about this run's memories."""
    style: Style = field(default_factory=Style)

    @property
    def typed_root(self) -> str:
        return as_typed(self.root)

    @cached_property
    def new(self) -> Sequence[Result]:
        return [finding for finding in self.findings if not finding.existing]

    @cached_property
    def summary(self) -> Mapping[str, int]:
        levels = Counter(finding.level for finding in self.new)
        flagged: dict[str, set[str]] = {rule: set() for rule in self.checked}
        for finding in self.findings:
            flagged.setdefault(finding.rule, set()).add(finding.subject)
        return {
            "passed": sum(len(paths) - len(flagged[rule].intersection(paths)) for rule, paths in self.checked.items()),
            "errors": levels["error"],
            "warnings": levels["warning"],
            "notes": levels["note"],
            "existing": len(self.findings) - len(self.new),
            "skipped": len(self.skipped),
        }

    def checks(self) -> list[Check]:
        checks: dict[tuple[str, str], Check] = {}

        def check(path: str, rule: str) -> Check:
            return checks.setdefault((path, rule), Check(path, rule))

        for rule, paths in self.checked.items():
            for path in paths:
                check(path, rule)
        for skip in self.skipped:
            for path in skip.paths:
                check(path, skip.rule).skip = skip.reason
        for crash in self.crashes:
            check(crash.path, crash.rule).crash = crash.traceback
        for finding in self.findings:
            check(finding.subject, finding.rule).findings.append(finding)
        return [checks[key] for key in sorted(checks)]

    def fails(self, finding: Result) -> bool:
        failing = ("error", "warning") if self.is_strict else ("error",)
        return not finding.existing and finding.level in failing

    @property
    def exit_code(self) -> ExitCode:
        if self.crashes:
            return ExitCode.BUG
        if any(map(self.fails, self.findings)):
            return ExitCode.FAILED
        return ExitCode.PASSED if self.has_memories or self.is_about_a_change else ExitCode.NO_MEMORIES
