import os

import pytest

from support import NOW, STORE, ago, memlint, note, notes, prose

A, B = f"{STORE}/a.md", f"{STORE}/b.md"
TTL_SPELLINGS = [
    "---\nmetadata: {ttl_days: 30, created: 2026-05-14}\n---\nText.\n",
    "---\nmetadata:\n  ttl_days: 30\n  created: 2026-05-14\n---\nText.\n",
    "---\nttl_days: 30\ncreated: 2026-05-14\n---\nText.\n",
    "---\nttl_days: '30'\ncreated: \"2026-05-14\"\n---\nText.\n",
    "\ufeff---\r\nttl_days: 30\r\ncreated: 2026-05-14\r\n---\r\nText.\r\n",
    "---\nTTL :  30 days \nCreated: 14 May 2026\n---\nText.\n",
    "---\nttl: monthly\ncreated: 2026-05-14T23:00:00Z\n---\nText.\n",
    "---\nttl_days: 030\ncreated: 2026/05/14\ndescription: Deploy: broken header\n---\nText.\n",
    "---\nvalid_until: 2026-06-13\n---\nText.\n",
]


@pytest.mark.parametrize("text", TTL_SPELLINGS)
def test_a_memory_is_good_through_its_last_day(repo, text):
    repo.commit({A: text})
    assert repo.check("expired", "--now", "2026-06-13T23:59:59Z").paths == []
    assert repo.check("expired", "--now", "2026-06-14").paths == [A]


def test_a_ttl_without_a_created_key_runs_from_the_last_change(repo):
    repo.commit({A: note("a", ttl="2 weeks"), B: note("b", ttl="2 weeks")}, days_ago=40)
    repo.commit({B: note("reworded", ttl="2 weeks")}, days_ago=5)
    assert repo.check("expired").paths == [A]


def test_a_type_can_have_a_ttl(repo):
    repo.commit({A: note(type="handoff"), B: note("b"), "memlint.toml": "[types.handoff]\nttl_days = 7"}, days_ago=8)
    assert repo.check("expired").paths == [A]


def test_null_means_no_expiry(repo):
    repo.commit({A: note(valid_until="null")})
    assert repo.check("expired or front-matter").findings == []


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("ttl", "until-done", "not a lifetime"),
        ("expires", "03/04/2026", "ambiguous"),
        ("expires", "2026-02-30", "real"),
    ],
)
def test_a_date_that_cannot_be_read_is_a_warning(repo, key, value, cause):
    repo.commit({A: note(**{key: value})})
    (finding,) = repo.check("expired or front-matter").findings
    assert (finding["rule"], finding["level"], finding["line"]) == ("front-matter", "warning", 2)
    assert cause in finding["message"]


@pytest.mark.parametrize(
    "files",
    [
        {A: None, B: note()},
        {A: note().replace("\n", "  \r\n\r\n")},
        {A: note(updated="2026-05-31")},
        {A: None, B: "- " + note().replace(" ", "\n")},
    ],
    ids=["renamed", "reformatted", "stamped", "renamed and rewrapped"],
)
def test_only_new_words_make_a_memory_fresh(repo, files):
    repo.commit({A: note()}, days_ago=200)
    repo.write(files)
    assert [finding["data"]["days"] for finding in repo.check("stale").findings] == [200]
    repo.commit(days_ago=1)
    assert [finding["data"]["days"] for finding in repo.check("stale").findings] == [200]


def test_a_commit_that_blame_ignores_does_not_count(repo):
    repo.commit({A: note()}, days_ago=200)
    sweep = repo.commit({A: note() + "Footer.\n"}, days_ago=2)
    assert repo.check("stale").paths == []
    repo.commit({".git-blame-ignore-revs": f"# formatting\n{sweep}\n"})
    assert repo.check("stale").paths == [A]


def test_an_uncommitted_edit_is_new(repo):
    repo.commit({A: note()}, days_ago=200)
    repo.write({A: note() + "More.\n"})
    assert repo.check("stale").paths == []
    assert repo.check("stale", "--rev", "HEAD").paths == [A]


