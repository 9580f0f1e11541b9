"""Calling rules on their subjects, and turning what they yield into results."""

from __future__ import annotations

import hashlib
import traceback
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from functools import partial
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
from memlint.memory.secrets import redact, redacted_line
from memlint.model import LEVELS, Finding, Skip

_LONGEST_KEY = 2000
BLOCK = 50
"""So many subjects go through one rule before the next rule starts. The processor's caches make that a sixth quicker
than one at a time, so evidence that several rules share should be kept for this many."""


class Outcome:
    def __init__(self, rules: Iterable[str] = ()) -> None:
        self.checked: dict[str, list[str]] = {rule: [] for rule in rules}
        """Each rule's subjects."""
        self.results: list[Result] = []
        self.skips: dict[tuple[str, str], list[str]] = {}
        """The subjects, by rule and reason."""
        self.crashes: dict[str, Crash] = {}
        self.refusal: str | None = None
        """The first bad input that a rule ran into."""

    def followed_by(self, others: Iterable[Outcome]) -> Outcome:
        for other in others:
            for rule, paths in other.checked.items():
                self.checked.setdefault(rule, []).extend(paths)
            for reason, paths in other.skips.items():
                self.skips.setdefault(reason, []).extend(paths)
            for rule, crash in other.crashes.items():
                self.crashes.setdefault(rule, crash)
            self.results += other.results
            self.refusal = self.refusal or other.refusal
        return self


Part = Callable[[], Outcome]
_Planned = tuple[Subject, str, Sequence[Setting]]


class Execution:
    def __init__(
        self,
        session: Session,
        settings: Sequence[Setting],
        wanted: Matcher | None = None,
        narrowing: Narrowing | None = None,
    ) -> None:
        self._session, self._settings, self._wanted = session, settings, wanted
        self._ignores = Ignores(session.config)
        self._crashes: dict[str, Crash] = {}
        self._by_scope: dict[Scope, list[Setting]] = {"run": [], "store": [], "memory": []}
        self._only: dict[Setting, Collection[str]] = {}
        self._needs: dict[Setting, Sequence[Key]] = {}
        for setting in settings:
            try:
                scope, self._needs[setting] = session.plugins.fixtures.recipe(setting.rule.function)
            except FixtureError as error:
                self._crashes[setting.rule.name] = Crash(setting.rule.name, ".", str(error))
                continue
            self._by_scope[scope].append(setting)
            if narrowing and (subjects := narrowing.subjects(setting.rule)) is not None:
                self._only[setting] = subjects

    def plan(self) -> Iterator[_Planned]:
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
        return Outcome().followed_by(part() for part in self.parts())

    def parts(self) -> list[Part]:
        """The run, in pieces that two processes can share. There is always one."""
        plan = list(self.plan())
        return [partial(self._run_block, plan[start : start + BLOCK]) for start in range(0, len(plan) or 1, BLOCK)]

    def _run_block(self, block: Sequence[_Planned]) -> Outcome:
        outcome = Outcome(setting.rule.name for setting in self._settings)
        outcome.crashes |= self._crashes
        subjects: dict[Setting, list[tuple[str, Values]]] = defaultdict(list)
        for subject, path, settings in block:
            entry = path, self._session.values(subject)
            for setting in settings:
                subjects[setting].append(entry)
        for setting, entries in subjects.items():
            self._run_rule(setting, entries, outcome)
        return outcome

    def _run_rule(self, setting: Setting, subjects: Iterable[tuple[str, Values]], outcome: Outcome) -> None:
        name, call, needs = setting.rule.name, setting.call, self._needs[setting]
        checked = outcome.checked[name]
        for path, values in subjects:
            try:
                for finding in call(*map(values.__getitem__, needs)) or ():
                    self._record(setting, finding, path, outcome)
            except Skip as skip:
                outcome.skips.setdefault((name, str(skip)), []).append(path)
            except MemlintError as error:
                outcome.refusal = outcome.refusal or str(error)
            except Exception:
                if name not in outcome.crashes:
                    outcome.crashes[name] = Crash(name, path, traceback.format_exc())
            else:
                checked.append(path)

    def _record(self, setting: Setting, finding: Finding, subject: str, outcome: Outcome) -> None:
        if not isinstance(finding, Finding):
            raise TypeError(f"a rule must yield Finding objects, not {type(finding).__name__}")
        rule, path, line = setting.rule, finding.path or subject, finding.line
        memory = self._session.memory(path)
        if not rule.loss and self._ignores.cover(rule.name, path, line, memory):
            return
        source = written = None
        if memory and line and 0 < line <= len(memory.lines):
            source, written = redacted_line(memory.text, memory.lines, line), memory.lines[line - 1]
        rank = min(max(0, LEVELS.index(setting.level) - finding.minor), LEVELS.index(finding.at_most))
        key = (written or "")[:_LONGEST_KEY].strip() if finding.key is None else str(finding.key)
        outcome.results.append(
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
    if value is None or isinstance(value, (int, float)):
        return value
    if isinstance(value, Mapping):
        return {str(key): _redacted(item) for key, item in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return [_redacted(item) for item in value]
    return iso_time(value) if isinstance(value, datetime) else redact(str(value))
