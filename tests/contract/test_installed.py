"""What users have copied into their own files: hook ids and commands, the action's inputs, pytest's flags."""

import json
import shlex
import subprocess
import sys

import pytest
import yaml

from support import PROJECT, STORE, gone, memlint, note, notes

GUARD = 'check --staged -k "wipe or overwrite or secret"'
COMMIT_STAGES = {"pre-commit", "pre-merge-commit", "manual"}
# `memlint init` writes the first into shared files, and the second into those that stay on one machine.
PROGRAMS = {"shared": ["memlint"], "private": [sys.executable, "-P", "-m", "memlint"]}


def read_yaml(name):
    return yaml.safe_load((PROJECT / name).read_text("utf-8"))


@pytest.mark.parametrize(
    ("name", "entry", "stages"),
    [
        ("memlint", "memlint check --staged", COMMIT_STAGES),
        ("memlint-guard", 'memlint check --staged -k "wipe or overwrite or secret or conflict-marker"', COMMIT_STAGES),
        ("memlint-push", "memlint check --base auto", {"pre-push"}),
    ],
)
def test_pre_commit_hooks(repo, name, entry, stages):
    (hook,) = (hook for hook in read_yaml(".pre-commit-hooks.yaml") if hook["id"] == name)
    assert (hook["entry"], hook["always_run"], hook["pass_filenames"]) == (entry, True, False)
    assert stages <= set(hook["stages"])
    repo.commit(notes(10))
    repo.stage(gone(notes(8)))
    outcome = repo.run(*shlex.split(entry)[1:])
    assert outcome.code == 1 and "wipe" in outcome.out


def test_the_actions_inputs_and_outputs():
    action = read_yaml("action.yml")
    defaults = {name: spec.get("default") for name, spec in action["inputs"].items()}
    assert {"path": ".", "base": "auto", "strict": "false", "args": "", "sarif-file": ""}.items() <= defaults.items()
    assert not any(spec.get("required") for spec in action["inputs"].values())
    assert {"errors", "warnings"} <= set(action["outputs"])


def test_the_workflow_reads_the_repositorys_variables(repo):
    repo.commit(notes(1))
    assert memlint("init", "--source", repo.root, cwd=repo.root).code == 0
    workflow = repo.read(".github/workflows/memlint.yml")
    assert "vars.MEMLINT_SOURCE" in workflow and "vars.MEMLINT_REVISION" in workflow


@pytest.mark.parametrize(("program", "arguments"), [("shared", "check --staged"), ("private", GUARD)])
def test_an_installed_git_hook_still_blocks_a_loss(repo, program, arguments):
    repo.commit(notes(10))
    repo.write({".git/hooks/pre-commit": f"#!/bin/sh\n{shlex.join(PROGRAMS[program])} {arguments} || exit $?\n"})
    (repo.root / ".git/hooks/pre-commit").chmod(0o755)
    repo.stage(gone(notes(8)))
    outcome = repo.attempt("git", "commit", "-m", "Change")
    assert outcome.code != 0 and "wipe:" in outcome.out


@pytest.mark.parametrize("program", PROGRAMS)
def test_an_installed_agent_hook_still_answers(repo, program):
    path = f"{STORE}/a.md"
    repo.commit({**notes(10), path: note(expires="2020-01-01")}, days_ago=400)
    repo.write(gone(notes(8)))

    def told(event, **fields):
        call = json.dumps({"session_id": "s1", "cwd": str(repo.root), "hook_event_name": event, **fields})
        done = subprocess.run([*PROGRAMS[program], "hook"], input=call, cwd=repo.root, capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, "")
        answer = json.loads(done.stdout)["hookSpecificOutput"]
        assert answer["hookEventName"] == event
        return answer["additionalContext"]

    assert STORE in told("SessionStart", source="startup")
    assert path in told("PostToolUse", tool_name="Read", tool_input={"file_path": str(repo.root / path)})


def test_pytests_flags(repo):
    repo.commit({f"{STORE}/a.md": note("a", expires="2020-01-01")})
    repo.commit({f"{STORE}/b.md": note("b", expires="2020-01-01")})
    flags = ["--memlint", "--memlint-strict", "--memlint-base", "HEAD~", "-m", "memlint", "-k", "expired"]
    outcome = repo.attempt(sys.executable, "-m", "pytest", *flags)
    assert outcome.code == 1 and f"{STORE}/b.md::expired" in outcome.out and "1 failed, 1 passed" in outcome.out
