"""`memlint init --agent` and `--claude`."""

import json
import re

import pytest

from agent_logs import claude_folder
from support import Repo, gone, memlint, notes

LOCAL, TEAM = ".claude/settings.local.json", ".claude/settings.json"
THEIRS = {"type": "command", "command": "format"}
RELEASED = {"type": "command", "command": "/opt/venv/bin/python -P -m memlint hook", "timeout": 10}


def init(repo, *flags):
    outcome = memlint("init", "--no-import-usage", *flags, cwd=repo.root)
    assert outcome.code == 0, outcome.err
    return outcome.out


def hooked(text, event, tool=""):
    """The entries that an agent would run."""
    groups = json.loads(text)["hooks"][event]
    return [entry for group in groups if re.search(group.get("matcher", ""), tool) for entry in group["hooks"]]


def test_the_users_settings_are_kept_and_the_hook_is_added_once(repo):
    repo.write(
        {LOCAL: json.dumps({"env": {"A": "é"}, "hooks": {"PostToolUse": [{"matcher": "Write", "hooks": [THEIRS]}]}})}
    )
    assert f"added the agent's hook to {LOCAL}" in init(repo, "--agent", "claude")
    text = repo.read(LOCAL)
    tools = ("Write", "Read", "Edit", "Bash", "mcp__serena__read_memory", "TodoWrite")
    assert [len(hooked(text, "PostToolUse", tool)) for tool in tools] == [2, 1, 1, 1, 1, 1]
    assert [len(hooked(text, "PreToolUse", tool)) for tool in tools] == [1, 0, 1, 1, 0, 0]
    assert hooked(text, "PostToolUse", "TodoWrite") == [THEIRS] and json.loads(text)["env"] == {"A": "é"}
    assert "nothing changed" in init(repo, "--agent-hook") and repo.read(LOCAL) == text
    assert ".claude" not in repo.git("status", "--porcelain")


def test_the_teams_hook_is_not_added_again_for_one_person(repo):
    init(repo, "--shared")
    assert hooked(repo.read(TEAM), "SessionStart")[0]["command"] == "memlint hook"
    assert "nothing changed" in init(repo, "--agent", "claude")


@pytest.mark.parametrize("file", [LOCAL, TEAM])
def test_a_plain_init_brings_the_first_releases_hook_up_to_date(repo, file):
    hooks = {
        "SessionStart": [{"hooks": [RELEASED]}],
        "PostToolUse": [{"matcher": "^Read$", "hooks": [THEIRS, RELEASED]}],
    }
    repo.write({file: json.dumps({"hooks": hooks})})
    assert f"updated the agent's hook in {file}" in init(repo)
    text = repo.read(file)
    for event in ("SessionStart", "PreToolUse", "PostToolUse", "PostToolUseFailure"):
        assert hooked(text, event, "Bash") == [RELEASED]
    assert hooked(text, "PostToolUse", "Read") == [THEIRS, RELEASED]


def test_each_agent_gets_its_own_file_and_unit_of_time(repo):
    repo.commit({".gemini/settings.json": '{"theme": "dark"}'})
    said = init(repo, "--agent", "codex", "--agent", "gemini")
    assert "trust" in said and "kept .codex/hooks.json out of git" in said and not (repo.root / ".claude").exists()
    assert hooked(repo.read(".codex/hooks.json"), "PreToolUse", "apply_patch")[0]["timeout"] == 10
    (entry,) = hooked(repo.read(".gemini/settings.json"), "BeforeTool", "write_file")
    assert entry == {"type": "command", "command": "memlint hook", "timeout": 10_000}


def test_an_agents_hook_needs_no_git(tmp_path):
    assert init(Repo(tmp_path), "--agent", "claude") == f"added the agent's hook to {LOCAL}\n"


def test_an_unknown_agent_changes_nothing(repo):
    outcome = memlint("init", "--agent", "codx", cwd=repo.root)
    assert (
        outcome.code == 2 and "did you mean codex" in outcome.err and not (repo.root / ".git/hooks/pre-commit").exists()
    )


@pytest.mark.parametrize("text", ["{oops", "[]", '{"hooks": []}', '{"hooks": {"PostToolUse": 1}}'])
def test_settings_that_make_no_sense_are_left_alone(repo, text):
    repo.write({LOCAL: text})
    outcome = memlint("init", "--agent", "claude", cwd=repo.root)
    assert outcome.code == 2 and "settings.local.json" in outcome.err and repo.read(LOCAL) == text


def test_one_command_guards_all_of_a_users_projects(home, tmp_path):
    memories = notes(4, store="memory")
    projects = [Repo(claude_folder(home, tmp_path / name)) for name in ("app", "site")]
    for project in projects:
        project.write(memories)
    Repo(home).write({TEAM: '{"model": "opus"}'})
    said = init(Repo(home), "--claude")
    assert "added the agent's hook" in said and "8 memory files in 2 projects" in said
    text = Repo(home).read(TEAM)
    assert json.loads(text)["model"] == "opus" and hooked(text, "PreToolUse", "Write")
    assert "nothing changed" in init(Repo(home), "--claude")
    projects[0].write(gone(memories))
    projects[0].run("restore", "memory")
    assert {path: projects[0].read(path) for path in memories} == memories


def test_a_local_file_that_was_committed_gets_no_path_of_this_machine(repo):
    repo.commit({LOCAL: "{}"})
    assert "out of git" not in init(repo, "--agent", "claude")
    assert hooked(repo.read(LOCAL), "SessionStart")[0]["command"] == "memlint hook"


def test_settings_with_a_comment_are_left_alone_and_the_cause_is_named(repo):
    settings = '{\n  // Dark is easier on the eyes.\n  "theme": "dark"\n}\n'
    repo.commit({".gemini/settings.json": settings})
    outcome = memlint("init", "--agent", "gemini", cwd=repo.root)
    assert (outcome.code, "line 2 has a comment" in outcome.err) == (2, True)
    assert repo.read(".gemini/settings.json") == settings
