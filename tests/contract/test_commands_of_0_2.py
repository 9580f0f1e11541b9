"""The commands, flags and JSON keys that version 0.2 added."""

import json
import os
import re
import subprocess
import sys

import pytest

from support import MEMLINT, PROJECT, STORE, gone, indexed, memlint, note, notes, prose

A, B = f"{STORE}/a.md", f"{STORE}/b.md"
CHOOSING = "-k --older-than --dry-run --code --usage -o"
FLAGS = {
    "check": "--unsafe-fixes --heal",
    "explain": "--format",
    "history": "--claude",
    "accept": "--claude --code",
    "restore": "--code",
    "snapshot": "--claude --code --forget -p --now",
    "review": "--changed --limit --size markdown",
    "verify": CHOOSING,
    "snooze": CHOOSING,
    "archive": CHOOSING,
    "pin": "--code",
    "unpin": "--code",
    "hook": "--now",
    "pre-push": "-k --strict -o -p --now",
    "init": "--heal --agent --claude --skill -p",
}

LAYOUTS = {
    "codex": [".codex/memories/MEMORY.md"],
    "gemini": [".gemini/memory/a.md"],
    "hermes": ["memories/MEMORY.md", "memories/USER.md"],
    "instructions": ["AGENTS.md"],
    "letta": ["MEMORY.md", "persona.md", "human.md"],
    "notes": [".ai/memory/a.md"],
    "openclaw": ["SOUL.md", "memory/2026-05-01.md"],
}
HOOK_FILES = {"claude": ".claude/settings.local.json", "codex": ".codex/hooks.json", "gemini": ".gemini/settings.json"}


def assert_has(found, names):
    assert set(names.split()) <= set(found)


@pytest.mark.parametrize("command", FLAGS)
def test_flags(command, tmp_path):
    outcome = memlint(command, "--help", cwd=tmp_path)
    assert outcome.code == 0
    assert_has(re.findall(r"[\w-]+", outcome.out), FLAGS[command])


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(repo, layout):
    repo.commit({path: note(path) for path in LAYOUTS[layout]})
    assert layout in [store["layout"] for store in repo.check("stale").json["stores"]]


@pytest.mark.parametrize("agent", HOOK_FILES)
def test_the_agents_that_init_takes(repo, agent):
    assert memlint("init", "--agent", agent, cwd=repo.root).code == 0
    assert "memlint hook" in repo.read(HOOK_FILES[agent])


def test_the_hook_reads_its_deadline_from_a_variable(repo):
    repo.commit(notes(1))
    call, env = json.dumps({"hook_event_name": "SessionStart"}), os.environ | {"MEMLINT_HOOK_SECONDS": "0"}
    done = subprocess.run([*MEMLINT, "hook"], input=call, cwd=repo.root, env=env, capture_output=True, text=True)
    assert done.returncode == 0 and " 0 s" in done.stderr


def test_pytest_loads_a_plugin(repo):
    repo.commit({A: note()})
    flags = ["--memlint", "--memlint-plugin", PROJECT / "docs/examples/house_rules.py", "--collect-only", "-q"]
    assert f"{A}::no-todo" in repo.attempt(sys.executable, "-m", "pytest", *flags).out


@pytest.mark.parametrize(("outcome", "prefix"), [("restored", "note"), ("refilled", "other")])
def test_the_outcomes_of_a_past_loss(repo, outcome, prefix):
    repo.commit(notes(10), days_ago=3)
    repo.commit(gone(notes(8)), days_ago=2)
    repo.commit(notes(8, prefix=prefix), days_ago=1)
    assert [loss["outcome"] for loss in repo.run("history", "--format", "json").json["losses"]] == [outcome]


def test_a_rule_explained_in_json(repo):
    explained = repo.run("explain", "stale", "--format", "json").json
    assert (explained["schema"], explained["rule"], explained["level"]) == (1, "stale", "warning") and explained["doc"]


class TestJson:
    @pytest.fixture(autouse=True)
    def changed_code(self, repo):
        code = {"src/auth.js": prose("auth"), "src/sync.py": "def drain_queue():\n    return 1\n"}
        text = "Tokens are checked in `src/auth.js`.\n\n`drain_queue()` is in `src/sync.py`.\n"
        repo.commit({**indexed({A: text}), B: note("b"), **code}, days_ago=40)
        repo.write({"src/sync.py": "def drain_queue():\n    return 2\n"})
        repo.move("src/auth.js", "src/auth.ts")
        repo.write({B: None})

    def test_check(self, repo):
        outcome = repo.check("dead-path")
        (finding,) = outcome.findings
        assert (finding["column"], finding["end_column"], finding["fix"]) == (24, 35, "safe")
        assert finding["text"].startswith("Tokens") and finding["remedy"] and finding["cause"]
        assert outcome.json["deleted"] == [B]

    def test_status(self, repo):
        (load,) = repo.run("status", "--format", "json").json["start_loads"]
        assert_has(load, "agent characters files growth_30_days")
        assert_has(load["history"][0], "commit time characters")

    def test_explain(self, repo):
        explained = repo.run("explain", A, "--format", "json").json
        assert_has(explained, "schema now path findings text missing not_compared")
        assert_has(explained["citations"][0], "cited line outcome reason")
        changed = next(file for file in explained["changed"] if file["path"] == "src/sync.py")
        assert_has(changed, "line added deleted")
        assert_has(changed["commits"][0], "commit subject")
        assert_has(changed["hunks"][0][0], "sign number text")
