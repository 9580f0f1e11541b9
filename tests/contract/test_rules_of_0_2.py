"""The rules that version 0.2 added: each one's name, level, options and `data`, and the fixture behind it."""

import json
import re
from operator import attrgetter

import pytest

import memlint
from support import STORE, indexed, note, prose

A, B = f"{STORE}/a.md", f"{STORE}/b.md"
RULES = {
    "changed-value": "warning",
    "code-changed": "note min_files=2 min_lines=50",
    "dead-command": "warning",
    "dead-dependency": "warning",
    "dead-literal": "warning",
    "load-limit": "error openclaw_total_chars=60000",
    "local-only": "warning",
    "moved-line": "warning",
    "not-loaded": "warning",
    "outdated-status": "warning",
    "repetition": "warning",
    "unknown-path": "warning",
}
APP = prose("app", lines=70)


def package(**tables):
    return {"package.json": json.dumps(tables)}


# The fixture, the memory, the code before and after a commit, what is cited, and what stands there now.
CLAIMS = {
    "changed-value": (
        "changed_values",
        "Exports stop at `MAX_ROWS = 40000`.",
        {"src/export.py": "MAX_ROWS = 40000\n"},
        {"src/export.py": "MAX_ROWS = 60000\n"},
        "MAX_ROWS = 40000",
        "60000",
    ),
    "dead-command": (
        "dead_commands",
        "Start it with `npm run debug`.",
        package(scripts={"debug": "node --inspect ."}),
        package(scripts={}),
        "npm run debug",
        None,
    ),
    "dead-dependency": (
        "dead_dependencies",
        "Forms use `formik`.",
        package(dependencies={"formik": "^2.0.0"}),
        package(dependencies={}),
        "formik",
        None,
    ),
    "dead-literal": (
        "dead_literals",
        "Set `RETRY_QUEUE_URL` first.",
        {"src/queue.py": 'import os\n\nurl = os.environ["RETRY_QUEUE_URL"]\n'},
        {"src/queue.py": "url = None\n"},
        "RETRY_QUEUE_URL",
        None,
    ),
    "moved-line": (
        "moved_lines",
        "Retries: `app.py:49`.",
        {"src/app.py": APP},
        {"src/app.py": prose("top", lines=30) + APP},
        "app.py:49",
        "79",
    ),
    "outdated-status": (
        "outdated_statuses",
        "There is no `.github/workflows/` yet.",
        {},
        {".github/workflows/ci.yml": "on: push\n"},
        ".github/workflows/",
        None,
    ),
}


def only_finding(repo, name):
    (finding,) = repo.check(name).findings
    assert finding["level"] == RULES[name].split()[0]
    return finding


@pytest.mark.parametrize("name", RULES)
def test_the_level_and_the_defaults(repo, name):
    level, *defaults = RULES[name].split()
    text = repo.run("explain", name).out
    assert {name, level} <= set(re.findall(r"[\w-]+", text.splitlines()[0]))
    assert set(defaults) <= set(re.findall(r"\w+=\d+", text.replace(" = ", "=")))


@pytest.mark.parametrize("name", CLAIMS)
def test_a_claim_that_a_commit_ended(repo, ask, name):
    fixture, text, before, after, cited, now = CLAIMS[name]
    repo.commit({"src/main.py": "start()\n", **before}, days_ago=30)
    repo.commit({A: f"{text}\n"}, days_ago=20)
    commit = repo.commit(after, days_ago=10, message="Move on")
    data = only_finding(repo, name)["data"]
    assert (data["cited"], data["commit"], data["subject"], data.get("now")) == (cited, commit, "Move on", now)
    # A fixture is asked for by an argument's name.
    (citation,) = ask(eval(f"lambda {fixture}: {fixture}"))[A]
    assert isinstance(citation, memlint.DeadCitation)
    assert attrgetter("cited", "commit", "subject", "now", "doubt")(citation) == (cited, commit, "Move on", now, None)
    assert text[citation.column - 1 : citation.end_column - 1] == cited


def test_successors(repo, ask):
    repo.commit({"src/util.py": "def quick_sort(items):\n    return sorted(items)\n"}, days_ago=30)
    repo.commit({A: "Sort with `quick_sort()`.\n"}, days_ago=20)
    repo.commit({"src/util.py": "def quick_sort_rows(items):\n    return sorted(items)\n"})
    assert ask(lambda dead_symbols: list(dead_symbols[0].successors)) == {A: ["quick_sort_rows"]}
    assert repo.check("dead-symbol").findings[0]["data"]["successors"] == ["quick_sort_rows"]
    assert "quick_sort_rows" in ask(lambda dead_symbols: dead_symbols[0].unsafe_fix)[A].new


