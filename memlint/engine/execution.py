"""Calling rules on their subjects, and turning what they yield into results."""

from __future__ import annotations

import hashlib
import traceback
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from memlint.dates import iso
from memlint.engine.focus import Focus
from memlint.engine.ignores import Ignores
from memlint.engine.injection import FixtureError, Scope, Subject, Values
from memlint.engine.keyword import Matcher
from memlint.engine.report import Crash, Result
from memlint.engine.session import Session
from memlint.engine.settings import Setting
from memlint.errors import MemlintError
from memlint.memory.secrets import redact
from memlint.model import LEVELS, Finding, Skip

_LONGEST_KEY = 2000


class Unaffected(Exception):
    """Raised by a fixture whose value is the same as at the base, and costly. The check is left out."""


@dataclass
class Outcome:
    checked: dict[str, list[str]]
    """Each rule's subjects."""
    results: list[Result] = field(default_factory=list)
    skips: dict[tuple[str, str], list[str]] = field(default_factory=dict)
    """The subjects, by rule and reason."""
    crashes: dict[str, Crash] = field(default_factory=dict)
    refusal: str | None = None
    """The first bad input that a rule ran into."""
    missing_objects: set[str] = field(default_factory=set)

    def joined(self, other: Outcome) -> Outcome:
        rules = {*self.checked, *other.checked}
        return Outcome(
            {rule: self.checked.get(rule, []) + other.checked.get(rule, []) for rule in rules},
            self.results + other.results,
            self.skips | other.skips,
            self.crashes | other.crashes,
            self.refusal or other.refusal,
            self.missing_objects | other.missing_objects,
        )


class Execution:
    def __init__(self, session: Session, settings: Sequence[Setting], wanted: Matcher | None = None) -> None:
        self._outcome = Outcome(checked={setting.rule.name: [] for setting in settings})
        self._session, self._wanted = session, wanted
        self._ignores = Ignores(session.config)
        self._shown_lines: tuple[str, list[str]] = ("", [])
        self._by_scope: dict[Scope, list[Setting]] = {"run": [], "store": [], "memory": []}
        for setting in settings:
            try:
                self._by_scope[session.fixtures.scope(setting.rule.function)].append(setting)
            except FixtureError as error:
                self._outcome.crashes[setting.rule.name] = Crash(setting.rule.name, ".", str(error))

    def plan(self, focus: Focus) -> Iterator[tuple[Subject, str, Sequence[Setting]]]:
        """Each subject, its path, and the rules to run on it."""
        scopes: dict[Scope, Sequence[Subject]] = {"run": [None], "store": focus.stores, "memory": focus.memories}
        for scope, subjects in scopes.items():
            for subject in subjects if self._by_scope[scope] else ():
                path, settings = subject.path if subject else ".", self._by_scope[scope]
                if self._wanted:
                    settings = [setting for setting in settings if self._wanted(path, setting.rule.name)]
                yield subject, path, settings

    def run(self, focus: Focus) -> Outcome:
        for subject, path, settings in self.plan(focus):
            values = self._session.fixtures.of(subject)
            self._call_each(settings, values, path)
        return self._outcome

    def _call_each(self, settings: Sequence[Setting], values: Values, path: str) -> None:
        outcome, fixture = self._outcome, values.__getitem__
        for setting in settings:
            name = setting.rule.name
            try:
                for finding in setting.call(*map(fixture, setting.arguments)) or ():
                    self._record(setting, finding, path)
            except Skip as skip:
                outcome.skips.setdefault((name, str(skip)), []).append(path)
            except Unaffected:
                pass
            except MemlintError as error:
                outcome.refusal = outcome.refusal or str(error)
            except Exception:
                if name not in outcome.crashes:
                    outcome.crashes[name] = Crash(name, path, redact(traceback.format_exc()))
            else:
                outcome.checked[name].append(path)

    def _record(self, setting: Setting, finding: Finding, subject: str) -> None:
        if not isinstance(finding, Finding):
            raise TypeError(f"a rule must yield Finding objects, not {type(finding).__name__}")
        rule, path, line = setting.rule, finding.path or subject, finding.line
        memory = self._session.memory(path)
        if not rule.loss and self._ignores.cover(rule.name, path, line, memory):
            return
        source = written = None
        if memory and line and 0 < line <= len(memory.lines):
            if self._shown_lines[0] != path:
                self._shown_lines = path, redact(memory.text).split("\n")
            source, written = self._shown_lines[1][line - 1], memory.lines[line - 1]
        rank = min(max(0, LEVELS.index(setting.level) - finding.minor), LEVELS.index(finding.at_most))
        key = (written or "")[:_LONGEST_KEY].strip() if finding.key is None else str(finding.key)
        self._outcome.results.append(
            Result(
                rule=rule.name,
                level=LEVELS[rank],
                path=path,
                line=line,
                fact=redact(finding.message),
                remedy=finding.remedy,
                source=source,
                data=_redacted(finding.data or {}),
                key=key and hashlib.sha256(key.encode("utf-8", "surrogatepass")).hexdigest()[:16],
                fix=finding.fix,
                is_loss=rule.loss,
                existing=finding.existing if self._session.target.base else False,
                subject=subject,
            )
        )


def _redacted(value: Any) -> Any:
    """Also plain JSON values, whatever a rule put in `data`."""
    if value is None or isinstance(value, int | float):
        return value
    if isinstance(value, Mapping):
        return {str(key): _redacted(item) for key, item in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return [_redacted(item) for item in value]
    return iso(value) if isinstance(value, datetime) else redact(str(value))
