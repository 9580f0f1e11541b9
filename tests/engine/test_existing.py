import pytest

from support import STORE, gone, indexed, note, notes

INDEX, A = f"{STORE}/MEMORY.md", f"{STORE}/a.md"
CONFLICT = "<<<<<<< ours\nOne.\n=======\nTwo.\n>>>>>>> theirs\n"


@pytest.fixture(params=[3, 120], ids=["small", "large"])
def store(request, repo):
    """Above a hundred memories, a staged check looks only at what the change can affect."""
    files = indexed(notes(request.param))
    repo.commit(files, days_ago=200)
    return files


def test_old_faults_do_not_block_a_good_change(repo):
    index = indexed(notes(3))[INDEX] + "- [Gone](gone.md)\n"
    repo.commit(notes(3) | {INDEX: index, f"{STORE}/orphan.md": note("orphan")})
    repo.stage({A: note("a"), INDEX: "- [A](a.md)\n" + index})
    outcome = repo.check("", "--staged", "--strict")
    assert (outcome.code, outcome.findings, outcome.json["summary"]["existing"]) == (0, [], 2)
    assert repo.run("check", "--staged").out.count("\n") == 1
    assert "gone.md" in repo.run("check", "--staged", "-v").out


def test_a_date_passing_fails_no_unrelated_change(repo):
    repo.commit({A: note(expires="2026-05-31")}, days_ago=1)
    repo.commit({"code.py": "x = 1"})
    assert repo.check("", "--strict").code == 1
    assert repo.check("", "--strict", "--base", "HEAD^").code == 0


def test_a_finding_is_followed_through_a_rename(repo):
    repo.commit({A: note() + CONFLICT})
    repo.move(A, f"{STORE}/b.md")
    assert repo.check("", "--base", "HEAD^").findings == []


def test_a_second_copy_of_an_old_fault_is_new(repo):
    repo.commit({A: CONFLICT})
    repo.stage({A: CONFLICT + CONFLICT})
    assert repo.check("", "--staged").verdicts == [("conflict-marker", "error")]


def test_a_finding_that_got_worse_is_new(repo):
    repo.commit({INDEX: "line\n" * 195})
    repo.stage({INDEX: "line\n" * 205})
    assert repo.check("", "--staged").verdicts == [("load-limit", "error")]


@pytest.mark.parametrize(
    "change",
    [
        lambda files: {f"{STORE}/note-000.md": CONFLICT},
        lambda files: {f"{STORE}/note-000.md": None},
        lambda files: {A: note("unlisted")},
        lambda files: {INDEX: files[INDEX].partition("\n")[2]},
        lambda files: {f"{STORE}/note-001.md": files[f"{STORE}/note-002.md"]},
        lambda files: {f"{STORE}/note-000.md": "---\nttl: 1d\n---\n" + files[f"{STORE}/note-000.md"]},
        lambda files: {f"{STORE}/note-000.md": b"\0"},
        lambda files: {f"{STORE}/note-000.md": None, A: files[f"{STORE}/note-000.md"]},
        lambda files: gone(list(files)[::4] + list(files)[1::4] + list(files)[2::4]),
    ],
)
def test_a_quick_staged_check_finds_all_that_a_full_one_finds_new(repo, store, change):
    repo.stage(change(store))
    quick, full = repo.check("", "--staged"), repo.check("", "--staged", "-v")
    assert quick.findings == full.findings != []
    assert quick.json["scope"] == ("change" if quick.json["stores"][0]["count"] > 100 else "all")


def test_a_quick_staged_check_passes_a_change_to_code(repo, store):
    repo.stage({"code.py": "x = 1"})
    outcome = repo.check("", "--staged", "--strict")
    assert (outcome.code, outcome.findings) == (0, [])