def test_a_merge_keeps_the_date_of_the_work_that_it_brings(repo):
    repo.commit({"README.md": "Hello."}, days_ago=300)
    repo.git("switch", "-qc", "side")
    repo.commit({A: note()}, days_ago=200)
    repo.git("switch", "-q", "main")
    repo.git("merge", "--no-ff", "--no-commit", "side")
    repo.commit({B: note("only in the merge")}, days_ago=100)
    assert {f["path"]: f["data"]["days"] for f in repo.check("stale").findings} == {A: 200, B: 100}


def test_a_file_that_was_only_added_takes_its_own_earlier_date(repo):
    repo.commit({A: note(updated="2025-06-01", created="2025-01-01")}, days_ago=1)
    assert repo.check("stale").findings[0]["data"]["days"] == 365
    assert repo.status()[A]["created"] == "2025-01-01T00:00:00Z"


@pytest.mark.parametrize(
    ("path", "keys"),
    [
        (A, {"last_verified": ago(7)}),
        (A, {"type": "user"}),
        (A, {"status": "superseded"}),
        (A, {"stale_after_days": 365}),
        (f"{STORE}/2025-11-13.md", {}),
        (f"{STORE}/MEMORY.md", {}),
    ],
)
def test_some_old_memories_are_not_stale(repo, path, keys):
    repo.commit({path: note(**keys), B: note("b")}, days_ago=200)
    assert repo.check("stale").paths == [B]


def test_a_recent_read_keeps_a_memory_fresh(repo):
    repo.commit({A: note(), B: note("b"), "log.csv": f"path,time\n{A},{ago(7)}\n"}, days_ago=200)
    assert repo.check("stale", "--usage", "log.csv").paths == [B]


def test_stale_starts_after_the_ninetieth_day_and_says_that_it_goes_by_git(repo):
    repo.commit({A: note()}, days_ago=91)
    repo.commit({B: note("b")}, days_ago=90)
    (finding,) = repo.check("stale").findings
    assert finding["path"] == A
    assert "git alone" in finding["message"]


def test_a_young_memory_that_nobody_read_is_fine(repo):
    repo.commit({A: note(), B: note("b"), "log.csv": f"path,time\n{B},{ago(9)}\n{B},{ago(0)}\n"}, days_ago=10)
    assert repo.check("", "--usage", "log.csv").findings == []


def test_a_commit_from_the_future_has_age_zero(repo):
    repo.commit({A: note()}, days_ago=-50)
    assert repo.status()[A]["modified"] == "2026-06-01T12:00:00Z"


def test_without_a_log_salience_is_skipped_with_the_way_to_get_one(repo):
    repo.commit({A: note()})
    assert "memlint usage import" in repo.check().skipped["low-salience"]
    assert repo.status()[A]["salience"] is None


def test_ages_at_a_shallow_edge_are_unknown(repo, tmp_path):
    repo.commit(notes(3), days_ago=200)
    repo.commit({"code.py": "x = 1"})
    shallow = repo.clone(tmp_path / "shallow", "--depth=1")
    outcome = shallow.check()
    assert (outcome.code, outcome.findings) == (0, [])
    assert "unknown" in outcome.skipped["stale"]
    assert "fetch-depth: 0" in outcome.skipped["wipe"]
    assert {memory["modified"] for memory in shallow.status().values()} == {None}


def test_outside_git_file_times_are_used_and_the_header_says_so(tmp_path):
    file = tmp_path / "notes" / "a.md"
    file.parent.mkdir()
    file.write_text(prose("a"))
    os.utime(file, (0, NOW.timestamp() - 100 * 86_400))
    outcome = memlint("check", file.parent, "--now", ago(0), cwd=tmp_path)
    assert outcome.code == 0
    assert "a.md: stale: not changed or verified for 100 days" in outcome.out
    assert "git init" in outcome.out
