"""The snapshots' repository: private, bounded, and safe with many writers and under a kill."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from agent_logs import tool_call
from memlint.git.vault import VaultCommit
from memlint.model import MARKDOWN_ENDINGS
from memlint.records import snapshots
from memlint.records.snapshot_repository import SnapshotRepository, worth_keeping
from memlint.records.snapshots import Snapshots
from memlint.records.spool import Spool
from support import NOW, PROJECT, STORE, Repo, ago, gone, note, notes

DAY = 86_400
DEEP = pytest.param("[" * 100_000, id="deep")
SAMPLE = PROJECT / "tests/snapshots-1"
# Writes its own file and then takes a snapshot, over and over. Each line it prints is a promise.
WRITER = """
import sys
from pathlib import Path
from memlint.records.snapshot_repository import SnapshotRepository
from memlint.records.snapshots import Snapshots
root, name, rounds = sys.argv[1:]
print(flush=True), sys.stdin.read()
for round in range(int(rounds)):
    Path(root, f"{name}.md").write_text(f"{name} {round}")
    SnapshotRepository(Snapshots(root)).take([f"{name}.md"], [], 1_780_000_000, None)
    print(f"{name} {round}", flush=True)
"""


@pytest.fixture
def folder(tmp_path):
    folder = Repo(tmp_path / "memory")
    folder.write({"MEMORY.md": "- [a](a.md)\n", "a.md": note("a"), "sub/b.md": note("b")})
    return folder


def kept(folder):
    return SnapshotRepository(Snapshots(str(folder.root)))


def git(folder, *args):
    return Repo(kept(folder).folder).git(*args)


def versions(folder):
    vault = kept(folder).vault
    return {vault.blobs.read(c.new).decode() for changes in vault.log().changes.values() for c in changes if c.new}


def writer(folder, name, rounds):
    command = [sys.executable, "-c", WRITER, folder.root, name, str(rounds)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, start_new_session=True)


def test_plain_git_reads_them_and_only_their_owner_can(folder):
    name = 'odd "name"\\\né.md'
    folder.write({name: "odd"})
    folder.run("snapshot", ".")
    assert git(folder, "show", "main:sub/b.md") == note("b").strip()
    assert git(folder, "show", f"main:{name}") == "odd"
    home = kept(folder).folder.parent
    assert [path for path in (home, *home.rglob("*")) if path.stat().st_mode & 0o077] == []


def test_the_users_git_settings_and_a_hooks_variables_play_no_part(folder, repo, home, monkeypatch):
    hooks = Repo(home / "hooks")
    hooks.write({"reference-transaction": "#!/bin/sh\nexit 1\n"})
    (hooks.root / "reference-transaction").chmod(0o755)
    repo.git("config", "--global", "core.hooksPath", str(hooks.root))
    monkeypatch.setenv("GIT_DEFAULT_HASH", "sha256")
    monkeypatch.setenv("GIT_OBJECT_DIRECTORY", str(repo.root / ".git/objects"))
    assert kept(folder).take(["a.md"], [], 0, None).is_new
    assert versions(folder) == {note("a")}
    assert not any((repo.root / ".git/objects").glob("??"))


@pytest.mark.parametrize(
    ("files", "changed"),
    [
        ({"notes.txt": "no memory"}, []),
        ({"a.md": note("same size")}, ["a.md"]),
        ({"sub/b.md": None}, ["sub/b.md"]),
        ({"sub/c.md": "new", "more/d.md": "new"}, ["more", "sub/c.md"]),
    ],
)
def test_a_change_is_seen_without_git(folder, files, changed):
    assert kept(folder).snapshots.changed() is None
    folder.run("snapshot", ".")
    folder.write(files)
    assert kept(folder).snapshots.changed() == changed
    folder.run("snapshot", ".")
    assert kept(folder).snapshots.changed() == []


def test_the_endings_are_the_models():
    assert snapshots.MARKDOWN_ENDINGS == MARKDOWN_ENDINGS


def test_fifty_hooks_at_once_lose_no_snapshot(repo, monkeypatch):
    """Each file is deleted as soon as its hook is done, so no later hook can make up for that one."""
    monkeypatch.setenv("MEMLINT_HOOK_SECONDS", "600")
    repo.commit(notes(3))
    files, hooks = {f"{STORE}/new-{number}.md": f"Fact {number}." for number in range(50)}, []
    for path, text in files.items():
        call = json.dumps(tool_call(repo.root, "Write", file_path=str(repo.root / path), content=text))
        script = 'printf %s "$1" > "$0" && printf %s "$2" | memlint hook && rm "$0"'
        hooks.append(subprocess.Popen(["sh", "-c", script, path, text, call], cwd=repo.root))
    assert [hook.wait() for hook in hooks] == [0] * 50
    assert versions(repo) >= set(files.values())
    git(repo, "fsck", "--strict")


@pytest.mark.parametrize("kill", [os.kill, os.killpg], ids=["alone", "with its git"])
def test_a_kill_at_any_moment_loses_no_snapshot(folder, kill):
    promised = set()
    for number in range(10):
        process = writer(folder, f"writer-{number}", 8)
        process.stdout.readline()
        process.stdin.close()
        # The first is killed while it makes the repository, and the others in a later snapshot.
        promised.update(process.stdout.readline().splitlines() if number else ())
        time.sleep(0.011 * number if number else 0.15)
        kill(process.pid, signal.SIGKILL)
        promised.update(process.stdout.read().splitlines())
        process.wait()
    assert folder.run("snapshot", ".").code == 0
    assert len(promised) >= 9
    assert versions(folder) >= promised
    git(folder, "fsck", "--strict")


def test_the_lock_of_a_killed_git_stops_nobody(folder):
    folder.run("snapshot", ".")
    (kept(folder).folder / "refs/heads/main.lock").touch()
    folder.write({"a.md": "later"})
    assert (folder.run("snapshot", ".").code, git(folder, "show", "main:a.md")) == (0, "later")


def test_the_newest_are_kept_and_the_fullest_of_each_earlier_day():
    entries = [
        VaultCommit(str(n), "", (200 - n // 4) * DAY, f"1 files, {900 if n % 4 == 2 else 5} bytes") for n in range(800)
    ]
    assert worth_keeping(entries) == [*entries[:100], *entries[102:460:4]]


def test_thinning_keeps_a_wipe_restorable_and_the_ages(folder):
    folder.write(notes(8, "sub"))
    os.utime(folder.root / "a.md", (NOW.timestamp() - 200 * DAY,) * 2)
    folder.run("snapshot", ".")
    folder.write(gone(notes(8, "sub")))
    for number in range(149):
        folder.write({"sub/b.md": f"{note('b')}Round {number}.\n"})
        kept(folder).take([], [], int(NOW.timestamp()), None)
    assert git(folder, "rev-list", "--count", "--all") == "101"
    assert "a.md" in folder.check("stale", ".").paths
    assert folder.run("restore", ".").code == 0
    assert {path: folder.read(path) for path in notes(8, "sub")} == notes(8, "sub")


@pytest.mark.parametrize("command", ["snapshot", "check", "restore", "history", "status"])
def test_a_newer_format_is_a_clear_error(folder, command):
    folder.run("snapshot", ".")
    (kept(folder).folder / "memlint.json").write_text(json.dumps({"version": 2}))
    outcome = folder.run(command, ".")
    assert (outcome.code, "format version 2" in outcome.err, "upgrade memlint" in outcome.err) == (2, True, True)


@pytest.mark.parametrize("damage", ["memlint.json", "objects", "refs"])
def test_damage_is_named_with_the_way_out(folder, damage):
    folder.run("snapshot", ".")
    part = kept(folder).folder / damage
    part.write_text("{") if part.is_file() else shutil.rmtree(part)
    outcome = folder.run("check", ".")
    assert (outcome.code, f"memlint snapshot --forget {folder.root}" in outcome.err) == (2, True)
    assert [folder.run("snapshot", ".", *flags).code for flags in (["--forget"], [])] == [0, 0]


def test_the_sample_of_format_1_opens(tmp_path):
    """It holds eight memories whose files were 200 days old, and then the two that a wipe left."""
    folder = Repo(tmp_path / "memory")
    folder.root.mkdir()
    shutil.copytree(SAMPLE, kept(folder).folder)
    git(folder, "init", "--bare")
    assert Repo(kept(folder).folder).attempt("sh", "-c", "git fast-import < fast-export.txt").code == 0
    assert ("wipe", "error") in folder.check("wipe", ".").verdicts
    assert folder.run("restore", ".").code == 0
    assert {file.name: file.read_text() for file in folder.root.iterdir()} == {
        f"note-{n}.md": f"Fact number {n}: {'abcdefgh'[n] * 9} is kept in room {n}.\n" for n in range(8)
    }
    assert {memory["modified"][:10] for memory in folder.status(".").values()} == {ago(200)[:10]}
    assert folder.run("snapshot", ".").code == 0


def test_a_folders_name_in_format_1_stays(home):
    assert (
        Path(Snapshots("/notes/memory").folder) == home / ".local/state/memlint/snapshots/memory-30e6ae3352a3bdbb.git"
    )


@pytest.mark.parametrize(
    "seen", ['{"files": [], "folders": 3, "since_thinning": "x"}', '{"folders": [1]}', "[", "[]", DEEP]
)
def test_a_damaged_record_of_file_times_is_made_again(folder, seen):
    folder.run("snapshot", ".")
    (kept(folder).folder / "seen.json").write_text(seen)
    assert kept(folder).snapshots.changed() is None
    assert folder.run("snapshot", ".").code == 0
    assert kept(folder).snapshots.changed() == []


@pytest.mark.parametrize("text", ["[", "{}", f"[{'9' * 400}, []]", DEEP])
def test_what_the_hook_remembered_is_dropped_if_damaged(repo, text):
    spool = Spool(str(repo.root))
    repo.write({".git/memlint/memories.json": text})
    assert spool.remembered("memories") == (0, [])


def test_a_clock_before_1970_spoils_no_later_snapshot(folder):
    assert folder.run("snapshot", ".", "--now", "1960-01-01").code == 0
    folder.write({"a.md": note("later")})
    assert "took a snapshot" in folder.run("snapshot", ".").out
