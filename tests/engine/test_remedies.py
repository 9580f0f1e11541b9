"""A remedy works when it is pasted where the check was run."""

import re
import shlex

import pytest

from memlint.agents.claude_code import ClaudeCode
from support import STORE, Repo, ago, gone, memlint, note, notes


def paste(verb, flags, cwd, format_name="json"):
    """Run the check's remedy, and give the findings that are left."""

    def check(name):
        return memlint("check", *flags, "--now", ago(0), "--format", name, cwd=cwd)

    command = re.findall(rf"`memlint ({verb}[^`]*)`", check(format_name).out.replace('\\"', '"'))[-1]
    outcome = memlint(*shlex.split(command), "--now", ago(0), cwd=cwd)
    assert outcome.code == 0, (command, outcome)
    return check("json").findings


@pytest.mark.parametrize("verb", ["restore", "accept"])
@pytest.mark.parametrize("store", [STORE, "my brain"])
def test_a_loss_found_through_a_path(repo, tmp_path, verb, store):
    repo.commit(notes(10, store))
    repo.commit(gone(notes(8, store)))
    assert paste(verb, [f"project/{store}"], tmp_path) == []


@pytest.mark.parametrize("format_name", ["text", "json", "github", "sarif", "junit"])
def test_a_decision_from_a_subfolder_in_each_format(repo, format_name):
    repo.commit({f"{STORE}/a.md": note(), "src/a.py": ""}, days_ago=200)
    assert paste("verify", [], repo.root / "src", format_name) == []


@pytest.mark.parametrize("verb", ["snooze", "archive"])
def test_a_decision_under_claude(repo, tmp_path, verb):
    repo.commit({"a.py": ""})
    Repo(ClaudeCode().memory_folder(repo.root)).write({"a.md": note(expires="2020-01-01"), "b.md": note("b")})
    assert paste(verb, ["-k", "expired", "--claude", "--code", "project"], tmp_path) == []


def test_a_fix_under_code(repo, tmp_path):
    repo.commit({"src/auth.js": note("code", 20)}, days_ago=9)
    memories = Repo.create(tmp_path / "memories")
    memories.commit({f"{STORE}/a.md": "Tokens are checked in `src/auth.js`.\n"}, days_ago=8)
    repo.move("src/auth.js", "src/auth.ts", days_ago=2)
    assert paste("check --fix", ["memories", "--code", "project"], tmp_path) == []


def test_a_loss_that_only_an_option_shows(repo):
    repo.commit(notes(10))
    repo.commit(gone(notes(2)))
    assert paste("restore", ["-o", "wipe.threshold_percent=10"], repo.root) == []


@pytest.mark.parametrize("rule", ["wipe", "low-salience"])
def test_the_command_in_a_skip_reason(repo, tmp_path, rule):
    Repo(tmp_path / "my notes").write(notes(3, "memory"))
    command = repo.check(rule, "../my notes").skipped[rule].split("`")[1]
    assert "'../my notes'" in command and repo.attempt("sh", "-c", command).code == 0
