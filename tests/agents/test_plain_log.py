import json
import unicodedata

import pytest

from agent_logs import DEPLOY, STYLE, TWO_MEMORIES, counts, covered_days, jsonl, plain_log
from support import NOW, STORE, ago, note

CAFE = f"{STORE}/café.md"
CSV = f"path,time\n{CAFE},2026-05-20\n{CAFE},2026-05-25 09:30\n"
RECORDS = [{"path": CAFE, "time": "2026-05-20"}, {"path": CAFE, "time": "2026-05-25T09:30:00Z"}]
SAVED = {
    "csv": CSV,
    "byte-order mark": CSV.encode("utf-8-sig"),
    "utf-16": CSV.encode("utf-16"),
    "utf-16 with no mark": CSV.encode("utf-16-le"),
    "windows-1252": CSV.encode("cp1252"),
    "crlf": CSV.replace("\n", "\r\n"),
    "cr": CSV.replace("\n", "\r"),
    "decomposed accents": unicodedata.normalize("NFD", CSV),
    "semicolons": CSV.replace(",", ";"),
    "tabs": CSV.replace(",", "\t"),
    "a title and empty rows": f"Recalls in May\n\n{CSV},\n\n",
    "key case and spaces": f' "File Path" , TIMESTAMP \n {CAFE} , 20 May 2026 \n"./{CAFE}","May 25, 2026 9:30 AM"\n',
    "date and time apart": f"Date,Time,File\n20/05/2026,00:00,{CAFE}\n25/05/2026,09:30,{CAFE}\n",
    "backslashes": CSV.replace("/", "\\"),
    "paths from the store": CSV.replace(f"{STORE}/", ""),
    "json lines": jsonl(RECORDS),
    "json lines in windows-1252": "\n".join(json.dumps(r, ensure_ascii=False) for r in RECORDS).encode("cp1252"),
    "two files joined": b"".join(jsonl([record]).encode("utf-8-sig") for record in RECORDS),
    "a json array": json.dumps(RECORDS, indent=2),
    "epochs": jsonl([{"file": CAFE, "ts": 1779235200}, {"file": CAFE, "ts": 1779701400000}]),
    "a type like a transcript's": jsonl({**record, "type": "user"} for record in RECORDS),
}


@pytest.fixture(autouse=True)
def memories(repo):
    repo.commit({**TWO_MEMORIES, CAFE: note("café")}, days_ago=200)


@pytest.mark.parametrize("form", SAVED)
def test_a_log_reads_the_same_however_it_was_saved(repo, form):
    repo.write({"log": SAVED[form]})
    status = repo.run("status", "--usage", "log", "--format", "json").json
    (row,) = [row for row in status["memories"] if row["path"] == CAFE]
    assert (row["recall_count"], row["last_used"], status["covered_days"]) == (2, "2026-05-25T09:30:00Z", 6)


def test_a_memory_read_last_week_is_not_stale(repo):
    repo.write({"log": plain_log((DEPLOY, 7))})
    assert repo.check("stale", "--usage", "log").paths == [CAFE, STYLE]


def test_a_log_may_name_a_deleted_memory_an_old_name_or_another_machines_path(repo):
    repo.commit({CAFE: None}, days_ago=5)
    repo.move(DEPLOY, f"{STORE}/release.md", days_ago=4)
    repo.write({"log": plain_log((CAFE, 9), (DEPLOY, 8), (f"/home/sam/app/{STYLE}", 7))})
    assert counts(repo, "--usage", "log") == {f"{STORE}/release.md": 1, STYLE: 1}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{cut off", "not valid JSON"),
        ("[1]", "not a JSON object"),
        ('{"time": "2026-05-01"}', "no path"),
        ('{"path": "a.md"}', "no time"),
        ('{"path": "a.md", "time": "03/04/2026"}', "ambiguous"),
        ('{"path": "a.md", "time": "1970-01-01"}', "before 2000"),
        ('{"path": "a.md", "time": "2026-05-01", "event": "eaten"}', "the event is not"),
    ],
)
def test_bad_lines_are_counted_and_the_rest_still_count(repo, line, cause):
    repo.write({"log": plain_log((DEPLOY, 7)) + f"{line}\n{{cut off\n"})
    out = repo.run("check", "--usage", "log").out
    assert "log: skipped 2 bad records; the first is at line 2" in out and cause in out
    assert counts(repo, "--usage", "log") == {DEPLOY: 1}


