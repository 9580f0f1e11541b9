import json
import re
import subprocess
import sys

import pytest

from agent_logs import (
    DEPLOY,
    STYLE,
    TWO_MEMORIES,
    Transcript,
    agent_reads,
    agent_starts,
    claude_folder,
    counts,
    covered_days,
    hook_note,
    plain_log,
    run_hook,
    tool_call,
)
from support import MEMLINT, STORE, Repo, ago, gone, note, notes


@pytest.fixture(autouse=True)
def memories(repo):
    repo.commit({**TWO_MEMORIES, "README.md": "Hello.\n", "src/auth.js": note("code")}, days_ago=47)


def test_an_old_memory_comes_with_its_age_and_a_caution(repo):
    text = agent_reads(repo.root, DEPLOY)
    assert f"{DEPLOY} was last changed 47 days ago" in text and "point-in-time" in text


@pytest.mark.parametrize(("days", "has_note"), [(1.9, False), (2, True)])
def test_a_memory_is_fresh_for_two_days_after_a_change_or_a_verification(repo, days, has_note):
    repo.commit({DEPLOY: note("new"), STYLE: note("style", last_verified=ago(days))}, days_ago=days)
    assert [bool(agent_reads(repo.root, path)) for path in (DEPLOY, STYLE)] == [has_note, has_note]


def test_even_a_fresh_memory_is_noted_when_it_has_expired(repo):
    repo.commit({DEPLOY: note("new", expires="2026-05-01")})
    text = agent_reads(repo.root, DEPLOY)
    assert "line 2: expired: expired after 2026-05-01" in text and "recent" not in text and "point-in-time" not in text


def test_the_note_names_dead_citations(repo):
    repo.commit({"src/util.py": "def quick_sort(items):\n    return sorted(items)\n"}, days_ago=30)
    repo.commit({DEPLOY: "Login lives in `src/auth.js`.\n\nSort with `quick_sort()`.\n"}, days_ago=20)
    repo.move("src/auth.js", "src/auth.ts", days_ago=9)
    repo.commit({"src/util.py": "LIMIT = 3\n"}, days_ago=5)
    text = agent_reads(repo.root, DEPLOY)
    assert "line 1: dead-path" in text and "src/auth.ts" in text and "line 3: dead-symbol" in text
    assert "dead-" not in agent_reads(repo.root, STYLE)


def test_the_read_that_revives_a_faded_memory_is_told_that_it_had_faded(repo):
    repo.commit(
        {"memlint.toml": 'usage = ["log"]\n[types.project]\nhalf_life_days = 5', "log": plain_log(covering=(47, 0))}
    )
    assert "low-salience" in agent_reads(repo.root, DEPLOY)
    assert "low-salience" not in agent_reads(repo.root, DEPLOY)


def test_a_read_is_recorded_without_dirtying_the_working_tree(repo):
    for path in (DEPLOY, "README.md", "src/auth.js"):
        assert bool(agent_reads(repo.root, path)) == (path == DEPLOY)
    assert (counts(repo), covered_days(repo), repo.git("status", "--porcelain")) == ({DEPLOY: 1}, 1, "")


def test_a_shell_and_serena_read_too(repo):
    repo.commit({".serena/memories/ops.md": note()}, days_ago=9)
    both = hook_note(tool_call(repo.root / "src", "Bash", command=f"cat ../{DEPLOY} ../README.md ../{STYLE}"))
    assert DEPLOY in both and STYLE in both and "README" not in both
    assert "9 days ago" in hook_note(tool_call(repo.root / "src", "mcp__serena__read_memory", memory_name="ops"))
    assert counts(repo) == {DEPLOY: 1, STYLE: 1, ".serena/memories/ops.md": 1}


def test_a_read_before_an_edit_is_upkeep(repo):
    agent_reads(repo.root, DEPLOY)
    assert hook_note(tool_call(repo.root, "Edit", file_path=str(repo.root / DEPLOY))) == ""
    assert counts(repo) == {}


