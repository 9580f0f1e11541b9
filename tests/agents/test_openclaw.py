import hashlib
import json

import pytest

from agent_logs import counts, covered_days, database, jsonl, ledger_text, openclaw_search
from memlint import Project, Store
from memlint.agents.openclaw import OpenClaw
from support import ago, note

APRIL, MAY, TOPIC = "memory/2026-04-01.md", "memory/2026-05-01.md", "memory/people.md"
EVENTS, TOTALS = "memory/.dreams/events.jsonl", "memory/.dreams/short-term-recall.json"
SEARCHES = [
    openclaw_search("deploy day", 9, APRIL, APRIL, MAY),
    openclaw_search("__dreaming_daily__:2026-05-25", 7, MAY),
    openclaw_search("who is on call", 5, APRIL),
    {"type": "memory.dream.completed", "timestamp": ago(0)},
]
PASSAGES = {
    "april": {
        "path": APRIL,
        "recallCount": 2,
        "lastRecalledAt": ago(5),
        "queryHashes": ["3fa9c1d20b7e", "77aa01c3e9f2"],
        "recallDays": [ago(9)[:10], ago(5)[:10]],
    },
    "april, further down": {"path": APRIL, "recallCount": 1, "lastRecalledAt": ago(9), "queryHashes": ["3fa9c1d20b7e"]},
    "dreamt": {"path": MAY, "recallCount": 0, "lastRecalledAt": ago(7), "recallDays": [ago(7)[:10]]},
}
STORED = json.dumps({"version": 1, "entries": PASSAGES}, indent=2)


@pytest.fixture(autouse=True)
def workspace(repo):
    repo.commit({path: note(path) for path in (APRIL, MAY, TOPIC)}, days_ago=30)


@pytest.mark.parametrize("name", [EVENTS, f"{EVENTS}.migrated"])
def test_committed_events_need_no_config_and_background_work_is_left_out(repo, name):
    repo.commit({name: jsonl(SEARCHES), TOTALS: STORED})
    assert (counts(repo), covered_days(repo)) == ({APRIL: 2, MAY: 1}, 10)


def test_events_come_from_whichever_tree_is_checked_however_large(repo):
    first = repo.commit({EVENTS: jsonl([openclaw_search("long " * 1_100_000, 9, APRIL)])})
    repo.stage({EVENTS: jsonl([openclaw_search("staged", 9, MAY)])})
    repo.write({EVENTS: jsonl(SEARCHES)})
    assert (counts(repo, "--rev", first), counts(repo)) == ({APRIL: 1}, {APRIL: 2, MAY: 1})
    stale = repo.check("stale", "--staged", "-v", "-o", "stale.days=20").json["findings"]
    assert [finding["path"] for finding in stale] == [TOPIC]


def test_a_log_speaks_for_undated_files_only_if_it_has_a_skipped_event(repo):
    repo.commit({EVENTS: jsonl(SEARCHES)})
    assert repo.status()[TOPIC]["salience"] is None
    repo.commit({EVENTS: jsonl([*SEARCHES, openclaw_search("who", 3, TOPIC, kind="skipped")])})
    assert counts(repo)[TOPIC] == 1 and repo.status()[TOPIC]["salience"] < 1


def test_each_workspace_has_its_own_log(repo):
    repo.commit({f"agents/ada/{APRIL}": note("ada"), f"agents/ada/{EVENTS}": jsonl(SEARCHES)})
    assert counts(repo) == counts(repo, "--rev", "HEAD") == {f"agents/ada/{APRIL}": 2}


def test_without_events_the_totals_count(repo):
    repo.commit({TOTALS: STORED})
    row = repo.status()[APRIL]
    assert (counts(repo), row["unique_queries"], row["recall_days"]) == ({APRIL: 2}, 2, 2)


def test_totals_add_nothing_to_the_events_behind_them(repo):
    repo.commit({EVENTS: jsonl(SEARCHES), TOTALS: STORED})
    assert counts(repo, "--usage", TOTALS) == {APRIL: 2, MAY: 1}
    repo.run("usage", "import")
    repo.commit({EVENTS: None})
    assert counts(repo) == {APRIL: 2, MAY: 1}


def test_a_damaged_log_that_nobody_named_is_a_notice(repo):
    repo.commit({TOTALS: STORED[:-20]})
    outcome = repo.run("check", "-k", "stale")
    assert outcome.code == 0 and TOTALS in outcome.out and "not valid JSON" in outcome.out


def test_an_ignored_log_reaches_the_ledger_through_an_import(repo):
    repo.commit({".gitignore": ".dreams/\n", EVENTS: jsonl(SEARCHES)})
    assert counts(repo) == {}
    repo.run("usage", "import")
    assert counts(repo) == {APRIL: 2, MAY: 1}
    assert "deploy day" not in ledger_text(repo.root)


def test_the_state_database_gives_this_workspaces_events_once(repo, home):
    def entry(workspace, number, value):
        key = f"{hashlib.sha256(str(workspace).encode()).hexdigest()[:24]}:event:{number}"
        return "memory-core", "memory-host.events", key, json.dumps(value)

    rows = [entry(repo.root, n, {"kind": "event", "event": event}) for n, event in enumerate(SEARCHES)]
    rows += [entry(repo.root, "cursor", {"kind": "cursor"})]
    rows += [entry("/elsewhere", 1, {"kind": "event", "event": openclaw_search("theirs", 3, MAY)})]
    schema = "CREATE TABLE plugin_state_entries (plugin_id, namespace, entry_key, value_json)"
    database(home / ".openclaw/state/openclaw.sqlite", schema, plugin_state_entries=rows)
    assert repo.run("usage", "import").err == ""
    assert counts(repo) == {APRIL: 2, MAY: 1}
    repo.commit({f"{EVENTS}.migrated": jsonl(SEARCHES)})
    assert counts(repo) == {APRIL: 2, MAY: 1}


def test_a_profile_and_a_home_move_its_database(home, monkeypatch):
    monkeypatch.setenv("OPENCLAW_HOME", str(home / "bot"))
    monkeypatch.setenv("OPENCLAW_PROFILE", "work")
    project = Project(home, [home], [Store("memory", "openclaw", [])])
    assert list(OpenClaw().logs_on_machine(project)) == [home / "bot/.openclaw-work/state/openclaw.sqlite"]
