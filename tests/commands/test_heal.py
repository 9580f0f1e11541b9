"""`init --unattended --heal`, through real commits."""

import pytest

from support import STORE, gone, memlint, note, notes

NEW = f"{STORE}/new.md"
LOCAL_CONFIG = {".pre-commit-config.yaml": "repos: []\n"}


def set_up(repo, *flags):
    return memlint("init", "--unattended", *flags, cwd=repo.root)


def committed(repo):
    return repo.git("ls-tree", "-r", "--name-only", "HEAD", STORE).split()


@pytest.mark.parametrize("command", ["git add -A && git commit -m Sync", f"git add {NEW} && git commit -am Sync"])
def test_a_loss_is_restored_and_the_rest_is_committed(repo, command):
    set_up(repo)
    assert "updated .git/hooks/pre-commit" in set_up(repo, "--heal").out
    repo.commit(notes(10))
    repo.write({**gone(notes(8)), NEW: note("new")})
    outcome = repo.attempt("sh", "-c", command)
    assert (outcome.code, "healing" in outcome.out, "restored and staged 8 memories" in outcome.out) == (0, True, True)
    assert (committed(repo), repo.git("status", "--short")) == (sorted([*notes(10), NEW]), "")


def test_an_accepted_loss_is_left_as_it_is(repo):
    set_up(repo, "--heal")
    repo.commit(notes(10))
    repo.stage(gone(notes(8)))
    memlint("accept", "--staged", "--reason", "Done with", cwd=repo.root)
    assert (repo.attempt("git", "commit", "-m", "Tidy").code, len(committed(repo))) == (0, 2)


def test_conflict_markers_still_block(repo):
    set_up(repo, "--heal")
    repo.commit(notes(10))
    repo.stage({**gone(notes(8)), NEW: "<<<<<<< HEAD\none\n=======\ntwo\n>>>>>>> side\n"})
    assert repo.attempt("git", "commit", "-m", "Sync").code == 1


def test_it_heals_under_pre_commit_too(repo):
    repo.write(LOCAL_CONFIG)
    set_up(repo, "--heal")
    config = repo.read(".pre-commit-config.yaml")
    assert 'args: ["--heal"]' in config
    entry = "{id: guard, name: guard, entry: memlint check --staged, language: system, args: [--heal]"
    flags = "always_run: true, pass_filenames: false}"
    repo.commit({".pre-commit-config.yaml": f"repos:\n- repo: local\n  hooks:\n  - {entry}, {flags}\n", **notes(10)})
    assert repo.attempt("pre-commit", "install").code == 0
    repo.stage({**gone(notes(8)), NEW: note("new")})
    assert (repo.attempt("git", "commit", "-m", "Sync").code, len(committed(repo))) == (0, 11)


def test_it_must_be_asked_for_where_it_can_work(repo):
    repo.commit(notes(3))
    assert memlint("init", "--heal", cwd=repo.root).code == repo.run("check", "--heal").code == 2
