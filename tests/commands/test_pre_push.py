"""Real pushes, through the hook that `init` writes."""

import shutil

import pytest
import yaml

from support import Repo, gone, memlint, notes

NO_LEFTHOOK = pytest.mark.skipif(not shutil.which("lefthook"), reason="lefthook is not installed")


@pytest.fixture
def remote(repo, tmp_path):
    remote = Repo.create(tmp_path / "remote", "--bare")
    repo.git("remote", "add", "origin", str(remote.root))
    repo.commit(notes(10))
    repo.git("push", "-qu", "origin", "main")
    return remote


@pytest.mark.parametrize("manager", ["git", "pre-commit", pytest.param("lefthook", marks=NO_LEFTHOOK)])
def test_a_wipe_on_the_second_ref_is_blocked(repo, remote, manager):
    repo.write(
        {"pre-commit": {".pre-commit-config.yaml": "repos: []\n"}, "lefthook": {"lefthook.yml": ""}}.get(manager, {})
    )
    memlint("init", cwd=repo.root)
    if manager == "pre-commit":
        repo.write({".pre-commit-config.yaml": "repos: []\n"})
    if manager != "git":
        assert repo.attempt(manager, "install", *(["-t", "pre-push"] if manager == "pre-commit" else [])).code == 0
    repo.commit()
    assert repo.attempt("git", "push").code == 0
    repo.git("switch", "-qc", "side")
    repo.commit(gone(notes(8)))
    repo.git("switch", "-q", "main")
    repo.git("branch", "a-clean-one")
    outcome = repo.attempt("git", "push", "--all")
    assert (outcome.code, "push to side" in outcome.out, "wipe:" in outcome.out) == (1, True, True), outcome.out


def test_a_force_push_over_memories_that_were_never_fetched_is_blocked(repo, remote, tmp_path):
    other = remote.clone(tmp_path / "other")
    other.commit(notes(21, prefix="theirs"))
    other.git("push", "-q")
    memlint("init", cwd=repo.root)
    repo.commit()
    outcome = repo.attempt("git", "push", "--force")
    assert (outcome.code, "`git fetch origin refs/heads/main`" in outcome.out) == (1, True)
    repo.git("fetch", "origin", "refs/heads/main")
    outcome = repo.attempt("git", "push", "--force")
    assert (outcome.code, "wipe:" in outcome.out) == (1, True)


def test_harmless_pushes_pass_and_an_earlier_hook_still_gets_the_refs(repo, remote):
    repo.write({".git/hooks/pre-push": "#!/bin/sh\ncat >refs\n"})
    memlint("init", cwd=repo.root)
    repo.commit()
    repo.git("tag", "-am", "Release", "v1")
    repo.git("push", "origin", "main:side", "v1")
    assert [line.split()[2] for line in repo.read("refs").splitlines()] == ["refs/heads/side", "refs/tags/v1"]
    repo.git("push", "origin", ":side")


@pytest.mark.parametrize(
    "config",
    [
        "",
        "# Ours.\npre-commit:\n   commands:\n      lint:\n         run: 'true'\npre-push:\n  jobs:\n    - run: 'true'",
    ],
)
def test_lefthooks_config_gains_each_hook_and_keeps_what_it_had(repo, config):
    repo.write({"lefthook.yml": config})
    assert "run `lefthook install`" in memlint("init", cwd=repo.root).out
    written = repo.read("lefthook.yml")
    assert [next(iter(hook["commands"])) for hook in yaml.safe_load(written).values()] == ["memlint"] * 3
    assert set(config.splitlines()) <= set(written.splitlines())
    memlint("init", cwd=repo.root)
    assert repo.read("lefthook.yml") == written
