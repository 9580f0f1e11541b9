"""Every config key, by its effect."""

import json

import pytest

from support import STORE, ago, note

A, B = f"{STORE}/a.md", f"{STORE}/b.md"
LOG = "".join(json.dumps({"path": B, "time": ago(days)}) + "\n" for days in (100, 0))


@pytest.fixture(autouse=True)
def old_memories(repo):
    files = {A: note("a", type="project"), B: note("b", type="user"), "notes/c.md": note("c"), "log.jsonl": LOG}
    repo.commit(files, days_ago=100)


@pytest.mark.parametrize(
    ("config", "found"),
    [
        ("", [("stale", "warning", A)]),
        ('stores = ["notes"]', [("stale", "warning", "notes/c.md")]),
        ('exclude = ["**/a.md"]', []),
        ('rules.stale.level = "error"', [("stale", "error", A)]),
        ('rules.stale.level = "note"', [("stale", "note", A)]),
        ('rules.stale.level = "off"', []),
        ("rules.stale.days = 100", []),
        ("types.project.durable = true", []),
        ("types.project.ttl_days = 10", [("expired", "warning", A), ("stale", "warning", A)]),
        (f'per_file_ignores."{STORE}/a*.md" = ["stale"]', []),
    ],
)
def test_a_key_changes_the_findings(repo, config, found):
    repo.write({"memlint.toml": config})
    assert sorted((f["rule"], f["level"], f["path"]) for f in repo.check("stale or expired").findings) == found


@pytest.mark.parametrize(
    ("config", "half_life"),
    [
        ("", 30),
        ("types.project.half_life_days = 45", 45),
        ('salience_model = "decay"', 30),
        ('salience_model = "clawmem"', 120),
    ],
)
def test_a_key_changes_the_salience(repo, config, half_life):
    repo.write({"memlint.toml": f'usage = ["log.jsonl"]\n{config}'})
    assert repo.status()[A]["half_life_days"] == half_life


def test_pyproject_may_hold_the_config(repo):
    repo.write({"pyproject.toml": '[tool.memlint.rules.stale]\nlevel = "error"\n'})
    assert repo.check("stale").levels == ["error"]


def test_a_flag_beats_a_variable_which_beats_the_file(repo, monkeypatch):
    repo.write({"memlint.toml": '[rules.stale]\ndays = 200\nlevel = "note"\n'})
    monkeypatch.setenv("MEMLINT_STALE_DAYS", "60")
    monkeypatch.setenv("MEMLINT_STALE_LEVEL", "error")
    assert repo.check("stale").levels == ["error"]
    assert repo.check("stale", "-o", "stale.days=200").levels == []


@pytest.mark.parametrize(
    ("comment", "left"),
    [("", ["expired", "broken-link"]), ("ignore broken-link", ["expired"]), ("ignore-file expired, broken-link", [])],
)
def test_comments_that_ignore(repo, comment, left):
    repo.write({A: f"{note(expires='2026-05-01')}\nSee [this](absent.md). <!-- memlint: {comment} -->\n"})
    assert {finding["rule"] for finding in repo.check("expired or broken-link").findings} == set(left)