@pytest.mark.parametrize("dates", [("02.05.2026", "13.05.2026"), ("5/2/2026 9:30", "5/13/2026 9:30")])
def test_one_date_that_is_not_ambiguous_settles_the_others(repo, dates):
    repo.write({"log": "path;time\n" + "".join(f"{DEPLOY};{date}\n" for date in dates)})
    assert (counts(repo, "--usage", "log"), covered_days(repo, "--usage", "log")) == ({DEPLOY: 2}, 12)


@pytest.mark.parametrize("content", ["Dear diary\n", b"\x89PNG\r\n\0\0", '{"name": "app"}\n', "a,b\n1,2\n"])
def test_a_file_that_is_no_log_is_refused_by_name(repo, content):
    repo.write({"mystery": content})
    outcome = repo.run("check", "--usage", "mystery")
    assert outcome.code == 2 and "mystery" in outcome.err


@pytest.mark.parametrize("content", ["", "path,time\n", plain_log(("docs/elsewhere.md", 90), ("docs/elsewhere.md", 0))])
def test_a_log_that_says_nothing_of_these_memories_does_not_pass_for_zero_recalls(repo, content):
    repo.write({"log": content})
    assert repo.status("--usage", "log")[DEPLOY]["recall_count"] is None
    assert "so it covers no days" in repo.run("check", "--usage", "log").out


def test_a_log_covers_only_the_stores_that_it_mentions(repo):
    repo.commit({".serena/memories/other.md": note()}, days_ago=200)
    repo.write({"log": plain_log((DEPLOY, 150), (DEPLOY, 0))})
    assert repo.check("low-salience", "--usage", "log").paths == [CAFE, STYLE]


def test_what_happened_after_now_does_not_count(repo):
    repo.write({"log": plain_log((DEPLOY, 3), (DEPLOY, -30))})
    assert (counts(repo, "--usage", "log"), covered_days(repo, "--usage", "log")) == ({DEPLOY: 1}, 4)


def test_two_overlapping_logs_count_each_record_once_and_a_repeated_record_twice(repo):
    repo.write({"old": plain_log((DEPLOY, 9), (DEPLOY, 9)), "all": plain_log((DEPLOY, 9), (DEPLOY, 9), (DEPLOY, 2))})
    assert counts(repo, "--usage", "old", "--usage", "all") == {DEPLOY: 3}


def test_a_configured_log_is_read_from_the_checked_tree(repo):
    first = repo.commit({"memlint.toml": 'usage = ["./log"]', "log": plain_log((DEPLOY, 9))})
    repo.write({"log": plain_log((STYLE, 9))})
    assert (counts(repo), counts(repo, "--rev", first)) == ({STYLE: 1}, {DEPLOY: 1})


@pytest.mark.parametrize("name", ["logs/recall.jsonl", "~/recall.jsonl"])
def test_a_configured_log_that_git_does_not_carry_is_a_notice_in_ci(repo, name):
    repo.commit({"memlint.toml": f'usage = ["{name}"]', ".gitignore": "logs/\n"})
    outcome = repo.run("check", "-k", "low-salience")
    assert outcome.code == 0 and f"{name}: is not on this machine" in outcome.out
    assert "low-salience" in repo.check("low-salience").skipped


def test_any_other_absent_log_is_a_mistake(repo):
    repo.commit({"memlint.toml": 'usage = ["recal.jsonl"]'})
    outcome = repo.run("check")
    assert outcome.code == 2 and "recal.jsonl: No such file" in outcome.err


def test_a_plugin_adds_a_format(repo, tmp_path):
    (tmp_path / "plugin.py").write_text(
        "from datetime import datetime\nfrom memlint import UsageEvent, UsageLog, UsageReader, hookimpl\n"
        f"def read(file): return UsageLog([UsageEvent(file.head[5:].decode(), datetime.fromisoformat({ago(1)!r}))])\n"
        "@hookimpl\ndef memlint_usage_readers(): return [UsageReader('mine', lambda f: f.head[:4] == b'MINE', read)]\n"
    )
    repo.write({"log": f"MINE {DEPLOY}"})
    assert counts(repo, "--usage", "log", "-p", tmp_path / "plugin.py", "--now", NOW.date()) == {DEPLOY: 1}
