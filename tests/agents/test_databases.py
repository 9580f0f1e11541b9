import sqlite3
from contextlib import closing

import pytest

from agent_logs import DEPLOY, STYLE, TWO_MEMORIES, clawmem_vault, counts, database, ledger_text, plain_log
from support import STORE, ago

FACTS = """CREATE TABLE entities (id, canonical_name);
CREATE TABLE facts (id, subject_entity_id, predicate, object_literal, status, scope, created_at, last_recalled_at)"""


@pytest.fixture(autouse=True)
def memories(repo):
    repo.commit(TWO_MEMORIES, days_ago=30)


@pytest.fixture
def vault(home):
    return home / ".cache/clawmem/index.sqlite"


def configure(home, **folders):
    (home / ".config/clawmem").mkdir(parents=True)
    entries = "".join(f"  {name}: {{path: '{folder}'}}\n" for name, folder in folders.items())
    (home / ".config/clawmem/config.yaml").write_text(f"collections:\n{entries}")


def fact(number, created, recalled=None, status="active", scope="project"):
    return number, 1, "uses", f"tool {number}", status, scope, ago(created), recalled and ago(recalled)


def test_a_vault_tells_cited_from_ignored(repo, vault):
    clawmem_vault(vault, [("notes/deploy.md", 9, 1), ("notes/deploy.md", 4, 0), ("_clawmem/style.md", 2, 1)])
    status = repo.status("--usage", vault)
    assert [status[DEPLOY][key] for key in ("recall_count", "unique_queries", "negative_count")] == [2, 2, 1]
    assert (status[DEPLOY]["last_used"][:10], status[STYLE]["recall_count"]) == (ago(9)[:10], 0)


def test_a_turn_that_clawmem_has_not_judged_is_not_held_against_a_memory(repo, vault):
    turns = "CREATE TABLE feedback_turns AS SELECT 9 usage_id, 'attributed' state UNION SELECT 4, 'open'"
    clawmem_vault(vault, [("notes/deploy.md", 9, 0), ("notes/deploy.md", 4, 0)], extra=turns)
    assert repo.status("--usage", vault)[DEPLOY]["negative_count"] == 1


def test_showings_from_before_clawmem_tracked_turns_stay_judged(repo, vault):
    clawmem_vault(vault, [("notes/deploy.md", 9, 0)], extra="CREATE TABLE feedback_turns (usage_id, state, reason)")
    assert repo.status("--usage", vault)[DEPLOY]["negative_count"] == 1
    database(vault, "INSERT INTO feedback_turns VALUES (9, 'attributed', 'provisional')")
    assert not repo.status("--usage", vault)[DEPLOY]["negative_count"]


def test_clawmem_takes_a_missing_type_from_the_path(repo):
    repo.commit({f"{STORE}/decisions/a.md": "A.", "memlint.toml": 'salience_model = "clawmem"'})
    repo.write({"log.jsonl": plain_log((DEPLOY, 1))})
    assert repo.status("--usage", "log.jsonl")[f"{STORE}/decisions/a.md"]["half_life_days"] == 180


def test_an_expiring_fact_is_stale_and_a_reaffirmed_one_is_not(repo, tmp_path):
    facts = [(*fact(1, 200, status="expiring"), None), (*fact(2, 200), ago(2))]
    file = database(tmp_path / "project.db", f"{FACTS[:-1]}, reaffirmed_at)", facts=facts)
    (finding,) = repo.check("stale", "--usage", file).findings
    assert [listed["id"] for listed in finding["data"]["facts"]] == [1]


def test_the_config_keeps_another_projects_collection_out(repo, vault, home, tmp_path):
    (tmp_path / "other" / STORE).mkdir(parents=True)
    configure(home, ours=repo.root / STORE, theirs=tmp_path / "other" / STORE)
    clawmem_vault(vault, [("ours/deploy.md", 9, 1), ("theirs/style.md", 4, 1)])
    assert counts(repo, "--usage", vault) == {DEPLOY: 1}


def test_without_the_config_the_text_tells_whose_collection_it_is(repo, vault):
    showings = [("a/memory/deploy.md", 9, 1), ("b/deploy.md", 4, 1), ("b/style.md", 4, 1)]
    clawmem_vault(vault, showings, texts={"a/memory/deploy.md": TWO_MEMORIES[DEPLOY]})
    assert counts(repo, "--usage", vault) == {DEPLOY: 1}


