import random
import subprocess
import sys
from datetime import timedelta

import click
import pytest

from agent_logs import (
    DEPLOY,
    STYLE,
    TWO_MEMORIES,
    Transcript,
    claude_folder,
    counts,
    covered_days,
    ledger_text,
    plain_log,
)
from memlint.commands.usage.command import import_logs
from memlint.records.ledger import EVERY_STORE, CoverScope, Entry, Ledger, short_hash
from support import NOW, STORE, Repo, ago, note

FORMAT_1 = """{
 "version": 1,
 "covered": {
  "*": ["2026-05-29/2026-05-30","2026-06-01"]
 },
 "recalls": {
  "2026-05-29 read .claude/memory": {"deploy.md":"SDigwl"},
  "2026-05-30 surfaced .claude/memory": {"style.md":"u4IDDb..u4IDDb"}
 }
}
"""


@pytest.fixture(autouse=True)
def memories(repo):
    repo.commit(TWO_MEMORIES, days_ago=100)


def test_from_a_transcript_to_low_salience_in_a_fresh_clone(repo, home, tmp_path, monkeypatch):
    for days in range(80):
        Transcript(repo.root, days).say().read(*[DEPLOY] * (days % 10 == 5)).save_in(home)
    assert "8 new recalls of 1 memory" in repo.run("usage", "import").out
    repo.commit()
    clone = repo.clone(tmp_path / "ci")
    (tmp_path / "empty").mkdir()
    monkeypatch.setenv("HOME", str(tmp_path / "empty"))
    assert clone.check("low-salience").paths == [STYLE]
    assert "logs cover 80 days" in clone.run("check").out


def test_a_check_never_looks_for_transcripts(repo, home):
    Transcript(repo.root).read(DEPLOY).save_in(home)
    assert covered_days(repo) == 0


def test_subagents_subfolders_and_worktrees_are_found_and_a_neighbour_is_not(repo, home, tmp_path):
    repo.git("worktree", "add", "-q", str(tmp_path / "fix"))
    Transcript(repo.root).read(DEPLOY).save_in(home, "s1/subagents/agent-1.jsonl")
    Transcript(repo.root / "src").read(f"../{DEPLOY}").save_in(home)
    Transcript(tmp_path / "fix").read(DEPLOY).save_in(home)
    Transcript(f"{repo.root}-two", days_ago=9).read(STYLE).save_in(home)
    repo.run("usage", "import")
    assert (counts(repo), covered_days(repo)) == ({DEPLOY: 3}, 1)


def test_a_repository_of_memories_finds_the_project_that_links_to_it(repo, home, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "moved/.claude"))
    folder = claude_folder(home / "moved", "/code/app")
    Transcript("/code/app").call("Read", file_path=f"{folder}/memory/deploy.md").save_in(home / "moved")
    (folder / "memory").symlink_to(repo.root / STORE)
    repo.run("usage", "import")
    assert counts(repo) == {DEPLOY: 1}


def test_importing_again_adds_only_what_is_new_even_after_a_rename(repo, home):
    talk = Transcript(repo.root).read(DEPLOY)
    talk.save_in(home)
    repo.run("usage", "import")
    repo.move(DEPLOY, f"{STORE}/release.md")
    assert "nothing new (1 recall already in the ledger)" in repo.run("usage", "import").out
    log = talk.read(f"{STORE}/release.md").save_in(home)
    repo.run("usage", "import")
    assert counts(repo) == counts(repo, "--usage", log) == {f"{STORE}/release.md": 2}


def test_two_peoples_imports_merge_without_conflict(repo, tmp_path):
    other = repo.clone(tmp_path / "other")
    shared = Transcript(repo.root).read(STYLE).save(tmp_path / "shared.jsonl")
    for person in (repo, other):
        person.run("usage", "import", shared, Transcript(person.root).read(DEPLOY).save(tmp_path / "own.jsonl"))
        person.commit()
    other.git("pull", "-q", "--no-rebase", "--no-edit")
    assert counts(other) == {DEPLOY: 2, STYLE: 1}


def test_a_dry_run_shows_the_import_and_writes_nothing(repo, home):
    Transcript(repo.root).read(DEPLOY).save_in(home)
    out = repo.run("usage", "import", "--dry-run").out
    assert f"1  {DEPLOY}" in out and "would write .memlint/usage/" in out
    assert repo.git("status", "--porcelain") == ""


def test_the_ledger_holds_nothing_private(repo, home):
    repo.commit({".gitignore": "salary.md\n", f"{STORE}/salary.md": note()})
    talk = Transcript(repo.root).say().read(DEPLOY, f"{STORE}/salary.md", "docs/plan.md")
    talk.call("Read", file_path=f"/home/sam/other/{STORE}/merger.md").save_in(home)
    repo.run("usage", "import")
    text = ledger_text(repo.root)
    assert "deploy.md" in text
    assert not [
        word for word in ("private", "salary", "plan", "merger", str(repo.root), "session", "toolu") if word in text
    ]


