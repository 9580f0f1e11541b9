"""The commands, flags and JSON keys that came after version 0.1."""

import re

import pytest

from support import STORE, indexed, memlint, note, prose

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
    "pre-push": "-k --strict -o -p --now",
    "init": "--heal --agent --claude --skill -p",
}


def assert_has(found, names):
    assert set(names.split()) <= set(found)


@pytest.mark.parametrize("command", FLAGS)
def test_flags(command, tmp_path):
    outcome = memlint(command, "--help", cwd=tmp_path)
    assert outcome.code == 0
    assert_has(re.findall(r"[\w-]+", outcome.out), FLAGS[command])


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
        assert_has(explained, "schema now path findings text missing")
        assert_has(explained["citations"][0], "cited line outcome reason")
        changed = next(file for file in explained["changed"] if file["path"] == "src/sync.py")
        assert_has(changed, "line")
        assert_has(changed["commits"][0], "commit subject")
        assert_has(changed["hunks"][0][0], "sign number text")
