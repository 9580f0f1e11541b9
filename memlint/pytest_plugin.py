"""`pytest --memlint`. Every pytest run imports this, so the rest of memlint loads only with the flag."""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("memlint")
    group.addoption("--memlint", action="store_true", help="check agent memories: one item for each path::rule")
    group.addoption("--memlint-base", metavar="REV", help="fail only for what changed since the merge base with REV")
    group.addoption("--memlint-strict", action="store_true", help="memlint's warnings fail too")


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("memlint"):
        from memlint.pytest_items import MemoryChecks

        config.addinivalue_line("markers", "memlint: a check of an agent's memory")
        config.pluginmanager.register(MemoryChecks(), "memlint-checks")
