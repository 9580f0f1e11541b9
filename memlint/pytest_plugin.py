"""`pytest --memlint`. Every pytest run imports this, so the rest of memlint loads only with the flag."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from memlint.testing import SampleRepository


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("memlint")
    group.addoption("--memlint", action="store_true", help="check agent memories: one item for each path::rule")
    group.addoption("--memlint-base", metavar="REV", help="fail only for what changed since the merge base with REV")
    group.addoption(
        "--memlint-plugin",
        metavar="PLUGIN",
        action="append",
        default=[],
        help="load a memlint plugin: a file or a module",
    )
    group.addoption("--memlint-strict", action="store_true", help="memlint's warnings fail too")


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("memlint"):
        from memlint.pytest_items import MemoryChecks

        config.addinivalue_line("markers", "memlint: a check of an agent's memory")
        config.pluginmanager.register(MemoryChecks(), "memlint-checks")


@pytest.fixture
def memlint_repo(tmp_path: Path) -> SampleRepository:
    """An empty git repository in which to test a memlint rule."""
    from memlint.testing import SampleRepository

    return SampleRepository(tmp_path / "repository")
