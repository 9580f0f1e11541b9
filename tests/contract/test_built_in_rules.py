"""Each built-in rule's name, level, options and `data`."""

import json
import re
import sqlite3
from contextlib import closing

import pytest

from support import STORE, ago, gone, indexed, note, notes, prose

A, B, INDEX = f"{STORE}/a.md", f"{STORE}/b.md", f"{STORE}/MEMORY.md"
RULES = {
    "wipe": "error threshold_percent=50 min_files=3 warn_percent=20 warn_files=5 window=12 window_days=30",
    "overwrite": "error window=12 window_days=30",
    "expired": "warning",
    "stale": "warning days=90 fact_days=14",
    "low-salience": "warning threshold=0.2",
    "noisy-recall": "note min_shown=5 ignored_percent=80",
    "dead-path": "warning",
    "dead-symbol": "warning",
    "load-limit": "error max_lines=200 max_chars=25000 openclaw_max_chars=20000 letta_max_chars=20000 warn_percent=90",
    "broken-link": "error",
    "orphan": "warning",
    "front-matter": "error",
    "duplicate": "warning",
    "conflict-marker": "error",
    "secret": "error",
    "hidden-text": "error",
    "unreadable": "warning",
}


def assert_fires(outcome, level, path, **data):
    (finding,) = outcome.findings
    assert (finding["level"], finding["path"]) == (level, path)
    assert {key: finding["data"][key] for key in data} == data


def log_of(path, event, days):
    return "".join(json.dumps({"path": path, "time": ago(day), "event": event}) + "\n" for day in days)


@pytest.mark.parametrize("name", RULES)
def test_the_level_and_the_defaults(repo, name):
    level, *defaults = RULES[name].split()
    text = repo.run("explain", name).out
    assert {name, level} <= set(re.findall(r"[\w-]+", text.splitlines()[0]))
    assert set(defaults) <= set(re.findall(r"\w+=\d+(?:\.\d+)?", text.replace(" = ", "=")))


def test_every_option_has_a_flag_a_config_key_and_a_variable(repo, monkeypatch):
    options = [(name, *pair.split("=")) for name, words in RULES.items() for pair in words.split()[1:]]
    config = "".join(f"rules.{name}.{option} = {value}\n" for name, option, value in options)
    repo.commit({A: note(), "memlint.toml": config})
    assert repo.check("stale", *(f"-o{name}.{option}={value}" for name, option, value in options)).code == 0
    # An unknown variable is passed over in silence, so only a refusal shows that one is read.
    for name, option, *_ in [*options, *((name, "level") for name in RULES)]:
        variable = f"MEMLINT_{name}_{option}".upper().replace("-", "_")
        with monkeypatch.context() as patch:
            patch.setenv(variable, "nonsense")
            outcome = repo.check(name)
        assert outcome.code == 2 and variable in outcome.err


def test_wipe(repo):
    repo.commit(notes(10))
    commit, lost = repo.commit(gone(notes(8))), list(notes(8))
    assert_fires(repo.check("wipe"), "error", STORE, previous=10, current=2, drop_percent=80, commit=commit, lost=lost)
    repo.run("accept", "--reason", "Obsolete")
    repo.commit()
    (accepted,) = repo.check("wipe", "--base", "HEAD~2").findings
    assert (accepted["level"], accepted["data"]["accepted"], accepted["data"]["reason"]) == ("note", lost, "Obsolete")


def test_overwrite(repo):
    repo.commit({**notes(10), A: note(lines=12)})
    commit = repo.commit({A: "TODO\n"})
    percent = pytest.approx(100, abs=1)
    assert_fires(
        repo.check("overwrite"), "error", A, previous=12, current=1, drop_percent=percent, commit=commit, lost=[A]
    )


def test_expired(repo):
    repo.commit({A: note(expires="2026-05-01")})
    assert_fires(repo.check("expired"), "warning", A, expires="2026-05-01", days=31)


def test_stale(repo):
    commit = repo.commit({A: note()}, days_ago=91)
    repo.commit({B: note("b")}, days_ago=90)
    assert_fires(repo.check("stale"), "warning", A, days=91, commit=commit)


