"""Merges, and history that was rewritten."""

import shlex

import pytest

from support import MEMLINT, STORE, gone, notes

LOSS = "wipe or overwrite"


@pytest.fixture
def feature(repo):
    """A branch, behind a main that has replaced most of its memories two at a time."""
    repo.commit(notes(10), days_ago=5)
    repo.git("branch", "feature")
    for count in (2, 4, 6, 8):
        repo.commit(gone(list(notes(count))[-2:]) | notes(count, prefix="new"))
        assert repo.check(LOSS, "--base", "HEAD^").code == 0
    repo.git("switch", "-q", "feature")
    repo.commit({"code.py": "x = 1"})
    return repo


def test_what_the_other_parent_had_lost_is_not_the_merges_loss(feature):
    feature.git("merge", "-q", "--no-commit", "main")
    assert feature.check(LOSS, "--staged").findings == []
    feature.commit()
    assert feature.check(LOSS, "--base", "HEAD^").findings == feature.check(LOSS).findings == []


def test_the_hook_of_a_clean_merge_knows_the_other_parent(feature):
    hook = feature.root / ".git/hooks/pre-merge-commit"
    hook.parent.mkdir(exist_ok=True)
    hook.write_text(f"#!/bin/sh\nexec {shlex.join(MEMLINT)} check --staged -k wipe\n")
    hook.chmod(0o755)
    outcome = feature.attempt("git", "merge", "--no-edit", "main")
    assert (outcome.code, "1 passed" in outcome.out) == (0, True)


def test_a_staged_merge_into_the_default_branch_is_judged_but_a_pull_is_not(repo, tmp_path):
    repo.commit(notes(10))
    clone = repo.clone(tmp_path / "clone")
    repo.git("switch", "-qc", "side")
    repo.commit(gone(notes(8)))
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "--no-commit", "side")
    assert repo.check(LOSS, "--staged").verdicts == [("wipe", "error")]
    repo.commit()
    clone.git("pull", "-q", "--no-rebase", "--no-ff", "--no-commit")
    assert clone.check(LOSS, "--staged").findings == []


def test_a_merge_answers_for_what_it_loses_itself(feature):
    feature.git("merge", "-q", "--no-commit", "main")
    feature.stage(gone(notes(8, prefix="new")))
    assert feature.check(LOSS, "--staged").verdicts == [("wipe", "error")]


@pytest.mark.parametrize("is_test_merge", [True, False])
def test_a_pull_request_that_wipes_a_store_fails_as_a_merge_too(repo, is_test_merge):
    repo.commit(notes(10))
    repo.git("switch", "-qc", "side")
    repo.commit(gone(notes(8)))
    repo.git("switch", "-q", "main")
    repo.commit({"code.py": "x = 1"})
    repo.git("switch", "-q", *["--detach"] * is_test_merge, "main")
    repo.git("merge", "-q", "--no-edit", "side")
    assert repo.check(LOSS, "--base", "HEAD^").verdicts == [("wipe", "error")]


@pytest.mark.parametrize("way_out", [["restore"], ["accept", "--reason", "Meant"]])
def test_a_force_push_is_seen_from_the_reflog(repo, tmp_path, way_out):
    old = repo.commit(notes(8), days_ago=9)
    tip = repo.commit(notes(79), days_ago=8)
    clone = repo.clone(tmp_path / "clone")
    repo.git("reset", "-q", "--hard", old)
    clone.git("fetch", "-q")
    clone.git("reset", "-q", "--hard", "origin/main", days_ago=2)
    (finding,) = clone.check(LOSS).findings
    assert (finding["level"], finding["path"], finding["data"]["previous"]) == ("error", STORE, 79)
    assert f"since {tip[:7]}" in finding["message"]
    assert clone.check(LOSS, "--now", "2026-08-01").findings == []
    clone.run(*way_out)
    assert clone.check(LOSS).findings == []


def test_an_amend_or_a_switch_of_branch_is_no_loss(repo):
    repo.commit(notes(3))
    repo.git("switch", "-qc", "side")
    repo.commit(notes(20))
    repo.git("commit", "-q", "--amend", "-m", "Reworded")
    assert repo.check(LOSS).findings == []
    repo.git("switch", "-q", "main")
    assert repo.check(LOSS).findings == []
