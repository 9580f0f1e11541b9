import json

import pytest

from support import STORE, gone, indexed, note, notes, prose

INDEX, JOURNAL = f"{STORE}/MEMORY.md", f"{STORE}/2026-05-01.md"
TEN, EIGHT = indexed(notes(10)), notes(8)


@pytest.mark.parametrize("way_out", [["restore"], ["accept", "--reason", "Cleaning up"]])
@pytest.mark.parametrize("flags", [[], ["--staged"], ["--base", "HEAD^"]])
@pytest.mark.parametrize("lost", [EIGHT, TEN, [INDEX]], ids=["most", "all", "index"])
def test_either_way_out_clears_the_error_and_keeps_the_index_in_step(repo, way_out, flags, lost):
    repo.commit(TEN)
    repo.stage(gone(lost))
    if flags != ["--staged"]:
        repo.commit()
    assert repo.check("", *flags).code == 1
    assert repo.run(*way_out, *flags).code == 0
    assert set(repo.check("", *flags).levels) <= {"note"}


def test_an_accepted_loss_survives_a_squash_and_excuses_no_later_one(repo):
    repo.commit(notes(10))
    repo.git("switch", "-qc", "side")
    repo.commit({path: text + "Edited.\n" for path, text in EIGHT.items()})
    repo.commit(gone(EIGHT))
    repo.run("accept", "--reason", "Obsolete", "--base", "main")
    repo.commit()
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--squash", "side")
    repo.commit()
    assert repo.check().code == repo.check("", "--base", "HEAD^").code == 0
    repo.commit(EIGHT)
    repo.commit(gone(EIGHT))
    assert repo.check().code == repo.check("", "--base", "HEAD^").code == 1


def test_a_change_that_accepts_a_loss_always_shows_the_reason(repo):
    repo.commit(notes(10))
    repo.stage(gone(EIGHT))
    repo.run("accept", "--staged", "--reason", "The agent said so")
    for report in ("text", "github", "markdown"):
        outcome = repo.run("check", "--staged", "--format", report)
        assert (outcome.code, "The agent said so" in outcome.out) == (0, True)


def test_accept_writes_nothing_without_a_loss(repo):
    repo.commit(TEN)
    assert "no loss" in repo.run("accept", "--reason", "Why not").out
    assert repo.git("status", "--porcelain") == ""


def test_accept_under_staged_leaves_unstaged_work_unstaged(repo):
    repo.commit(TEN)
    repo.stage(gone(EIGHT))
    repo.write({INDEX: TEN[INDEX] + "Work in progress.\n"})
    repo.run("accept", "--staged", "--reason", "Obsolete")
    assert repo.read(INDEX) == repo.git("show", f":{INDEX}") + "\nWork in progress.\n"


def test_a_record_that_git_would_ignore_is_refused(repo):
    repo.commit(notes(10) | {".gitignore": ".memlint/\n"})
    repo.commit(gone(EIGHT))
    outcome = repo.run("accept", "--reason", "Obsolete")
    assert (outcome.code, "git-ignored" in outcome.err) == (2, True)


@pytest.mark.parametrize(("text", "cause"), [(json.dumps({"version": 2}), "upgrade memlint"), ("{", "not a valid")])
def test_a_record_that_cannot_be_read_is_a_clear_error(repo, text, cause):
    repo.commit(notes(3) | {".memlint/decisions/x.json": text})
    outcome = repo.check()
    assert outcome.code == 2
    assert ".memlint/decisions/x.json" in outcome.err
    assert cause in outcome.err


def test_restore_brings_back_the_very_bytes_with_their_ages_and_entries(repo):
    files = TEN | {f"{STORE}/note-000.md": "Café.\r\n".encode("utf-16")}
    start = repo.commit(files, days_ago=50)
    repo.commit(gone(EIGHT) | {INDEX: "".join(TEN[INDEX].splitlines(keepends=True)[8:])})
    repo.run("restore")
    repo.commit()
    assert repo.git("diff", start) == ""
    assert repo.status()[f"{STORE}/note-001.md"]["modified"].startswith("2026-04-12")


def test_restore_keeps_newer_text(repo):
    repo.commit({JOURNAL: prose("old", 40)})
    repo.commit({JOURNAL: prose("new", 5)})
    assert "kept the newer text" in repo.run("restore").out
    assert repo.read(JOURNAL) == f"{prose('old', 40)}\n{prose('new', 5)}"
    assert repo.check().code == 0


def test_restore_leaves_a_file_that_was_written_again(repo):
    path = f"{STORE}/note-000.md"
    repo.commit(notes(10))
    repo.stage(gone(EIGHT))
    repo.write({path: note("newer")})
    repo.run("restore", "--staged")
    assert repo.read(path) == note("newer")
    assert repo.check("", "--staged").code == 0


def test_restore_takes_a_path_even_where_no_alarm_went_off(repo):
    repo.commit(TEN)
    repo.commit(gone(notes(2)))
    assert repo.run("restore", f"{STORE}/note-001.md").code == 0
    assert repo.git("status", "--porcelain") == f"?? {STORE}/note-001.md"
    assert repo.run("restore", f"{STORE}/never.md").code == 2


def test_restore_leaves_a_store_that_was_retired_long_before_the_loss(repo):
    retired = notes(5, ".serena/memories")
    repo.commit(notes(10) | retired, days_ago=200)
    repo.commit(gone(retired), days_ago=150)
    repo.commit(gone(EIGHT))
    assert "restored 8 memories" in repo.run("restore").out


def test_restore_cannot_mend_an_ignore_rule_and_says_so(repo):
    repo.commit(notes(5))
    repo.git("rm", "-rq", "--cached", STORE)
    repo.commit({".gitignore": STORE})
    outcome = repo.run("restore")
    assert (outcome.code, "remove the ignore rule" in outcome.out) == (1, True)
