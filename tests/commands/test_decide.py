import re

import pytest

from support import STORE, ago, indexed, memlint, note, notes

INDEX, A, B = f"{STORE}/MEMORY.md", f"{STORE}/a.md", f"{STORE}/b.md"
ELSEWHERE = f"{STORE}/busy.md"


@pytest.fixture
def faded(repo):
    """A is stale, expired and faded. The other memories are in use."""
    log = f"path,time\n{ELSEWHERE},{ago(200)}\n{ELSEWHERE},{ago(0)}\n"
    files = indexed({A: note("a", ttl="30d"), ELSEWHERE: note("busy") + "See [[a]].\n"})
    repo.commit(files | {"log.csv": log, "memlint.toml": 'usage = ["log.csv"]'}, days_ago=200)
    assert {rule for rule, _ in repo.check().verdicts} == {"stale", "expired", "low-salience"}
    return repo


@pytest.mark.parametrize(
    ("command", "left"),
    [(["verify"], []), (["pin"], ["expired"]), (["snooze", "--days", "7"], []), (["archive"], [])],
)
def test_each_remedy_clears_its_findings_and_raises_no_other(faded, command, left):
    assert faded.run(*command, A).code == 0
    assert [rule for rule, _ in faded.check().verdicts] == left
    faded.stage({})
    assert faded.check("", "--staged", "--strict").code == 0


@pytest.mark.parametrize("folder", [".", ".claude", "../elsewhere"])
def test_a_suggested_command_works_where_it_was_printed(faded, folder):
    here = faded.root / folder
    here.mkdir(exist_ok=True)
    printed = memlint("check", faded.root, "-k", "expired", cwd=here).out
    assert memlint(*re.search(r"`memlint (verify .*?)`", printed)[1].split(), cwd=here).code == 0
    assert faded.check("expired").findings == []


def test_a_decision_leaves_the_memorys_text_alone(faded):
    faded.run("verify", A)
    assert faded.git("status", "--porcelain") == "?? .memlint/"


def test_a_snooze_ends_and_a_pin_can_be_undone(faded):
    faded.run("snooze", "--days", "7", A)
    assert faded.check("stale", "--now", ago(-7)).paths == []
    assert faded.check("stale", "--now", ago(-8)).paths == [A]
    for command in (["snooze", "--days", "0"], ["pin"], ["unpin"]):
        faded.run(*command, A)
    assert faded.check("stale").paths == [A]


def test_deleting_a_pinned_memory_is_an_error_even_with_its_pin(repo):
    repo.commit(notes(10) | {A: note()})
    repo.run("pin", A)
    repo.commit()
    repo.stage({A: None})
    assert repo.check().verdicts == [("wipe", "error")]
    repo.git("rm", "-rq", ".memlint")
    assert repo.check("", "--staged").verdicts == [("wipe", "error")]


@pytest.mark.parametrize("paths", [[STORE], [f"{STORE}/*.md"], ["**/note-00[01].md", f"{STORE}/note-002.md"], ["."]])
def test_folders_and_globs_name_many_memories(repo, paths):
    repo.commit(notes(3), days_ago=200)
    assert "verified 3 memories" in repo.run("verify", *paths).out
    assert repo.check().findings == []


@pytest.mark.parametrize("path", ["nope.md", "*.nope", "code.py"])
def test_what_is_no_memory_is_refused(repo, path):
    repo.commit(notes(1) | {"code.py": "x = 1"})
    outcome = repo.run("verify", path)
    assert (outcome.code, path in outcome.err, (repo.root / ".memlint").exists()) == (2, True, False)


def test_a_decision_survives_renames_and_a_squash(repo):
    repo.commit({A: note("a", 9)}, days_ago=200)
    repo.git("switch", "-qc", "side")
    repo.move(A, f"{STORE}/passing.md")
    repo.run("pin", f"{STORE}/passing.md")
    repo.commit()
    repo.move(f"{STORE}/passing.md", B)
    assert repo.check().findings == []
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--squash", "side")
    repo.commit()
    assert repo.check().findings == []


def test_decisions_from_two_branches_merge(repo):
    repo.commit({A: note("a"), B: note("b")}, days_ago=200)
    for branch, path in (("one", A), ("two", B)):
        repo.git("switch", "-qc", branch, "main")
        repo.run("verify", path)
        repo.commit()
    repo.git("merge", "-q", "--no-edit", "one")
    assert repo.check().findings == []


def test_decisions_work_outside_git(tmp_path):
    (tmp_path / STORE).mkdir(parents=True)
    (tmp_path / A).write_text(note())
    later = ["--now", "2099-01-01"]
    assert memlint("--strict", *later, cwd=tmp_path).code == 1
    assert memlint("pin", A, cwd=tmp_path).code == 0
    assert memlint("--strict", *later, cwd=tmp_path).code == memlint(STORE, "--strict", *later, cwd=tmp_path).code == 0


