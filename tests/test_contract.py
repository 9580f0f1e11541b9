"""The names that users' programs rely on. A name may be added here, but never changed or taken out."""

import shutil

import pytest
import yaml

import memlint
from memlint.engine import hookspecs
from memlint.engine.loading import load_plugins
from memlint.errors import ExitCode
from support import PROJECT, STORE, gone, indexed, note, notes
from support import memlint as run_memlint

API = """Age DeadCitation Expiry Fact Finding Fix HeaderFault Link LogFile Loss Losses Memory Recall Report Rule
Salience Skip Standing Store Tree UsageEvent UsageLog UsageReader hookimpl rule"""
FIXTURES = """age dead_paths dead_symbols expiry facts header_faults links losses memories now orphans previous recall
salience secrets stale_after_days standing stores times_ignored today tree twins unreadable_files"""
HOOKS = "fixtures layouts reporters rules salience_models usage_readers"
RULES = {
    "wipe": "error threshold_percent min_files warn_percent warn_files window window_days",
    "overwrite": "error window window_days",
    "expired": "warning",
    "stale": "warning days fact_days",
    "low-salience": "warning threshold",
    "noisy-recall": "note min_shown ignored_percent",
    "dead-path": "warning",
    "dead-symbol": "warning",
    "load-limit": "error max_lines max_chars openclaw_max_chars letta_max_chars warn_percent",
    "broken-link": "error",
    "orphan": "warning",
    "front-matter": "error",
    "duplicate": "warning",
    "conflict-marker": "error",
    "secret": "error",
    "hidden-text": "error",
    "unreadable": "warning",
}
SETTINGS, CHANGE = "-o -p --now", "--staged --base --base-exact"
EVIDENCE, DECISION = f"--claude --code --usage {SETTINGS}", "--reason --claude -p --now"
FLAGS = {
    "check": f"{CHANGE} --rev {EVIDENCE} --strict --format --report --fix --diff -k -q -v --collect-only",
    "status": f"--rev {EVIDENCE} --sort --limit --format",
    "explain": f"--rev {EVIDENCE}",
    "history": f"--rev {SETTINGS} -v --format",
    "accept": f"--reason {CHANGE} {SETTINGS}",
    "restore": f"{CHANGE} --claude {SETTINGS}",
    "review": f"{EVIDENCE} -k --format",
    "verify": DECISION,
    "pin": DECISION,
    "unpin": DECISION,
    "snooze": f"--days {DECISION}",
    "archive": f"--below --yes --reason {EVIDENCE}",
    "usage import": "--dry-run --store --claude --code -p --now",
    "hook": "",
    "init": "--unattended --source --source-rev --agent-hook --no-agent-hook --shared --import-usage --no-import-usage",
    "demo": "",
}
MEMORY_KEYS = """path type created modified verified last_used expires salience half_life_days recall_count
unique_queries recall_days diversity spacing negative_count suggest"""
LOSS_KEYS = "previous current drop_percent commit lost"


def keys(text):
    return set(text.split())


def test_the_python_api_is_what_its_page_documents():
    plugins, page = load_plugins(), (PROJECT / "docs/writing-a-rule.md").read_text()
    assert set(memlint.__all__) == keys(API)
    assert all(getattr(memlint, name) for name in memlint.__all__)
    assert {name for name in plugins.fixtures if not name.startswith("_")} == keys(FIXTURES)
    assert {name.removeprefix("memlint_") for name in vars(hookspecs) if name.startswith("memlint_")} == keys(HOOKS)
    assert [name for name in keys(f"{API} {FIXTURES} {HOOKS}") if name not in page] == []


def test_rules_formats_and_exit_codes():
    plugins, rules = load_plugins(), {}
    for rule in plugins.rules:
        rules.setdefault(rule.name, {rule.level}).update(rule.options)
    assert rules == {name: keys(words) for name, words in RULES.items()}
    assert set(plugins.reporters) == keys("text json github markdown sarif junit html")
    assert set(plugins.salience_models) == keys("decay clawmem")
    assert list(ExitCode) == [0, 1, 2, 3, 5]


@pytest.mark.parametrize("command", FLAGS)
def test_flags(command, tmp_path):
    outcome = run_memlint(*command.split(), "--help", cwd=tmp_path)
    assert outcome.code == 0
    assert keys(FLAGS[command]) <= keys(outcome.out.replace(",", ""))


def test_json_keys(repo):
    repo.commit(notes(10), days_ago=200)
    repo.commit(gone(notes(8)))
    check, status, review, history = (
        repo.run(c, "--format", "json").json for c in ("check", "status", "review", "history")
    )
    assert set(check) == keys("schema now base scope stores findings skipped crashed notices summary")
    assert set(check["stores"][0]) == keys("path layout count")
    assert set(check["findings"][0]) == keys("rule level path line message existing data")
    assert set(check["findings"][0]["data"]) == keys(LOSS_KEYS)
    assert set(check["skipped"][0]) == keys("rule reason")
    assert set(check["summary"]) == keys("passed errors warnings notes existing skipped")
    assert set(status) == keys("schema now covered_days notices stale_count stores memories")
    assert set(status["stores"][0]) == keys("path layout count last_sample alarm")
    assert set(status["memories"][0]) == keys(MEMORY_KEYS)
    assert set(review["queue"][0]) == keys(f"{MEMORY_KEYS} findings")
    assert set(history["stores"][0]["samples"][0]) == keys("commit time count change")
    assert set(history["losses"][0]) == keys(f"{LOSS_KEYS} rule level path time recovered outcome")


def test_hook_ids_and_the_actions_inputs():
    hooks, action = (yaml.safe_load((PROJECT / name).read_text()) for name in (".pre-commit-hooks.yaml", "action.yml"))
    assert {hook["id"] for hook in hooks} == keys("memlint memlint-guard memlint-push")
    assert set(action["inputs"]) == keys("path base strict args sarif-file")
    assert set(action["outputs"]) == keys("errors warnings")


def test_records_of_format_1_open_whole(repo):
    names = ["verified", "pinned", "unpinned", "snoozed", "archived", "used", *(f"gone-{n}" for n in range(1, 6))]
    files = {f"{STORE}/{name}.md": note(name) for name in names}
    kept = {path: text for path, text in files.items() if "gone" not in path and "archived" not in path}
    # This one was verified under a name that no commit has, so only the hash of its words can find it.
    moved = {f"{STORE}/moved.md": "A memory that is renamed.\n"}
    repo.commit(indexed(files | moved), days_ago=200)
    shutil.copytree(PROJECT / "tests/format-1", repo.root / ".memlint")
    repo.commit(gone(files) | indexed(kept | moved))

    assert [(f["rule"], f["path"]) for f in repo.check().findings] == [("stale", f"{STORE}/unpinned.md")]
    status = repo.status()
    assert (
        status[f"{STORE}/verified.md"]["verified"] == status[f"{STORE}/moved.md"]["verified"] == "2026-05-20T00:00:00Z"
    )
    used = status[f"{STORE}/used.md"]
    assert (used["recall_count"], used["unique_queries"], used["negative_count"]) == (4, 2, 1)
    assert repo.run("status", "--format", "json").json["covered_days"] == 30
    repo.run("restore", f"{STORE}/archived.md")
    assert repo.read(f"{STORE}/archived.md") == "A memory that is archived.\n"
    assert "- [archived](archived.md)\n" in repo.read(f"{STORE}/MEMORY.md")
