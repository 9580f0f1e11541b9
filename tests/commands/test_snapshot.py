"""Snapshots as the history of what git does not keep."""

import os
import shutil
from datetime import timedelta

import pytest

from agent_logs import Transcript, claude_folder, counts
from support import NOW, STORE, Repo, ago, gone, indexed, memlint, note, notes, prose

LOSS = "wipe or overwrite"
TODAY = f"{STORE}/2026-06-01.md"


def contents(folder):
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def back_date(folder, days):
    for file in folder.rglob("*.md"):
        os.utime(file, ((NOW - timedelta(days)).timestamp(),) * 2)


def own_memories(home, project, count=8):
    """Claude Code's folder for a project."""
    folder = Repo(claude_folder(home, project) / "memory")
    files = {f"note-{n}.md": note(f"{project.name}{n}", type="project") for n in range(count)}
    folder.write({**files, "MEMORY.md": "".join(f"- [{name}]({name})\n" for name in files)})
    return folder


def delete(folder, count):
    folder.write(gone(f"note-{n}.md" for n in range(count)))


@pytest.fixture
def project(tmp_path):
    """A project with no git."""
    (tmp_path / "plain").mkdir()
    return Repo(tmp_path / "plain")


@pytest.fixture
def own(home, project):
    return own_memories(home, project.root)


def test_a_wipe_of_claude_codes_own_folder_fails_and_the_same_bytes_come_back(project, own):
    own.write({"note-0.md": b"\xef\xbb\xbfcaf\xe9\r\nno last break", "note-1.md": note("wide").encode("utf-16")})
    before = contents(own.root)
    assert "memlint snapshot" in project.check(LOSS, "--claude").skipped["wipe"]
    assert "took a snapshot of 9 files" in project.run("snapshot", "--claude").out
    assert contents(own.root) == before
    assert "already holds" in project.run("snapshot", "--claude").out
    delete(own, 6)
    outcome = project.check(LOSS, "--claude")
    assert (outcome.code, outcome.verdicts, outcome.skipped) == (1, [("wipe", "error")], {})
    assert "since the last snapshot" in outcome.out
    assert "`memlint restore --claude`" in outcome.out
    assert project.run("restore", "--claude").code == 0
    assert contents(own.root) == before
    assert project.check(LOSS, "--claude").findings == []


def test_a_snapshot_after_the_loss_hides_nothing(project, own):
    project.run("snapshot", "--claude", "--now", ago(2))
    delete(own, 6)
    project.run("snapshot", "--claude", "--now", ago(1))
    assert "in snapshot " in project.check(LOSS, "--claude").findings[0]["message"]
    assert project.run("status", "--claude", "--format", "json").json["stores"][0]["alarm"]
    history = project.run("history", "--claude", "--format", "json").json
    assert [sample["change"] for sample in history["stores"][0]["samples"]][1:] == [-6]
    assert [loss["outcome"] for loss in history["losses"]] == ["open"]
    assert "in 2 snapshots that changed memories" in project.run("history", "--claude").out


@pytest.mark.parametrize("way", ["--claude", "folder", "files"])
def test_a_folder_that_was_removed_whole_comes_back(project, own, way):
    before = contents(own.root)
    project.run("snapshot", "--claude")
    shutil.rmtree(own.root)
    place = ["--claude"] if way == "--claude" else [own.root]
    assert project.check(LOSS, *place).code == 1
    assert project.run("restore", *([own.root / name for name in before] if way == "files" else place)).code == 0
    assert contents(own.root) == before


def test_an_accepted_loss_passes_and_a_later_one_of_the_same_files_does_not(project, own):
    project.run("snapshot", "--claude")
    delete(own, 6)
    assert "commit" not in project.run("accept", "--claude", "--reason", "Done with").out
    assert project.check(LOSS, "--claude").findings == []
    own.write({f"note-{n}.md": note(f"again{n}") for n in range(6)})
    project.run("snapshot", "--claude")
    delete(own, 6)
    assert project.check(LOSS, "--claude").verdicts == [("wipe", "error")]


