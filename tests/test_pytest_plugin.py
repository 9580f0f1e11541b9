import sys
from xml.etree import ElementTree

import pytest

from support import STORE, gone, note, notes

A = f"{STORE}/a.md"


@pytest.fixture
def project(repo):
    repo.commit(notes(10) | {A: note(expires="2020-01-01"), "test_own.py": "def test_own(): pass"})
    repo.write(gone(notes(8)))
    return repo


def run_pytest(repo, *args):
    return repo.attempt(sys.executable, "-m", "pytest", "-q", "-p", "no:hypothesispytest", *args)


@pytest.mark.parametrize("flags", [[], ["-n", "2"]])
def test_checks_run_beside_the_projects_own_tests(project, flags):
    outcome = run_pytest(project, "--memlint", "--junitxml=out.xml", *flags)
    cases = list(ElementTree.fromstring(project.read("out.xml")).iter("testcase"))
    assert outcome.code == 1
    assert [case.get("name") for case in cases if case.find("failure") is not None] == ["wipe"]
    assert {"test_own", "stale"} <= {case.get("name") for case in cases}
    assert f"{A}:2: warning: expired" in outcome.out


def test_checks_are_selected_by_keyword_or_id(project):
    assert "1 failed, 2 passed" in run_pytest(project, "--memlint", "--memlint-strict", "-k", "expired").out
    assert "1 passed" in run_pytest(project, "--memlint", f"{A}::secret").out


def test_a_broken_config_is_a_usage_error(project):
    project.write({"memlint.toml": "stores = ["})
    outcome = run_pytest(project, "--memlint")
    assert (outcome.code, "memlint.toml" in outcome.out) == (pytest.ExitCode.USAGE_ERROR, True)


def test_without_the_flag_nothing_of_the_engine_loads(project):
    loaded = "{name for name in sys.modules if name.startswith('memlint')}"
    project.write(
        {"test_own.py": f"import sys\ndef test_own(): assert {loaded} == {{'memlint', 'memlint.pytest_plugin'}}"}
    )
    assert "1 passed" in run_pytest(project).out


def test_a_plugins_rules_become_items(project, plugin):
    _, file = plugin("@rule('house', level='error')\ndef house(memory):\n    yield Finding('against the rules')\n")
    outcome = run_pytest(project, "--memlint", "--memlint-plugin", file, f"{A}::house")
    assert (outcome.code, "against the rules" in outcome.out) == (1, True)