def test_a_store_that_only_the_config_names_is_known(repo):
    agent_starts(repo.root)
    repo.commit({"memlint.toml": 'stores = ["wiki"]', "wiki/ops.md": note()}, days_ago=9)
    assert "9 days ago" in agent_reads(repo.root, "wiki/ops.md")
    assert counts(repo) == {"wiki/ops.md": 1}


def test_worktrees_share_the_spool(repo, tmp_path):
    repo.git("worktree", "add", "-q", str(tmp_path / "fix"))
    agent_reads(tmp_path / "fix", DEPLOY)
    assert counts(repo) == counts(Repo(tmp_path / "fix")) == {DEPLOY: 1}


@pytest.mark.parametrize("flags", [("--staged",), ("--base", "HEAD"), ("--rev", "HEAD")])
def test_a_check_of_a_change_or_a_commit_does_not_read_the_spool(repo, flags):
    agent_reads(repo.root, DEPLOY)
    assert "low-salience" not in repo.check("low-salience").skipped
    assert "low-salience" in repo.check("low-salience", *flags).skipped


def test_a_read_that_the_hook_and_the_transcript_both_saw_counts_once(repo, home, tmp_path):
    agent_reads(repo.root, DEPLOY, days_ago=1, call_id="toolu_same")
    agent_reads(repo.root, STYLE, days_ago=40)
    repo.run("usage", "import")
    Transcript(repo.root).read(DEPLOY, call_id="toolu_same").save_in(home)
    assert "nothing new" in repo.run("usage", "import").out
    repo.commit()
    assert counts(repo) == counts(repo.clone(tmp_path / "ci")) == {DEPLOY: 1, STYLE: 1}
    assert [file.stem for file in repo.root.glob(".git/memlint/*.jsonl")] == [ago(1)[:10]]


def test_a_line_that_a_crash_cut_short_costs_no_other(repo):
    agent_reads(repo.root, DEPLOY)
    (file,) = repo.root.glob(".git/memlint/*.jsonl")
    file.write_bytes(file.read_bytes()[:-9])
    agent_reads(repo.root, STYLE)
    assert counts(repo) == {STYLE: 1} and "skipped 1 bad record" in repo.run("status").out


def test_claude_codes_own_folder_is_watched(repo, home):
    folder = claude_folder(home, repo.root) / "memory"
    Repo(folder).write({"a.md": note(expires="2026-05-01")})
    assert "expired" in agent_reads(repo.root, folder / "a.md")
    assert (counts(repo, "--claude"), counts(repo)) == ({"a.md": 1}, {})


def test_memories_in_a_repository_of_their_own_are_recorded_there(repo, tmp_path):
    code = Repo.create(tmp_path / "code")
    (code.root / "notes").symlink_to(repo.root / STORE)
    code.commit()
    assert "47 days ago" in agent_reads(code.root, "notes/deploy.md")
    assert counts(repo) == counts(repo, "--code", code.root) == {DEPLOY: 1}


def test_a_store_that_git_ignores_is_watched(repo):
    store = ".claude/agent-memory-local/reviewer"
    repo.commit({".gitignore": "agent-memory-local/\n", f"{store}/a.md": note(expires="2026-05-01")})
    assert "expired" in agent_reads(repo.root, f"{store}/a.md")
    assert counts(repo, store) == {"a.md": 1}


def test_a_project_outside_git_is_watched(tmp_path):
    project = Repo(tmp_path / "plain")
    project.write({DEPLOY: note(expires="2026-05-01")})
    assert "expired" in agent_reads(project.root, DEPLOY)
    assert (counts(project), counts(project, STORE)) == ({DEPLOY: 1}, {"deploy.md": 1})


def test_a_conversations_start_covers_the_day(repo):
    assert [agent_starts(repo.root, days) for days in (3, 3, 1)] == ["", "", ""]
    assert covered_days(repo) == 2


def test_a_conversation_starts_with_any_open_loss(repo):
    repo.commit(notes(10), days_ago=3)
    commit = repo.commit(gone(notes(10)), days_ago=2)
    text = agent_starts(repo.root)
    assert commit[:7] in text and "memlint restore" in text
    assert agent_starts(repo.root, source="compact") == ""


