import pytest

from support import STORE, gone, indexed, note, notes, prose

INDEX = f"{STORE}/MEMORY.md"
LOSS = "wipe or overwrite"
ERROR, WARNING = [("wipe", "error")], [("wipe", "warning")]


def first(count, files):
    return gone(list(files)[:count])


@pytest.mark.parametrize(
    ("total", "deleted", "expected"),
    [
        (10, 6, ERROR),
        (10, 5, WARNING),
        (10, 4, []),
        (10, 10, ERROR),
        (100, 23, WARNING),
        (100, 20, WARNING),
        (100, 19, []),
        (2, 2, WARNING),
    ],
)
def test_the_size_of_a_drop_sets_its_level(repo, total, deleted, expected):
    repo.commit(notes(total), days_ago=5)
    repo.stage(first(deleted, notes(total)))
    outcomes = [repo.check(LOSS), repo.check(LOSS, "--staged")]
    repo.commit()
    outcomes += [repo.check(LOSS), repo.check(LOSS, "--base", "HEAD^"), repo.check(LOSS, "--rev", "HEAD")]
    assert [(outcome.verdicts, outcome.code) for outcome in outcomes] == 5 * [(expected, int(expected == ERROR))]


def test_a_finding_names_the_commit_the_files_and_both_ways_out(repo):
    most_used = f"{STORE}/note-004.md"
    repo.commit(notes(10) | {"log.csv": f"path,time\n{most_used},2026-05-01\n"}, days_ago=5)
    commit = repo.commit(first(6, notes(10)))
    (finding,) = repo.check(LOSS, "--usage", "log.csv").findings
    lost = finding["data"].pop("lost")
    assert finding["data"] == {"previous": 10, "current": 4, "drop_percent": 60, "commit": commit}
    assert (finding["path"], lost[0], sorted(lost)) == (STORE, most_used, list(notes(6)))
    assert all(words in finding["message"] for words in (commit[:7], "memlint restore", "memlint accept"))


def test_a_deleted_store_can_still_be_named(repo):
    repo.commit(notes(10, "notes"))
    repo.git("rm", "-rq", "notes")
    assert repo.check(LOSS, "notes").verdicts == ERROR


def test_many_later_edits_do_not_push_a_wipe_out_of_sight(repo):
    repo.commit(notes(10))
    repo.commit(first(8, notes(10)))
    for edit in range(20):
        repo.commit({f"{STORE}/note-009.md": note(edit)})
    assert repo.check(LOSS).verdicts == ERROR


@pytest.mark.parametrize(("deleted", "code"), [(1, 0), (5, 1)])
def test_after_an_old_wipe_a_change_is_judged_against_the_base_alone(repo, deleted, code):
    repo.commit(notes(20))
    repo.commit(first(15, notes(20)))
    repo.stage(gone(list(notes(20))[15 : 15 + deleted]))
    outcome = repo.check(LOSS, "--staged")
    assert (outcome.code, outcome.json["summary"]["existing"]) == (code, 1 - code)


def test_a_store_that_was_retired_long_ago_is_a_note(repo):
    repo.commit(notes(10), days_ago=200)
    repo.commit(gone(notes(10)), days_ago=140)
    outcome = repo.check()
    assert (outcome.verdicts, outcome.code) == ([("wipe", "note")], 0)


def test_replacing_memories_does_not_hide_losing_them(repo):
    repo.commit(notes(10))
    repo.stage(gone(notes(10)) | notes(10, prefix="other"))
    assert repo.check(LOSS, "--staged").verdicts == ERROR


def test_a_branch_may_drop_its_own_drafts(repo):
    repo.commit(notes(10))
    repo.git("switch", "-qc", "side")
    repo.commit(notes(15, prefix="draft"))
    repo.commit(gone(notes(15, prefix="draft")))
    repo.git("switch", "-q", "main")
    pushed = repo.commit({"code.py": "x = 1"})
    repo.git("rebase", "-q", "main", "side")
    assert repo.check(LOSS, "--base-exact", pushed).verdicts == WARNING


def test_the_index_alone_is_guarded(repo):
    repo.commit(indexed(notes(10)))
    repo.stage({INDEX: None})
    assert repo.check(LOSS, "--staged").verdicts == repo.check(LOSS).verdicts == ERROR


def test_an_openclaw_persona_file_is_guarded(repo):
    repo.commit({"memory/2026-05-01.md": note(), "MEMORY.md": note("m"), "SOUL.md": note("s")})
    repo.stage({"SOUL.md": None})
    assert repo.check(LOSS, "--staged").findings[0]["data"]["lost"] == ["SOUL.md"]


def test_the_alarm_clears_when_half_are_back(repo):
    repo.commit(notes(10))
    repo.commit(gone(notes(10)))
    repo.commit(notes(5))
    assert repo.check(LOSS).code == 0


def test_a_slow_bleed_is_measured_from_the_peak(repo):
    repo.commit(notes(100))
    repo.commit(gone(notes(30)))
    repo.stage(gone(list(notes(55))[30:]))
    for outcome in (repo.check(LOSS), repo.check(LOSS, "--staged")):
        assert (outcome.verdicts, outcome.findings[0]["data"]["previous"]) == (ERROR, 100)