def test_ages_survive_a_snapshot_a_restore_and_git_init(project, own):
    back_date(own.root, 200)
    project.run("snapshot", "--claude")
    stale = project.check("stale", "--claude").paths
    assert len(stale) >= 8
    delete(own, 6)
    project.run("restore", "--claude")
    assert project.check("stale", "--claude").paths == stale
    own.git("init", "-q")
    assert project.check("stale", "--claude").paths == stale
    own.commit()
    assert project.check("stale", "--claude").paths == stale
    own.commit({"note-0.md": note("new", type="project")})
    assert project.check("stale", "--claude").paths == [path for path in stale if path != "note-0.md"]


def test_ages_survive_git_init_in_a_folder_above(project):
    project.write(notes(3))
    back_date(project.root, 200)
    project.run("snapshot", STORE)
    project.git("init", "-q")
    project.commit()
    assert project.check("stale").paths == sorted(notes(3))


@pytest.mark.parametrize("init", [(), ("--object-format=sha256",)])
def test_a_memory_that_was_never_committed_comes_back_by_its_path(tmp_path, init):
    repo = Repo.create(tmp_path / "project", *init)
    repo.commit(notes(5), days_ago=3)
    repo.write({f"{STORE}/new.md": note("new")})
    repo.run("snapshot", "--now", ago(1))
    repo.write({f"{STORE}/new.md": None})
    assert repo.check(LOSS).findings == []
    assert repo.run("restore", f"{STORE}/new.md").code == 0
    assert repo.read(f"{STORE}/new.md") == note("new")


@pytest.mark.parametrize("is_committed_since", [False, True])
def test_text_that_was_written_and_overwritten_between_commits_comes_back(repo, is_committed_since):
    repo.commit({**notes(30), TODAY: prose("day", 12)}, days_ago=1)
    repo.write({TODAY: prose("day", 12) + prose("later", 28)})
    repo.run("snapshot")
    (repo.commit if is_committed_since else repo.write)({TODAY: prose("short", 3)})
    assert repo.check(LOSS).verdicts == [("overwrite", "error")]
    assert repo.run("restore").code == 0
    assert repo.read(TODAY) == prose("day", 12) + prose("later", 28) + "\n" + prose("short", 3)
    assert repo.check(LOSS).findings == []


def test_a_wipe_of_committed_memories_gets_their_uncommitted_lines_back_too(repo):
    repo.commit(notes(8), days_ago=1)
    first = next(iter(notes(8)))
    repo.write({first: repo.read(first) + "One more thing.\n"})
    repo.run("snapshot")
    repo.write(gone(notes(8)))
    repo.run("snapshot")
    assert repo.check(LOSS).verdicts == [("wipe", "error")]
    repo.run("restore")
    assert repo.git("diff", "--numstat") == f"1\t0\t{first}"


def test_a_commit_after_the_last_snapshot_is_what_comes_back(repo):
    repo.commit(notes(8), days_ago=3)
    first = next(iter(notes(8)))
    repo.write({first: repo.read(first) + "A draft.\n"})
    repo.run("snapshot", "--now", ago(2))
    repo.commit({first: repo.read(first) + "And the rest.\n"}, days_ago=1)
    repo.write(gone(notes(8)))
    repo.run("restore")
    assert repo.git("status", "--short") == ""


def test_a_check_with_a_base_or_in_ci_does_not_depend_on_snapshots(repo, monkeypatch):
    repo.commit(notes(2))
    repo.write(notes(9, prefix="draft"))
    repo.run("snapshot")
    repo.write(gone(notes(9, prefix="draft")))
    assert repo.check(LOSS).verdicts == [("wipe", "error")]
    for flags in (["--staged"], ["--base", "HEAD"], ["--rev", "HEAD"]):
        assert repo.check(LOSS, *flags).findings == []
    monkeypatch.setenv("CI", "true")
    assert repo.check(LOSS).findings == []


