"""Real commits and pushes, through real pre-commit, with the config that the docs give."""

import os
import subprocess
from datetime import UTC, datetime

import pytest

from support import NOW, STORE, Repo, gone, indexed, note, notes, snippet

TEN, EIGHT = notes(10), notes(8)


@pytest.fixture(scope="module")
def installed(published, tmp_path_factory):
    """pre-commit's cache with memlint's environment built, and the config that uses it."""
    config = snippet("docs/hooks.md", "memlint-push")
    config = config.replace("MEMLINT_GIT_URL", str(published.root)).replace(
        "COMMIT", published.git("rev-parse", "HEAD")
    )
    cache, repo = tmp_path_factory.mktemp("pre-commit"), Repo.create(tmp_path_factory.mktemp("first") / "project")
    repo.write({".pre-commit-config.yaml": config})
    environment = os.environ | {"PRE_COMMIT_HOME": str(cache)}
    subprocess.run(["pre-commit", "install-hooks"], cwd=repo.root, env=environment, check=True)
    return cache, config


@pytest.fixture
def hooked(installed, repo, monkeypatch):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(installed[0]))
    repo.stage({".pre-commit-config.yaml": installed[1]})
    assert repo.attempt("pre-commit", "install").code == 0
    return repo


@pytest.fixture
def pushing(hooked, tmp_path):
    Repo.create(tmp_path / "remote", "--bare")
    hooked.git("remote", "add", "origin", str(tmp_path / "remote"))
    return hooked


def is_blocked(outcome):
    return outcome.code != 0 and "wipe:" in outcome.out


@pytest.mark.parametrize("how", [[], ["-a"], [STORE]])
def test_a_commit_that_only_deletes_is_blocked(hooked, how):
    hooked.commit(TEN)
    (hooked.write if how else hooked.stage)(gone(EIGHT))
    assert is_blocked(hooked.attempt("git", "commit", "-m", "Tidy", *how))


def test_it_is_blocked_in_a_linked_worktree(hooked, tmp_path):
    hooked.commit(TEN)
    hooked.git("worktree", "add", "-q", str(tmp_path / "linked"))
    linked = Repo(tmp_path / "linked")
    linked.write(gone(EIGHT))
    assert is_blocked(linked.attempt("git", "commit", "-am", "Tidy"))


def test_deletions_that_are_not_staged_block_nothing(hooked):
    hooked.commit(TEN)
    hooked.stage({"code.py": "x = 1"})
    hooked.write(gone(EIGHT))
    outcome = hooked.attempt("git", "commit", "-m", "Code")
    assert outcome.code == 0
    assert len([line for line in outcome.out.splitlines() if line.startswith("memlint: ")]) == 1


@pytest.mark.parametrize("files", [indexed(TEN), {}], ids=["memories", "none"])
def test_the_first_commit_and_the_first_push_pass(pushing, files):
    pushing.stage(files)
    assert pushing.attempt("git", "commit", "-m", "First").code == 0
    assert pushing.attempt("git", "push", "origin", "main").code == 0


def test_the_way_out_that_the_message_names_lets_the_commit_through(hooked):
    hooked.commit(indexed(TEN))
    hooked.stage(gone(EIGHT))
    assert "memlint accept --staged --reason" in hooked.attempt("git", "commit", "-m", "Tidy").out
    hooked.run("accept", "--staged", "--reason", "Obsolete")
    outcome = hooked.attempt("git", "commit", "-m", "Tidy")
    assert (outcome.code, "reason: Obsolete" in outcome.out) == (0, True)


def test_a_clean_merge_that_brings_a_wipe_is_blocked(hooked):
    hooked.commit(TEN)
    hooked.git("switch", "-qc", "side")
    hooked.commit(gone(EIGHT))
    hooked.git("switch", "-q", "main")
    assert is_blocked(hooked.attempt("git", "merge", "--no-ff", "--no-edit", "side"))


def test_a_push_is_checked_even_from_another_branch(pushing):
    pushing.commit(TEN)
    pushing.git("push", "-q", "origin", "main")
    pushing.git("branch", "elsewhere")
    pushing.commit(gone(EIGHT))
    pushing.git("switch", "-q", "elsewhere")
    assert is_blocked(pushing.attempt("git", "push", "origin", "main"))


def test_a_force_push_back_to_an_old_commit_is_blocked(pushing):
    old = pushing.commit(notes(8))
    pushing.commit(notes(79))
    pushing.git("push", "-q", "origin", "main")
    assert is_blocked(pushing.attempt("git", "push", "--force", "origin", f"{old}:main"))


def test_a_rebased_branch_that_dropped_its_drafts_can_be_pushed(pushing):
    pushing.commit(TEN)
    pushing.git("switch", "-qc", "side")
    pushing.commit(notes(15, prefix="draft"))
    pushing.commit(gone(notes(15, prefix="draft")))
    pushing.git("switch", "-q", "main")
    pushing.commit({"code.py": "x = 1"})
    pushing.git("push", "-q", "origin", "main")
    pushing.git("rebase", "-q", "main", "side")
    assert pushing.attempt("git", "push", "origin", "side:main").code == 0


def test_outside_a_commit_it_checks_everything_or_the_range(hooked):
    hooked.commit(TEN)
    hooked.commit(gone(EIGHT), days_ago=(NOW - datetime.now(UTC)).days)  # the hook goes by the real clock
    hooked.commit({"code.py": "x = 1"})
    assert is_blocked(hooked.attempt("pre-commit", "run", "--all-files"))
    assert is_blocked(hooked.attempt("pre-commit", "run", "--from-ref", "HEAD~2", "--to-ref", "HEAD"))
    assert hooked.attempt("pre-commit", "run", "--from-ref", "HEAD~1", "--to-ref", "HEAD").code == 0


def test_the_guard_blocks_a_loss_and_lets_other_errors_through(hooked):
    config = hooked.read(".pre-commit-config.yaml").replace("id: memlint\n", "id: memlint-guard\n")
    hooked.commit(TEN | {".pre-commit-config.yaml": config})
    hooked.stage({f"{STORE}/a.md": note(description="Deploy: broken")})
    assert hooked.attempt("git", "commit", "-m", "Sync").code == 0
    hooked.stage(gone(EIGHT))
    assert is_blocked(hooked.attempt("git", "commit", "-m", "Sync"))


def test_the_plain_hook_in_the_docs_blocks_a_wipe(repo):
    repo.commit(TEN)
    repo.write({".git/hooks/pre-commit": snippet("docs/hooks.md", "#!/bin/sh"), **gone(EIGHT)})
    (repo.root / ".git/hooks/pre-commit").chmod(0o755)
    assert is_blocked(repo.attempt("git", "commit", "-am", "Tidy"))