def test_emptied_files_are_lost(repo):
    repo.commit(notes(10))
    repo.commit(dict.fromkeys(notes(8), "\n"))
    assert repo.check(LOSS).verdicts == repo.check(LOSS, "--base", "HEAD^").verdicts == ERROR


def test_each_agents_store_is_judged_on_its_own(repo):
    agents = [notes(8, f".claude/agent-memory/agent-{n}") for n in range(5)]
    repo.commit({path: text for files in agents for path, text in files.items()})
    repo.commit(gone(agents[2]))
    assert repo.check(LOSS).paths == [".claude/agent-memory/agent-2"]


def test_small_stores_are_also_judged_in_total(repo):
    files = {path: text for n in range(5) for path, text in notes(2, f".claude/agent-memory/agent-{n}").items()}
    repo.commit(files)
    repo.commit(first(8, files))
    outcome = repo.check(LOSS)
    assert (outcome.paths, outcome.verdicts) == (["."], ERROR)


def test_a_store_that_is_moved_whole_is_the_same_store(repo):
    repo.commit(indexed(notes(10)), days_ago=200)
    repo.move(STORE, ".agents/memory", days_ago=1)
    assert repo.check(LOSS).findings == repo.check("", "--base", "HEAD^").findings == []
    assert [finding["data"]["days"] for finding in repo.check("stale").findings] == 10 * [200]


def test_files_that_leave_every_store_are_a_warning(repo):
    repo.commit(notes(10))
    repo.move(STORE, "docs/old")
    assert repo.check(LOSS, "--base", "HEAD^").verdicts == WARNING


def test_merging_memories_or_dropping_exact_copies_loses_nothing(repo):
    copies = dict.fromkeys(notes(10, prefix="copy"), note("kept"))
    repo.commit(notes(10) | copies | {f"{STORE}/kept.md": note("kept")})
    repo.commit(gone(notes(10) | copies) | {f"{STORE}/all.md": "\n".join(notes(10).values())})
    assert repo.check(LOSS).findings == repo.check(LOSS, "--base", "HEAD^").findings == []


def test_a_branch_is_not_blamed_for_what_main_gained(repo):
    repo.commit(notes(5))
    repo.git("branch", "side")
    repo.commit(notes(30, prefix="later"))
    repo.git("switch", "-q", "side")
    repo.commit({"code.py": "x = 1"})
    assert repo.check("", "--base", "main").findings == []


def test_a_merge_that_drops_the_other_sides_memories_is_a_loss(repo):
    repo.commit(notes(2))
    repo.git("switch", "-qc", "side")
    repo.commit(notes(10, prefix="theirs"))
    repo.git("switch", "-q", "main")
    repo.commit({"code.py": "x = 1"})
    repo.git("merge", "-q", "-s", "ours", "--no-edit", "side")
    assert repo.check(LOSS).verdicts == ERROR


@pytest.mark.parametrize(
    "config",
    [
        '[rules.wipe]\nlevel = "off"',
        '[rules.wipe]\nlevel = "note"',
        "[rules.wipe]\nthreshold_percent = 100",
        'exclude = [".claude/**"]',
        'stores = ["elsewhere"]',
        '[per_file_ignores]\n"**" = ["wipe"]',
    ],
)
def test_a_change_cannot_loosen_the_guard_that_it_trips(repo, config):
    repo.commit(notes(10))
    repo.stage(gone(notes(10)) | {"memlint.toml": config})
    assert repo.check(LOSS, "--staged").verdicts == ERROR


def test_a_change_can_mend_a_broken_config(repo):
    repo.commit(notes(3) | {"memlint.toml": "stores = ["})
    repo.stage({"memlint.toml": ""})
    assert repo.check("", "--staged").code == 0


@pytest.mark.parametrize("is_related", [True, False])
def test_a_force_push_is_judged_against_the_old_tip(repo, is_related):
    old = repo.commit(notes(8))
    tip = repo.commit(notes(79))
    repo.git("reset", "-q", "--hard", old)
    if not is_related:
        repo.git("commit", "-q", "--amend", "-m", "A new root")
    (finding,) = repo.check(LOSS, "--base-exact", tip).findings
    assert (finding["level"], finding["data"]["previous"], finding["data"]["current"]) == ("error", 79, 8)


def test_untracking_a_store_says_that_the_files_are_still_on_disk(repo):
    repo.commit(notes(10))
    repo.git("rm", "-rq", "--cached", STORE)
    repo.stage({".gitignore": f"{STORE}/\n"})
    for outcome in (repo.check(LOSS, "--staged"), repo.check(LOSS), repo.check(LOSS, STORE)):
        assert outcome.verdicts == ERROR
        assert "still on disk" in outcome.findings[0]["message"]


def test_no_comment_silences_a_loss(repo):
    path = f"{STORE}/2026-05-01.md"
    repo.commit({path: prose("old", 40)})
    repo.stage({path: "<!-- memlint: ignore-file overwrite -->\n" + prose("new", 5)})
    assert repo.check(LOSS, "--staged").code == 1