@pytest.mark.parametrize("way", ["branch", "stash"])
def test_work_that_git_keeps_elsewhere_is_not_lost(repo, way):
    repo.commit(notes(2), days_ago=3)
    repo.write(notes(9, prefix="draft"))
    repo.run("snapshot", "--now", ago(2))
    if way == "stash":
        repo.git("stash", "--include-untracked")
        repo.write({"code.py": "x = 1"})
        repo.git("stash", "--include-untracked")
    else:
        repo.git("switch", "-c", "side")
        repo.commit({path: f"{text}Edited.\n" for path, text in notes(9, prefix="draft").items()}, days_ago=1)
        repo.run("snapshot")
        repo.git("switch", "main")
    assert repo.check(LOSS).findings == []
    repo.run("snapshot")
    assert repo.check(LOSS).findings == []


def test_an_amend_does_not_end_the_guard(repo):
    repo.commit(notes(2))
    repo.write(notes(9, prefix="draft"))
    repo.run("snapshot")
    repo.git("commit", "--amend", "-m", "Other words")
    repo.write(gone(notes(9, prefix="draft")))
    assert repo.check(LOSS).verdicts == [("wipe", "error")]


@pytest.mark.parametrize("place", [[], [STORE]])
@pytest.mark.parametrize("damage", ["delete", "overwrite", "remove the folder"])
def test_a_store_that_git_ignores_is_guarded(repo, place, damage):
    repo.commit({".gitignore": ".claude/\n", "code.py": "x = 1"})
    repo.write(indexed(notes(8)))
    before = contents(repo.root / STORE)
    assert repo.run("snapshot", *place).code == 0
    healthy = repo.check(LOSS, *place)
    assert (healthy.code, healthy.findings, healthy.skipped) == (0, [], {})
    if damage == "remove the folder":
        shutil.rmtree(repo.root / STORE)
    else:
        repo.write(dict.fromkeys(notes(6), None if damage == "delete" else ""))
    outcome = repo.check(LOSS, *place)
    assert (outcome.code, "no longer keeps" in outcome.out) == (1, False)
    assert repo.run("restore", *place).code == 0
    assert (contents(repo.root / STORE), repo.git("status", "--short")) == (before, "")


def test_one_memory_of_an_ignored_store_comes_back_by_its_path(repo):
    repo.commit({".gitignore": "memory/\n"})
    repo.write(notes(8))
    repo.run("snapshot")
    assert f"`memlint check {STORE}` runs every rule" in repo.run("check").out
    repo.write(gone(notes(6)))
    assert repo.check(LOSS).json["stores"][0]["count"] == 2
    first = next(iter(notes(1)))
    assert (repo.run("restore", first).code, repo.read(first)) == (0, notes(1)[first])


def test_accept_ends_a_restore_that_cannot_finish(project, own):
    own.write({"sub/deep.md": note("deep")})
    project.run("snapshot", "--claude")
    delete(own, 6)
    shutil.rmtree(own.root / "sub")
    own.write({"sub": "a file where the folder was"})
    assert [project.run("restore", "--claude").code for _ in range(2)] == [2, 2]
    assert "sub/deep.md" in project.run("accept", "--claude", "--reason", "Gone").out
    assert project.run("restore", "--claude").code == 0


@pytest.mark.parametrize("blank", ["", "\0" * 100])
def test_archived_copies_that_were_blanked_come_back_from_a_snapshot(project, own, blank):
    before = {path: data for path, data in contents(own.root).items() if path != "MEMORY.md"}
    project.run("snapshot", "--claude")
    project.run("archive", "--claude", *list(before)[:6])
    project.run("snapshot", "--claude")
    own.write({path: blank for path in contents(own.root) if path.endswith(".archived")})
    assert project.run("restore", "--claude").code == 0
    assert {path: (own.root / path).read_bytes() for path in before} == before


def test_forgetting_removes_them_all(project, own, home):
    project.run("snapshot", "--claude")
    assert "deleted the snapshots" in project.run("snapshot", "--claude", "--forget").out
    assert list(home.glob(".local/state/memlint/snapshots/*.git")) == []
    assert "wipe" in project.check(LOSS, "--claude").skipped
    assert "no snapshots" in project.run("snapshot", "--claude", "--forget").out