def test_unknown_path(repo, ask):
    repo.commit({"src/main.py": prose("main"), "src/jobs/mailer.py": prose("mail"), A: "It is in `src/mailer.py`.\n"})
    data = {"cited": "src/mailer.py", "commit": None, "now": "src/jobs/mailer.py"}
    assert data.items() <= only_finding(repo, "unknown-path")["data"].items()
    assert ask(lambda unknown_paths: [citation.now for citation in unknown_paths]) == {A: [data["now"]]}


def test_code_changed(repo, ask):
    code = {"src/sync.py": prose("sync", 60), "src/queue.py": prose("queue", 60)}
    repo.commit({A: "`src/sync.py` drains `src/queue.py` in order.\n", **code}, days_ago=30)
    commit = repo.commit({path: text + prose(path, 50) for path, text in code.items()}, days_ago=5)
    files = [{"path": path, "line": 1, "lines": 50, "commit": commit} for path in sorted(code)]
    data = only_finding(repo, "code-changed")["data"]
    assert data["commit"] == commit
    for found, wanted in zip(sorted(data["files"], key=lambda file: file["path"]), files, strict=True):
        assert wanted.items() <= found.items()
    found, none = ask(lambda changed_files: (changed_files(2, 50), changed_files(2, 51)))[A]
    assert not none and all(isinstance(file, memlint.ChangedFile) for file in found)
    assert sorted(map(attrgetter(*files[0]), found)) == [tuple(file.values()) for file in files]


def test_repeated_lines(repo, ask):
    repo.commit({A: f"{prose('block', 8)}\n{prose('between', 1)}\n{prose('block', 8)}"})
    assert {"original": [1, 8], "copies": [[12, 19]]}.items() <= only_finding(repo, "repetition")["data"].items()
    (repeat,) = ask(lambda repeats: repeats)[A]
    assert isinstance(repeat, memlint.Repeat)
    assert (list(repeat.original), list(map(list, repeat.copies))) == (list(range(1, 9)), [list(range(12, 20))])


def test_fragments_of_a_tool_call(repo, ask):
    repo.commit({A: f"{prose('a')}</invoke>\n"})
    assert only_finding(repo, "repetition")["data"]["lines"] == [4]
    assert ask(lambda tool_call_fragments: list(map(tuple, tool_call_fragments))) == {A: [(4, "</invoke>")]}


def test_a_memory_inside_another_and_an_entry_that_repeats(repo, ask):
    repo.commit({A: prose("a", 8), B: prose("a", 8) + prose("b", 20), f"{STORE}/MEMORY.md": "- [A](a.md)\n" * 2})
    assert ask(lambda enclosed: dict(enclosed)) == {STORE: {A: B}}
    found = ask(lambda repeated_entries: [(link.line, link.path, first) for link, first in repeated_entries])
    assert found[f"{STORE}/MEMORY.md"] == [(2, A, 1)]


def test_local_only(repo, ask):
    repo.commit({**indexed({A: note()}), "CLAUDE.local.md": note("mine")})
    assert only_finding(repo, "local-only")["path"] == "CLAUDE.local.md"
    assert ask(lambda local_files: dict(local_files)) == {".": {"CLAUDE.local.md": "Claude Code"}}


def test_not_loaded(repo, ask):
    path = ".cursor/rules/old.mdc"
    repo.commit({path: note(globs="src/old/**"), "src/old/a.py": prose("a")}, days_ago=9)
    repo.move("src/old/a.py", "src/new/a.py")
    assert only_finding(repo, "not-loaded")["path"] == path
    (unread,) = ask(lambda unread_files: unread_files)["."]
    assert isinstance(unread, memlint.Unread) and "src/old" in unread.reason and unread.remedy
    assert (unread.path, unread.line, unread.is_doubtful) == (path, 2, False)


def test_the_claims_that_vouch_for_a_memory(repo, ask):
    code = {f"src/part{n}.py": prose(n) for n in range(3)}
    repo.commit({**code, A: f"See {', '.join(f'`{path}`' for path in code)}.\n", B: note("b")}, days_ago=9)
    assert ask(lambda vouching_claims, age: vouching_claims(age.modified)) == {A: 3, B: 0}