def test_a_vault_is_read_while_its_owner_writes(repo, vault):
    clawmem_vault(vault, [("notes/deploy.md", 9, 1)])
    with closing(sqlite3.connect(vault)) as owner:
        for is_committed in (True, False):
            owner.execute("INSERT INTO recall_events (doc_id, surfaced_at) VALUES (0, '2026-05-30 09:15:00')")
            if is_committed:
                owner.commit()
        assert counts(repo, "--usage", vault) == {DEPLOY: 2}


def test_reading_a_vault_leaves_its_folder_as_it_was(repo, vault):
    before = clawmem_vault(vault, [("notes/deploy.md", 9, 1)]).read_bytes()
    assert counts(repo, "--usage", vault) == {DEPLOY: 1}
    assert (list(vault.parent.iterdir()), vault.read_bytes()) == ([vault], before)


def test_a_committed_vault_is_read_from_the_commit(repo):
    clawmem_vault(repo.root / "vault ?#.sqlite", [("notes/deploy.md", 9, 1)])
    repo.commit({"memlint.toml": 'usage = ["vault ?#.sqlite"]'})
    assert counts(repo) == counts(repo, "--rev", "HEAD") == {DEPLOY: 1}


def test_a_showing_that_is_cited_after_an_import_changes_its_verdict_and_not_the_count(repo, vault):
    clawmem_vault(vault, [("notes/deploy.md", 1, 0)])
    repo.run("usage", "import")
    database(vault, "UPDATE recall_events SET was_referenced = 1")
    repo.run("usage", "import")
    assert [repo.status()[DEPLOY][key] for key in ("recall_count", "negative_count")] == [1, 0]
    assert "query" not in ledger_text(repo.root)


def test_a_locked_database_is_refused(repo, tmp_path):
    file = database(tmp_path / "memory.sqlite3", FACTS)
    with closing(sqlite3.connect(file)) as owner:
        owner.execute("BEGIN EXCLUSIVE")
        outcome = repo.run("check", "--usage", file)
    assert outcome.code == 2 and "memory.sqlite3" in outcome.err and "locked; try again" in outcome.err


@pytest.mark.parametrize(
    ("schema", "cause"),
    [
        ("CREATE TABLE documents (id, collection, path)", "upgrade ClawMem"),
        ("CREATE TABLE facts (id, predicate, status, created_at)", "upgrade claude_memory"),
        ("CREATE TABLE invoices (id)", "no known format"),
    ],
)
def test_an_older_or_unknown_database_is_refused(repo, tmp_path, schema, cause):
    outcome = repo.run("check", "--usage", database(tmp_path / "old.db", schema))
    assert outcome.code == 2 and "old.db" in outcome.err and cause in outcome.err


def test_a_damaged_database_is_refused(repo, vault):
    vault.write_bytes(clawmem_vault(vault, [("notes/deploy.md", 9, 1)]).read_bytes()[:3000])
    outcome = repo.run("check", "--usage", vault)
    assert outcome.code == 2 and "malformed" in outcome.err


def test_stale_facts_come_by_scope_with_the_never_recalled_first(repo, tmp_path):
    stale = [fact(1, 90, recalled=20), fact(2, 90, recalled=40), fact(3, 30), fact(4, 60)]
    spared = [fact(5, 13), fact(6, 90, recalled=13), fact(7, 90, status="superseded")]
    project = database(tmp_path / "project.db", FACTS, entities=[(1, "repo")], facts=stale + spared)
    everywhere = database(tmp_path / "global.db", FACTS, facts=[fact(n, 20, scope="global") for n in range(60)])
    first, second = sorted(
        (f["data"] for f in repo.check("stale", "--usage", project, "--usage", everywhere).findings),
        key=lambda data: data["count"],
    )
    assert [listed["id"] for listed in first["facts"]] == [4, 3, 2, 1]
    assert (first["scope"], first["facts"][0]["text"]) == ("project", "repo uses tool 4")
    assert (second["scope"], second["count"], len(second["facts"])) == ("global", 60, 50)


def test_facts_cover_no_memory_and_stay_out_of_the_ledger(repo, tmp_path):
    file = database(tmp_path / "project.db", FACTS, facts=[fact(1, 90)])
    assert repo.status("--usage", file)[DEPLOY]["salience"] is None
    assert "stay out of the ledger" in repo.run("usage", "import", file).err
    assert ledger_text(repo.root) == ""
