import json

import pytest
import yaml

from support import gone, notes, snippet

ZEROS = "0" * 40


@pytest.fixture
def commits(repo):
    """`side`, checked out, left main at the first commit."""
    fork = repo.commit(notes(10))
    main = repo.commit({"main.py": "x = 1"})
    repo.git("update-ref", "refs/remotes/origin/main", main)
    repo.git("switch", "-qc", "side", fork)
    return {"fork": fork, "main": main, "previous": repo.commit({"a.py": ""}), "tip": repo.commit({"b.py": ""})}


@pytest.mark.parametrize(
    ("name", "event", "expected"),
    [
        ("push", {"before": "{previous}"}, "previous"),
        ("push", {"before": "{main}"}, "main"),
        ("push", {"before": ZEROS, "ref": "refs/heads/side", "repository": {"default_branch": "main"}}, "fork"),
        ("push", {"before": ZEROS, "ref": "refs/heads/main", "repository": {"default_branch": "main"}}, None),
        ("pull_request", {"pull_request": {"base": {"sha": "{main}"}, "head": {"sha": "{tip}"}}}, "fork"),
        ("merge_group", {"merge_group": {"base_sha": "{previous}"}}, "previous"),
        ("schedule", {}, None),
        ("workflow_dispatch", {}, None),
    ],
)
def test_the_base_of_each_github_event(repo, commits, tmp_path, monkeypatch, name, event, expected):
    text = json.dumps(event)
    for label, commit in commits.items():
        text = text.replace(f"{{{label}}}", commit)
    (tmp_path / "event.json").write_text(text)
    monkeypatch.setenv("GITHUB_EVENT_NAME", name)
    monkeypatch.setenv("GITHUB_EVENT_PATH", str(tmp_path / "event.json"))
    assert repo.check("", "--base", "auto").json["base"] == commits.get(expected)


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({"CI_MERGE_REQUEST_DIFF_BASE_SHA": "{fork}", "CI_COMMIT_BEFORE_SHA": ZEROS}, "fork"),
        ({"CI_COMMIT_BEFORE_SHA": "{previous}"}, "previous"),
        ({"CI_PIPELINE_SOURCE": "push", "CI_COMMIT_BRANCH": "side", "CI_DEFAULT_BRANCH": "main"}, "fork"),
        ({"CI_PIPELINE_SOURCE": "schedule", "CI_COMMIT_BEFORE_SHA": ZEROS}, None),
        ({"PRE_COMMIT_TO_REF": "{tip}"}, None),
    ],
)
def test_the_base_from_gitlab_or_a_first_push(repo, commits, monkeypatch, variables, expected):
    for name, value in variables.items():
        monkeypatch.setenv(name, value.format(**commits))
    assert repo.check("", "--base", "auto").json["base"] == commits.get(expected)


def test_with_no_base_to_be_had_it_says_so(repo, commits):
    assert "found no pull request or push" in repo.run("check", "--base", "auto").out


def test_an_event_that_cannot_be_read_never_passes_blind(repo, commits, monkeypatch):
    monkeypatch.setenv("GITHUB_EVENT_NAME", "push")
    outcome = repo.run("check", "--base", "auto")
    assert (outcome.code, "GITHUB_EVENT_PATH" in outcome.err) == (2, True)


def test_the_gitlab_job_in_the_docs_fails_on_a_wipe(repo, commits, monkeypatch):
    job = yaml.safe_load(snippet("docs/ci.md", "GIT_DEPTH"))["memlint"]
    repo.commit(gone(notes(8)))
    monkeypatch.setenv("CI_MERGE_REQUEST_DIFF_BASE_SHA", commits["fork"])
    assert repo.attempt("sh", "-c", job["script"][-1]).code == 1
    assert "<failure" in repo.read(job["artifacts"]["reports"]["junit"])


@pytest.mark.parametrize("is_kept", [True, False], ids=["the remote has it", "it is gone"])
def test_the_gitlab_job_runs_after_an_amend(repo, commits, tmp_path, monkeypatch, is_kept):
    repo.git("commit", "-q", "--amend", "-m", "Amended")
    runner = repo.clone(tmp_path / "runner")
    before = commits["tip"] if is_kept else "1" * 40
    for name, value in {"COMMIT_BEFORE_SHA": before, "COMMIT_BRANCH": "side", "DEFAULT_BRANCH": "main"}.items():
        monkeypatch.setenv(f"CI_{name}", value)
    script = yaml.safe_load(snippet("docs/ci.md", "GIT_DEPTH"))["memlint"]["script"][1:]
    outcome = runner.attempt("sh", "-ec", "\n".join(script))
    assert (outcome.code, f"against {commits['tip' if is_kept else 'fork'][:7]}" in outcome.out) == (0, True)


def test_a_push_through_pre_commit_says_what_it_cannot_see(repo, commits, monkeypatch):
    monkeypatch.setenv("PRE_COMMIT_REMOTE_NAME", "origin")
    assert "only the first ref" in repo.run("check", "--base", "auto").out