def test_the_ledgers_format_is_kept_for_good(repo, tmp_path):
    talk = Transcript(repo.root, days_ago=3).read(DEPLOY, call_id="toolu_1").wait(days=1)
    shown = {"type": "relevant_memories", "memories": [{"path": STYLE}]}
    talk.add("attachment", uuid="u1", attachment=shown).wait(days=2).say()
    repo.run("usage", "import", talk.save(tmp_path / "talk.jsonl"))
    assert ledger_text(repo.root) == FORMAT_1


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 1', '"version": 2', "upgrade memlint"),
        (" read ", " eaten ", "eaten"),
        ("{\n", "<<<<<<<\n", "not a valid"),
    ],
)
def test_a_ledger_file_that_cannot_be_read_is_named(repo, old, new, cause):
    repo.commit({".memlint/usage/a.json": FORMAT_1.replace(old, new)})
    outcome = repo.run("check")
    assert outcome.code == 2 and ".memlint/usage/a.json" in outcome.err and cause in outcome.err


def test_a_year_of_daily_imports_by_ten_people_stays_under_5_mb():
    chance, size = random.Random(1), 0
    paths = [f"{STORE}/project_topic_{n:03}.md" for n in range(200)]
    for number in range(10 * 365):
        day = NOW - timedelta(days=number // 10)
        entries = [Entry(chance.choice(paths), day, "read", short_hash(f"{number} {n}")) for n in range(30)]
        size += sum(len(data) for _, data in Ledger(entries, {CoverScope(EVERY_STORE): {day.date()}}).encode(day))
    assert size < 5_000_000


@pytest.mark.parametrize("moment", [1, 2])
def test_an_import_killed_as_it_writes_leaves_the_ledger_whole(repo, tmp_path, moment):
    (tmp_path / "log").write_text(plain_log(*[(DEPLOY, 5)] * 10_001))
    killed_at_a_rename = (
        "import os, sys; from memlint.__main__ import main; renames = []\n"
        "def watch(event, _):\n"
        "    renames.extend([event] if event == 'os.rename' else [])\n"
        f"    if len(renames) == {moment}: os._exit(9)\n"
        "sys.addaudithook(watch); main()"
    )
    command = [sys.executable, "-B", "-c", killed_at_a_rename, "usage", "import", tmp_path / "log", "--now", ago(0)]
    assert subprocess.run(command, cwd=repo.root).returncode == 9
    assert covered_days(repo) == 0
    repo.run("usage", "import", tmp_path / "log")
    assert (counts(repo), covered_days(repo)) == ({DEPLOY: 10_001}, 1)


def test_a_named_log_must_be_readable_and_a_found_one_need_not_be(repo, home):
    good = Transcript(repo.root).read(DEPLOY).save_in(home)
    good.with_name("junk.jsonl").write_text("junk\n")
    good.with_name("empty.jsonl").touch()
    assert repo.run("usage", "import", good, good.with_name("junk.jsonl")).code == 2
    assert ledger_text(repo.root) == ""
    outcome = repo.run("usage", "import", good.parent)
    assert (
        (outcome.code, counts(repo)) == (0, {DEPLOY: 1})
        and "junk.jsonl" in outcome.err
        and "empty.j" not in outcome.err
    )


def test_with_no_log_to_be_found_it_says_how_to_get_one(repo):
    outcome = repo.run("usage", "import")
    assert outcome.code == 0 and "memlint init --agent-hook" in outcome.out


def test_an_ignored_ledger_is_refused(repo):
    repo.commit({".gitignore": ".memlint/\n"})
    outcome = repo.run("usage", "import")
    assert outcome.code == 2 and ".gitignore" in outcome.err


def test_another_command_can_invoke_it_with_no_arguments(repo, home, monkeypatch):
    Transcript(repo.root).read(DEPLOY).save_in(home)
    monkeypatch.chdir(repo.root)
    with click.Context(click.Command("init")) as context:
        assert context.invoke(import_logs) == 0
    assert "deploy.md" in ledger_text(repo.root)


def test_claude_codes_own_folder_gets_a_ledger_of_its_own(repo, home):
    folder = claude_folder(home, repo.root) / "memory"
    Repo(folder).write({"MEMORY.md": "- [a](a.md)\n", "a.md": note()})
    Transcript(repo.root).call("Read", file_path=f"{folder}/a.md").read(DEPLOY).save_in(home)
    assert f"wrote {folder}" in repo.run("usage", "import", "--claude").out
    assert (counts(repo, "--claude"), ledger_text(repo.root)) == ({"a.md": 1}, "")


def test_a_project_outside_git_keeps_a_ledger_too(home, tmp_path):
    project = Repo(tmp_path / "plain")
    project.write(TWO_MEMORIES)
    Transcript(project.root).read(DEPLOY).save_in(home)
    project.run("usage", "import")
    assert counts(project) == {DEPLOY: 1}


def test_a_store_that_git_ignores_is_named_with_a_flag(repo, home):
    store = ".claude/agent-memory-local/reviewer"
    repo.commit({".gitignore": "agent-memory-local/\n", f"{store}/a.md": note()})
    Transcript(repo.root).read(f"{store}/a.md").save_in(home)
    repo.run("usage", "import", "--store", store)
    assert counts(repo, store) == {"a.md": 1}


def test_a_check_with_no_log_loads_no_database_or_template_library(repo):
    script = "import sys; from memlint.__main__ import main; main(); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", script], cwd=repo.root, capture_output=True, text=True)
    assert "memlint.engine.usage" in done.stdout.split()
    assert {"sqlite3", "jinja2"}.isdisjoint(done.stdout.split())
