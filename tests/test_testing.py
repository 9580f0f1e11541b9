import shutil
import sys

import pytest

from memlint import Finding, Skip, rule
from support import PROJECT, STORE, Repo, note

A = f"{STORE}/a.md"


def test_the_documented_tests_pass_in_a_plugins_own_folder(tmp_path):
    shutil.copytree(PROJECT / "docs/examples", tmp_path / "plugin")
    assert "2 passed" in Repo(tmp_path / "plugin").attempt(sys.executable, "-m", "pytest", "-q").out


def test_a_built_in_rule_is_named_and_the_clock_stands_still(memlint_repo, home):
    (home / ".gitconfig").write_text("[commit]\ngpgSign = true\n")
    memlint_repo.commit({A: note()}, days_ago=50)
    assert memlint_repo.check("stale") == []
    assert [finding.data["days"] for finding in memlint_repo.check("stale", days=40)] == [50]


@pytest.mark.parametrize(("error", "words"), [(Skip("no log"), "skipped: no log"), (KeyError("oops"), "crashed")])
def test_a_rule_that_did_not_judge_fails_the_test(memlint_repo, error, words):
    @rule("mine")
    def mine(memory):
        raise error

    memlint_repo.commit({A: note()})
    with pytest.raises(AssertionError, match=words):
        memlint_repo.check(mine)


def test_so_does_a_repository_with_no_memories(memlint_repo):
    memlint_repo.commit({"a.md": note()})
    with pytest.raises(AssertionError, match="no memories"):
        memlint_repo.check(rule("mine")(lambda memory: [Finding("x")]))
