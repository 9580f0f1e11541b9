"""Calling rules on their subjects, and turning what they yield into results."""

from __future__ import annotations

import hashlib
import traceback
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from memlint.dates import iso_time
from memlint.engine.fixtures import FixtureError, Key, Scope, Subject, Values
from memlint.engine.ignores import Ignores
from memlint.engine.keyword import Matcher
from memlint.engine.narrowing import Narrowing
from memlint.engine.report import Crash, Result
from memlint.engine.session import Session
from memlint.engine.settings import Setting
from memlint.errors import MemlintError
from memlint.memory.secrets import redact
from memlint.model import LEVELS, Finding, Skip

_LONGEST_KEY = 2000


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


class Execution:
    def __init__(
        self,
        session: Session,
        settings: Sequence[Setting],
        wanted: Matcher | None = None,
        narrowing: Narrowing | None = None,
    ) -> None:
        self._outcome = Outcome(checked={setting.rule.name: [] for setting in settings})
        self._session, self._wanted = session, wanted
        self._ignores = Ignores(session.config)
        self._shown_lines: tuple[str, list[str]] = ("", [])
        self._by_scope: dict[Scope, list[Setting]] = {"run": [], "store": [], "memory": []}
        self._only: dict[Setting, Collection[str]] = {}
        self._needs: dict[Setting, Sequence[Key]] = {}
        for setting in settings:
            try:
                scope, self._needs[setting] = session.plugins.fixtures.recipe(setting.rule.function)
            except FixtureError as error:
                self._outcome.crashes[setting.rule.name] = Crash(setting.rule.name, ".", str(error))
                continue
            self._by_scope[scope].append(setting)
            if narrowing and (subjects := narrowing.subjects(setting.rule)) is not None:
                self._only[setting] = subjects

    def plan(self) -> Iterator[tuple[Subject, str, Sequence[Setting]]]:
        """Each subject, its path, and the rules to run on it."""
        session = self._session
        if settings := self._chosen("run", "."):
            yield None, ".", settings
        for store in session.selected_stores:
            if settings := self._chosen("store", store.path):
                yield store, store.path, settings
        for path in session.selected_paths if self._by_scope["memory"] else ():
            if (settings := self._chosen("memory", path)) and (memory := session.memory(path)):
                yield memory, path, settings

    def _chosen(self, scope: Scope, path: str) -> Sequence[Setting]:
        settings, only = self._by_scope[scope], self._only
        if only:
            settings = [setting for setting in settings if setting not in only or path in only[setting]]
        return [s for s in settings if self._wanted(path, s.rule.name)] if self._wanted else settings

    def run(self) -> Outcome:
        for subject, path, settings in self.plan():
            self._call_each(settings, self._session.values(subject), path)
        return self._outcome

    def _call_each(self, settings: Sequence[Setting], values: Values, path: str) -> None:
        outcome, value_of, needs = self._outcome, values.__getitem__, self._needs
        for setting in settings:
            name = setting.rule.name
            try:
                for finding in setting.call(*map(value_of, needs[setting])) or ():
                    self._record(setting, finding, path)
            except Skip as skip:
                outcome.skips.setdefault((name, str(skip)), []).append(path)
            except MemlintError as error:
                outcome.refusal = outcome.refusal or str(error)
            except Exception:
                if name not in outcome.crashes:
                    outcome.crashes[name] = Crash(name, path, traceback.format_exc())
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
                # Only the whole text shows that a line is part of a private key.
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
                column=finding.column,
                end_column=finding.end_column,
                fact=redact(finding.message),
                remedy=finding.remedy,
                source=source,
                data=_redacted(finding.data or {}),
                key=key and hashlib.sha256(key.encode("utf-8", "surrogatepass")).hexdigest()[:16],
                fix=finding.fix,
                is_loss=rule.loss,
                existing=finding.existing if self._session.at_base else False,
                subject=subject,
                unsafe_fix=None if finding.fix else finding.unsafe_fix,
                cause=finding.cause and redact(finding.cause),
            )
        )


def _redacted(value: Any) -> Any:
    """Also plain JSON values, whatever a rule put in `data`."""
    if isinstance(value, str):
        return redact(str(value))
    if value is None or isinstance(value, int | float):
        return value
    if isinstance(value, Mapping):
        return {str(key): _redacted(item) for key, item in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return [_redacted(item) for item in value]
    return iso_time(value) if isinstance(value, datetime) else redact(str(value))