def test_stale_facts(repo):
    repo.commit({A: note()})
    with closing(sqlite3.connect(repo.root / "facts.db")) as database, database:
        database.execute("CREATE TABLE facts (id, predicate, status, scope, created_at, last_recalled_at)")
        database.execute("INSERT INTO facts VALUES (7, 'uses make', 'active', 'global', ?, ?)", (ago(40), ago(15)))
    outcome = repo.check("stale", "--usage", "facts.db")
    assert_fires(outcome, "warning", ".", scope="global", count=1)
    fact = {"id": 7, "text": "uses make", "created": "2026-04-22T12:00:00Z", "last_recalled": "2026-05-17T12:00:00Z"}
    assert fact.items() <= outcome.findings[0]["data"]["facts"][0].items()


def test_low_salience(repo):
    repo.commit({A: note(type="project"), B: note("b"), "log.jsonl": log_of(B, "read", [90, 0])}, days_ago=90)
    assert_fires(repo.check("low-salience", "--usage", "log.jsonl"), "warning", A, salience=0.125)


def test_noisy_recall(repo):
    repo.commit({A: note(), "log.jsonl": log_of(A, "ignored", range(5)) + log_of(A, "cited", [6])}, days_ago=9)
    assert_fires(repo.check("noisy-recall", "--usage", "log.jsonl"), "note", A, surfaced=6, ignored=5)


def test_dead_path_and_dead_symbol(repo):
    repo.commit({"src/auth.js": prose("auth"), "src/util.py": "def quick_sort(items):\n    return items\n"}, days_ago=9)
    repo.commit({A: "Tokens are checked in `src/auth.js`.\n\nSort with `quick_sort()`.\n"}, days_ago=8)
    commit = repo.commit({"src/auth.js": None, "src/auth.ts": prose("auth"), "src/util.py": "LIMIT = 1\n"})
    assert_fires(repo.check("dead-path"), "warning", A, cited="src/auth.js", commit=commit, renamed_to="src/auth.ts")
    assert_fires(repo.check("dead-symbol"), "warning", A, cited="quick_sort()", commit=commit)


def test_load_limit(repo):
    repo.commit(indexed({A: note("a"), B: note("b")}))
    assert_fires(repo.check("load-limit", "-o", "load-limit.max_lines=1"), "error", INDEX, percent=200, dropped=[B])
    assert_fires(repo.check("load-limit", "-o", "load-limit.max_lines=2"), "warning", INDEX, percent=100, dropped=[])


def test_broken_link(repo):
    repo.commit(indexed({A: note()}))
    repo.move(A, B)
    assert_fires(repo.check("broken-link"), "error", INDEX, target="a.md", renamed_to=B)
    targets = [f"absent-{number}.md" for number in range(11)]
    repo.commit({INDEX: "".join(f"- [Gone]({target})\n" for target in targets)})
    assert_fires(repo.check("broken-link"), "error", INDEX, targets=targets)


def test_front_matter(repo):
    repo.commit({A: note(name="deploys", type="project")})
    repo.commit({A: note(name="deploys")})
    assert_fires(repo.check("front-matter"), "warning", A, lost={"type": "project"})


def test_secret(repo, token):
    repo.commit({A: f"Release with {token}\n"})
    assert_fires(repo.check("secret"), "error", A, kind="GitHub token")


@pytest.mark.parametrize(
    ("name", "level", "text", "data"),
    [
        ("duplicate", "warning", note("a"), {"original": A, "share": 1}),
        ("hidden-text", "error", "Use staging.\U000e0041\U000e0042\n", {"count": 2}),
        ("conflict-marker", "error", "<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n", {}),
        ("front-matter", "error", note(description="Deploy: use staging"), {}),
        ("orphan", "warning", note(), {}),
        ("unreadable", "warning", b"\0\1\2 binary", {}),
    ],
    ids=["duplicate", "hidden-text", "conflict-marker", "front-matter", "orphan", "unreadable"],
)
def test_a_rule_that_one_file_trips(repo, name, level, text, data):
    repo.commit({**indexed({A: note("a")}), B: text})
    assert_fires(repo.check(name), level, B, **data)