@pytest.mark.parametrize("index", ["# Index\r\n- [A](a.md): first\r\n- [B](b.md)\r\n", "- [A](a.md)\n"])
def test_restore_undoes_archive_to_the_byte(repo, index):
    start = repo.commit({A: note("a"), B: note("b"), INDEX: index})
    repo.run("archive", A)
    repo.commit()
    assert repo.read(f".memlint/archive/{A}.archived") == note("a")
    assert "a.md" not in repo.read(INDEX)
    assert repo.check("", "--base", start).code == 0
    repo.run("restore", A)
    repo.commit()
    assert repo.git("diff", start, "--", STORE, ".memlint/archive") == ""


def test_archiving_keeps_the_other_links_of_a_shared_line(repo):
    repo.commit({A: note("a"), B: note("b"), INDEX: "- [A](a.md) and [B](b.md)\n"})
    repo.run("archive", A)
    assert repo.read(INDEX) == "- A and [B](b.md)\n"
    repo.run("restore", A)
    assert repo.check().findings == []


def test_an_archive_counts_as_accepted_only_while_the_copies_exist(repo):
    repo.commit(indexed(notes(10)))
    repo.run("archive", STORE)
    repo.commit()
    assert repo.check().code == 0
    repo.git("rm", "-rq", ".memlint/archive")
    assert repo.check().verdicts == [("wipe", "error")]


def test_an_earlier_archived_memory_is_never_overwritten(repo):
    repo.commit({A: note("first"), B: note("b")})
    repo.run("archive", A)
    repo.write({A: note("second")})
    assert repo.run("archive", A).code == repo.run("restore", A).code == 2
    assert (repo.read(A), repo.read(f".memlint/archive/{A}.archived")) == (note("second"), note("first"))


def test_archive_below_lists_the_faded_and_moves_them_only_when_told(faded):
    asked = faded.attempt("sh", "-c", f"echo n | memlint archive --below 0.2 --now {ago(0)}")
    assert A in asked.out
    assert faded.git("status", "--porcelain") == ""
    faded.run("archive", "--below", "0.2", "--yes")
    assert [(faded.root / path).exists() for path in (A, ELSEWHERE)] == [False, True]


@pytest.fixture
def mixed(repo):
    """A is old, B cites a file that is gone, and ELSEWHERE is fresh."""
    repo.commit({A: note("a"), "CLAUDE.md": note("rules"), "src/gone.py": "x = 1\n", "src/app.py": "y = 2\n"}, 200)
    repo.commit({B: "The limit is in `src/gone.py`.\n"}, days_ago=50)
    repo.commit({ELSEWHERE: note("busy") + "See [a](a.md).\n", "src/gone.py": None}, days_ago=1)
    return repo


@pytest.mark.parametrize("command", ["verify", "snooze", "archive"])
@pytest.mark.parametrize(
    ("sieve", "chosen"),
    [
        (["-k", "stale"], [A]),
        (["-k", "stale or dead-path"], [A, B]),
        (["-k", "busy"], [ELSEWHERE]),
        (["--older-than", "49", STORE], [A, B]),
        (["--older-than", "50", STORE], [A]),
        (["--older-than", "10", "-k", "dead"], [B]),
        (["-k", "stale", B], []),
    ],
)
def test_a_dry_run_lists_what_the_sieve_takes_and_changes_nothing(mixed, command, sieve, chosen):
    outcome = mixed.run(command, "--dry-run", *sieve)
    assert (outcome.code, [line for line in outcome.out.splitlines() if line.startswith(STORE)]) == (0, chosen)
    assert mixed.git("status", "--porcelain") == ""


@pytest.mark.parametrize("command", ["verify", "snooze", "archive"])
def test_many_are_decided_at_once_but_never_all_by_accident(mixed, command):
    assert mixed.run(command).code == mixed.run(command, "-k", "").code == 2
    assert mixed.run(command, "-k", "stale").code == 0
    assert mixed.check("stale").paths == []
    assert "no memory matches" in mixed.run(command, "-k", "stale").out


def test_verifying_restarts_the_age_that_older_than_goes_by(mixed):
    mixed.run("verify", A)
    assert A not in mixed.run("snooze", "--older-than", "100", "--dry-run").out


def test_a_sweep_archives_no_instruction_file_and_no_pinned_memory(mixed):
    mixed.run("pin", B)
    assert "passed over" in mixed.run("archive", "--older-than", "10").out
    assert [(mixed.root / path).exists() for path in (A, B, "CLAUDE.md")] == [False, True, True]
    assert mixed.run("archive", "CLAUDE.md", "--dry-run").code == 2


@pytest.mark.parametrize("flags", [[], ["--dry-run"]])
def test_archive_lists_what_links_to_a_memory(repo, flags):
    files = {A: note("a"), B: note("b") + "See [[a]].\n", ELSEWHERE: note("busy")}
    repo.commit(indexed(files) | {"CLAUDE.md": f"Read [this]({A}) first.\n"})
    listed = [line.strip() for line in repo.run("archive", A, *flags).out.splitlines() if "links to" in line]
    assert sorted(listed) == [f"{B}:4 links to {A}", f"CLAUDE.md:1 links to {A}"]