def test_a_few_faded_memories_are_named_at_most_weekly_and_in_turn(repo):
    repo.commit({**notes(6), "memlint.toml": 'usage = ["log"]', "log": plain_log(covering=(300, 0))})
    repo.git("commit", "--amend", "--no-edit", "--reset-author", days_ago=300)
    first, same_week, next_week = (set(re.findall(r"note-\d+", agent_starts(repo.root, days))) for days in (7, 1, 0))
    assert (len(first), same_week, len(first | next_week)) == (3, set(), 6)


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"\xff",
        b"[]",
        b"[" * 99_999,
        b"{}",
        b'{"cwd": 7, "tool_name": "Read", "tool_input": {"file_path": "\\u0000.md"}}',
    ],
    ids=range(6),
)
def test_whatever_it_is_given_it_passes_with_no_traceback(repo, data):
    outcome = run_hook(data, repo.root)
    assert (outcome.code, outcome.out) == (0, "") and "Traceback" not in outcome.err


def test_a_wrong_flag_does_not_block_the_agent(repo):
    assert subprocess.run([*MEMLINT, "hook", "--what"], input=b"{}", cwd=repo.root, capture_output=True).returncode == 0


def test_a_broken_config_costs_the_note_and_not_the_record(repo):
    repo.write({"memlint.toml": "what = 1"})
    outcome = run_hook(tool_call(repo.root, "Read", file_path=DEPLOY), repo.root)
    assert (outcome.code, outcome.out) == (0, "") and "memlint.toml" in outcome.err
    repo.write({"memlint.toml": None})
    assert counts(repo) == {DEPLOY: 1}


def test_fifty_hooks_at_once_lose_no_record(repo, monkeypatch):
    monkeypatch.setenv("MEMLINT_HOOK_SECONDS", "600")
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    hooks = [subprocess.Popen([*MEMLINT, "hook"], cwd=repo.root, text=True, **pipes) for _ in range(50)]
    for hook in hooks:
        hook.stdin.write(json.dumps(tool_call(repo.root, "Read", file_path=DEPLOY)))
    for hook in hooks:
        hook.stdin.close()
    for hook in hooks:
        with hook:
            assert "days ago" in hook.stdout.read()
    assert counts(repo, "--now", "2999-01-01") == {DEPLOY: 50}


@pytest.mark.parametrize("event", ["PreToolUse", "PostToolUse"])
@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("Read", {"file_path": "src/auth.js"}),
        ("Edit", {"file_path": "README.md"}),
        ("Bash", {"command": "cat README.md"}),
    ],
)
def test_a_call_that_touches_no_memory_loads_nothing_heavy(repo, event, tool, arguments):
    def modules_loaded_by(call):
        script = (
            "import os, sys; from memlint.__main__ import main\n"
            "sys.addaudithook(lambda event, args: event == 'import' and print(args[0])); main()"
        )
        command = [sys.executable, "-c", script, "hook"]
        return set(subprocess.run(command, input=json.dumps(call), capture_output=True, text=True).stdout.split())

    modules_loaded_by({"cwd": str(repo.root), "hook_event_name": "SessionStart"})
    loaded = modules_loaded_by(tool_call(repo.root, tool, **arguments) | {"hook_event_name": event})
    assert "memlint.commands.hook.serve" in loaded and loaded.isdisjoint(
        {"click", "git", "typing", "pathlib", "datetime"}
    )


@pytest.mark.parametrize(
    ("tool", "arguments", "name"),
    [
        ("Edit", {}, "old_string"),
        ("MultiEdit", {"edits": [{"old_string": "a"}]}, "new_string"),
        ("MultiEdit", {"edits": "a"}, "old_string"),
        ("Write", {"content": 7}, "content"),
        ("apply_patch", {}, "command"),
    ],
)
def test_a_write_that_lacks_an_argument_goes_through_and_the_cause_is_named(repo, tool, arguments, name):
    call = tool_call(repo.root, tool, file_path=DEPLOY, **arguments) | {"hook_event_name": "PreToolUse"}
    outcome = run_hook(call, repo.root)
    assert (outcome.code, outcome.out) == (0, "") and f"input has no `{name}`" in outcome.err
