"""The engine's checks as pytest items."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pytest

from memlint.engine import run
from memlint.engine.report import Check, Report
from memlint.engine.session import open_session
from memlint.engine.target import Request
from memlint.errors import MemlintError
from memlint.memory.secrets import redact
from memlint.text import printable


def _shown(text: str) -> str:
    """pytest does the printing, so this is where text leaves memlint."""
    return printable(redact(text))


class MemoryChecks:
    """The engine runs once in each process, so every xdist worker collects the same items."""

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        option = session.config.option
        try:
            self._report = run.check(
                open_session(
                    Request(
                        base=option.memlint_base,
                        strict=option.memlint_strict,
                        plugins=option.memlint_plugin,
                        needs_every_plugin=True,
                    )
                )
            )
        except MemlintError as error:
            raise pytest.UsageError(_shown(f"memlint: {error}")) from None
        self._root = self._report.root
        self._checks: dict[Path, list[Check]] = {}
        for check in self._report.checks():
            self._checks.setdefault(self._root / check.path, []).append(check)

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
        """Only for a memory that the command line names; pytest's walk passes over hidden folders."""
        is_named = parent.session.isinitpath(file_path)
        return (
            self._collector(parent, file_path.resolve()) if is_named and file_path.resolve() in self._checks else None
        )

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, session: pytest.Session, items: list[pytest.Item]) -> None:
        config = session.config
        given = config.args if config.args_source is pytest.Config.ArgsSource.ARGS else [str(self._root)]
        folders = [path for argument in given if (path := Path(argument).resolve()).is_dir()]
        collected = {item.path for item in items if isinstance(item, CheckItem)}
        for path in self._checks:
            # The loss rules look at the whole repository, whichever folder is named.
            is_wanted = any(path.is_relative_to(folder) or path == self._root for folder in folders)
            if is_wanted and path not in collected:
                items.extend(session.genitems(self._collector(session, path)))

    def _collector(self, parent: pytest.Collector, path: Path) -> Subject:
        checks = self._checks[path]
        name = _shown(checks[0].path)
        return Subject.from_parent(parent, path=path, name=name, nodeid=name, checks=checks, report=self._report)


class Subject(pytest.File):
    """A memory, a store or the whole repository."""

    def __init__(self, *, checks: Sequence[Check], report: Report, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._checks, self._report = checks, report

    def collect(self) -> Iterator[pytest.Item]:
        for check in self._checks:
            yield CheckItem.from_parent(self, name=check.rule, check=check, report=self._report)


class CheckItem(pytest.Item):
    def __init__(self, *, check: Check, report: Report, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._check, self._report = check, report
        self.add_marker("memlint")
        if check.skip and not check.findings:
            self.add_marker(pytest.mark.skip(reason=_shown(check.skip)))

    def runtest(self) -> None:
        failures = self._check.crash.splitlines() if self._check.crash else []
        for finding in self._check.findings:
            if self._report.fails(finding):
                failures.append(str(finding))
            elif finding.level == "warning" and not finding.existing:
                # Given the memory's own path, Python would print its line raw, secrets and all.
                warnings.warn_explicit(_shown(str(finding)), UserWarning, "<memlint>", 0, module="memlint")
        if failures:
            pytest.fail("\n".join(map(_shown, failures)), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.nodeid
