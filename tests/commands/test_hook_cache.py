"""The notes that the hook keeps between calls are the ones that it would work out."""

import json
import os
import time
from datetime import datetime

import pytest

from agent_logs import DEPLOY, STYLE, agent_reads, agent_starts, claude_folder, plain_log
from support import STORE, ago, note

PLAIN = f"{STORE}/plain.md"
MEMORIES = (DEPLOY, STYLE, PLAIN, "CLAUDE.md")
pytestmark = pytest.mark.filterwarnings("ignore:subprocess .* is still running")


@pytest.fixture(autouse=True)
def project(repo):
    repo.commit({"src/auth.js": note("code"), "src/util.py": "def quick_sort(items):\n    return items\n"}, days_ago=50)
    memories = {DEPLOY: "Login lives in `src/auth.js`.\n", STYLE: "Sort with `quick_sort()`.\n"}
    memories[PLAIN] = note(type="project")
    memories |= {f"{STORE}/more-{number}.md": f"Fact {number}.\n" for number in range(100)}
    repo.commit({**memories, "CLAUDE.md": "Always sort with `quick_sort()`.\n"}, days_ago=47)
    repo.commit({"src/util.py": "LIMIT = 3\n"}, days_ago=30)


def ago_seconds(days):
    return datetime.fromisoformat(ago(days)).timestamp()


def start(repo):
    """A conversation starts, and the process that it leaves at work ends."""
    agent_starts(repo.root)
    deadline = time.monotonic() + 90
    while json.loads((repo.root / ".git/memlint/reading-ahead.json").read_text() or "[1]")[0]:
        assert time.monotonic() < deadline
        time.sleep(0.05)


def cache_files(repo):
    return list(repo.root.glob(".git/memlint/*.cache"))


def without_cache(repo, path, days_ago=0):
    kept = {file: file.read_bytes() for file in cache_files(repo)}
    for file in kept:
        file.unlink()
    told = agent_reads(repo.root, path, days_ago)
    for file, data in kept.items():
        file.write_bytes(data)
    return told


def reads_the_history(repo, path, monkeypatch):
    trace = repo.root / ".git/trace"
    trace.write_text("")
    with monkeypatch.context() as patch:
        patch.setenv("GIT_TRACE", str(trace))
        agent_reads(repo.root, path)
    return "cat-file" in trace.read_text()


def test_a_conversations_start_readies_the_note_on_every_memory(repo, monkeypatch):
    assert reads_the_history(repo, STYLE, monkeypatch) and not reads_the_history(repo, STYLE, monkeypatch)
    start(repo)
    assert not any(reads_the_history(repo, path, monkeypatch) for path in MEMORIES)
    told = [agent_reads(repo.root, path) for path in MEMORIES]
    assert told == [without_cache(repo, path) for path in MEMORIES]
    assert ["dead-symbol" in text for text in told] == [False, True, False, True]


@pytest.mark.parametrize(
    ("change", "path"),
    [
        (lambda repo: repo.write({"src/auth.js": None}), DEPLOY),
        (lambda repo: repo.commit({"src/auth.js": None}), DEPLOY),
        (lambda repo: repo.write({"src/new.py": "def quick_sort(items):\n    return items\n"}), STYLE),
        (lambda repo: repo.write({"memlint.toml": '[rules.dead-symbol]\nlevel = "off"'}), STYLE),
        (lambda repo: repo.write({PLAIN: note(expires="2026-05-01")}), PLAIN),
        (lambda repo: repo.git("commit", "--amend", "-qm", "Other words"), STYLE),
    ],
)
def test_a_change_to_the_files_or_the_history_is_seen(repo, change, path):
    start(repo)
    earlier = agent_reads(repo.root, path)
    change(repo)
    assert earlier != agent_reads(repo.root, path) == agent_reads(repo.root, path) == without_cache(repo, path)


def test_a_note_is_worked_out_again_the_next_day(repo):
    repo.commit({PLAIN: note(expires=ago(2)[:10])}, days_ago=9)
    assert "expired" not in agent_reads(repo.root, PLAIN, days_ago=2)
    assert "expired" in agent_reads(repo.root, PLAIN)


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:-9], lambda data: data.replace(b"dead-symbol", b"dead-letter"), os.urandom],
)
def test_a_damaged_cache_counts_as_empty(repo, damage):
    start(repo)
    told = agent_reads(repo.root, STYLE)
    for file in cache_files(repo):
        file.write_bytes(damage(99 if damage is os.urandom else file.read_bytes()))
    assert cache_files(repo) and agent_reads(repo.root, STYLE) == told


def test_another_versions_cache_is_not_used(repo, monkeypatch):
    start(repo)
    monkeypatch.setattr("memlint.commands.hook.sealed_file.__version__", "0.0.1")
    assert reads_the_history(repo, STYLE, monkeypatch)


def test_a_small_project_starts_no_process(repo):
    repo.commit({f"{STORE}/more-{number}.md": None for number in range(100)})
    agent_starts(repo.root)
    assert not (repo.root / ".git/memlint/reading-ahead.json").exists()


def test_reading_ahead_runs_none_of_the_projects_code(repo):
    repo.commit({"memlint/__init__.py": "open('ran', 'w')\n", "json.py": "open('ran', 'w')\n"})
    start(repo)
    assert cache_files(repo) and not (repo.root / "ran").exists()


def test_a_long_history_is_asked_of_git_once_for_each_commit(repo, monkeypatch):
    def read(path):
        trace = repo.root / ".git/trace"
        trace.write_text("")
        monkeypatch.setenv("GIT_TRACE", str(trace))
        told = agent_reads(repo.root, path)
        asked_git = "--raw" in trace.read_text()
        assert told == without_cache(repo, path)
        return asked_git, "dead-" in told

    monkeypatch.setattr("memlint.commands.hook.log_cache.FEWEST_BYTES", 0)
    assert [read(DEPLOY), read(STYLE)] == [(True, False), (False, True)]
    repo.commit({"src/auth.js": None})
    assert read(DEPLOY) == (True, True)


def test_the_cache_does_not_grow_with_the_commits(repo):
    sizes = set()
    for number in range(3):
        repo.commit({"README.md": f"Hello {number}.\n"})
        start(repo)
        sizes.add((len(cache_files(repo)), sum(file.stat().st_size for file in cache_files(repo))))
    assert len(sizes) == 1


def test_a_faded_memory_is_revived_though_its_note_was_readied(repo):
    config = 'usage = ["log"]\n[types.project]\nhalf_life_days = 5'
    repo.commit({"memlint.toml": config, "log": plain_log(covering=(47, 0))})
    start(repo)
    assert ["low-salience" in agent_reads(repo.root, PLAIN) for _ in range(2)] == [True, False]


def test_a_note_on_a_memory_outside_git_follows_the_code_and_the_files_time(repo, home, monkeypatch):
    memory = claude_folder(home, repo.root) / "memory" / "login.md"
    memory.parent.mkdir(parents=True)
    memory.write_text("Login lives in `src/auth.js`. Sort with `quick_sort()`.\n")
    os.utime(memory, (ago_seconds(40),) * 2)
    assert reads_the_history(repo, memory, monkeypatch) and not reads_the_history(repo, memory, monkeypatch)
    assert "dead-path" not in agent_reads(repo.root, memory)
    repo.write({"src/auth.js": None})
    assert "dead-path" in agent_reads(repo.root, memory)
    os.utime(memory, (ago_seconds(45),) * 2)
    assert "45 days ago" in agent_reads(repo.root, memory)