def test_forgetting_one_store_does_not_take_the_others_with_it(repo):
    repo.commit(notes(3))
    repo.run("snapshot")
    outcome = repo.run("snapshot", "--forget", STORE)
    assert (outcome.code, f"--forget {repo.root}" in outcome.err) == (2, True)


def test_a_place_with_no_memories_gets_no_snapshot(repo, home):
    repo.commit({"code.py": "x = 1"})
    assert (repo.run("snapshot").code, (home / ".local").exists()) == (2, False)


def test_a_file_that_is_too_large_is_named(project, own):
    own.write({"huge.md": "x" * 5_000_001})
    outcome = project.run("snapshot", "--claude")
    assert (outcome.code, "huge.md is 5.0 MB" in outcome.err) == (1, True)


def test_transcripts_give_salience_with_no_import(project, own, home):
    back_date(own.root, 200)
    for days in range(1, 90):
        Transcript(project.root, days).say().save_in(home)
    Transcript(project.root).call("Read", file_path=str(own.root / "note-0.md")).save_in(home)
    faded = [f"note-{n}.md" for n in range(1, 8)]
    assert project.check("low-salience", "--claude").paths == faded
    assert not (own.root / ".memlint").exists()
    project.run("usage", "import", "--claude")
    assert counts(project, "--claude") == {"note-0.md": 1}


def test_a_check_of_claude_codes_home_takes_each_project_with_its_own_code(tmp_path, home):
    folders = {}
    for name in ("my-shop", "blog"):
        code = Repo.create(tmp_path / name)
        code.commit({"src/auth.py": "x = 1\n", "src/main.py": "y = 1\n"}, days_ago=9)
        folders[name] = own_memories(home, code.root)
        folders[name].write({"note-7.md": f"Logins are checked in `src/auth.py`.\n{prose(name)}"})
    Repo(tmp_path / "my-shop").move("src/auth.py", "src/login.py")
    here, shop, blog = Repo(home), *(folders[name].root.relative_to(home / ".claude") for name in ("my-shop", "blog"))
    assert here.check("dead-path", ".claude").paths == [f"{shop}/note-7.md"]
    here.write({".claude/CLAUDE.md": prose("mine")})
    assert here.run("snapshot", ".claude").out.count("took a snapshot") == 3
    delete(folders["blog"], 6)
    outcome = here.check(LOSS, ".claude")
    assert (outcome.code, outcome.paths, outcome.skipped) == (1, [str(blog)], {})
    remedy = outcome.findings[0]["message"].split("`")[1]
    assert here.attempt("sh", "-c", remedy).code == 0
    delete(folders["my-shop"], 6)
    assert f"{folders['my-shop'].root}:\nrestored 6" in here.run("restore", ".claude").out
    assert here.check(LOSS, ".claude").findings == []
    delete(folders["blog"], 6)
    history = here.run("history", ".claude", "--format", "json").json
    assert {store["path"]: store["count"] for store in history["stores"]}.items() >= {(str(shop), 9), (str(blog), 3)}
    (lost,) = (loss for loss in history["losses"] if loss["outcome"] == "open")
    assert (lost["path"], lost["lost"][0]) == (str(blog), f"{blog}/note-0.md")
    assert f"{folders['blog'].root}:\naccepted the loss of 6" in here.run("accept", ".claude", "--reason", "Old").out
    assert here.check(LOSS, ".claude").code == here.check(LOSS, folders["blog"].root).code == 0
    assert here.run("snapshot", "--forget", ".claude").out.count("deleted") == 3


def test_a_fix_in_claude_codes_home_goes_to_the_projects_own_index(own, home):
    own.write({"unlisted.md": note("unlisted")})
    Repo(home).run("check", ".claude", "-k", "orphan", "--fix", "--unsafe-fixes")
    assert "(unlisted.md)" in own.read("MEMORY.md")


def test_init_says_what_the_first_import_would_find(repo, home):
    repo.commit(notes(3))
    Transcript(repo.root).read(*notes(2)).save_in(home)
    assert "would find 2 recalls of 2 memories, in 1 log" in memlint("init", cwd=repo.root).out
    assert not (repo.root / ".memlint").exists()
