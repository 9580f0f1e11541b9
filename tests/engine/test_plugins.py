import json
import os
import subprocess
import sys

import pytest

from support import MEMLINT, PROJECT, STORE, ago, gone, note, notes, prose

A = f"{STORE}/a.md"
EXAMPLES = PROJECT / "docs/examples"


def messages(outcome):
    return [finding["message"] for finding in outcome.findings]


def test_one_installed_file_adds_a_whole_agent(repo, home, tmp_path):
    package, site = tmp_path / "package", tmp_path / "site"
    package.mkdir()
    (package / "quill.py").write_text((EXAMPLES / "quill.py").read_text())
    (package / "pyproject.toml").write_text(
        '[project]\nname = "quill"\nversion = "1"\n[project.entry-points.memlint]\nquill = "quill"\n'
    )
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--target", site, package], check=True)
    repo.commit({".quill/notes/brief.md": prose("brief", 60), ".quill/notes/a.md": note()}, days_ago=200)
    (home / ".quill").mkdir()
    (home / ".quill/project.log").write_text(f"opened {ago(3)} .quill/notes/a.md\n")

    def run(*args):
        environment = os.environ | {"PYTHONPATH": str(site)}
        command = [*MEMLINT, *args, "--now", ago(0)]
        return subprocess.run(command, cwd=repo.root, env=environment, capture_output=True, text=True).stdout

    assert "1 new recall of 1 memory" in run("usage", "import")
    report = json.loads(run("check", "--format", "json", "-k", "load-limit or a.md::stale"))
    assert report["stores"] == [{"path": ".quill/notes", "layout": "quill", "count": 2}]
    assert [(f["rule"], f["line"]) for f in report["findings"]] == [("load-limit", 51)]


def test_the_example_rule_reads_history_through_a_rename(repo):
    for day in range(6):
        repo.commit({A: note() + f"Step {day}.\n"}, days_ago=6 - day)
    commit = repo.move(A, f"{STORE}/b.md")
    assert messages(repo.check("churn", "-p", EXAMPLES / "churn.py")) == [
        f"was edited 7 times this week, last in {commit[:7]}: Change"
    ]


def test_history_gives_the_commits_and_old_contents(repo, plugin):
    repo.commit({A: note(), "old.py": prose("code"), "gone.txt": "first"}, message="One")
    repo.commit({"old.py": None, "new.py": prose("code") + "x\n", "gone.txt": None}, message="Two")
    flags = plugin(
        "@rule('x')\ndef x(history):\n"
        "    yield Finding('', data={'subjects': [c.subject for c in history.commits], 'shallow': history.is_shallow,"
        " 'names': sorted(history.names('new.py')), 'last': history.read(history.changes('gone.txt')[0].old).decode()})"
    )
    assert repo.check("x", *flags).findings[0]["data"] == {
        "subjects": ["Two", "One"],
        "shallow": False,
        "names": ["new.py", "old.py"],
        "last": "first",
    }


def test_change_gives_the_base_and_the_diff(repo, plugin):
    repo.commit({A: "One.\n", "old.py": prose("code")})
    repo.stage({A: "One.\nTwo.\n", "old.py": None, "new.py": prose("code")})
    flags = plugin(
        f"@rule('x')\ndef x(change):\n    yield Finding(change.diff({A!r}), data={{'was': change.base.text({A!r}),"
        " 'paths': [change.paths, change.added, change.deleted], 'old': change.old_name('new.py')})"
    )
    (finding,) = repo.check("x", "--staged", *flags).findings
    assert finding["message"] == "@@ -1 +1,2 @@\n One.\n+Two.\n"
    paths = [[A, "new.py", "old.py"], ["new.py"], ["old.py"]]
    assert finding["data"] == {"was": "One.\n", "paths": paths, "old": "old.py"}
    assert "--staged" in repo.check("x", *flags).skipped["x"]


def test_a_finding_has_columns(repo, plugin):
    repo.commit({A: "Café [x](gone.md) and `src/a.py`.\n", "src/a.py": "a", "src/b.py": "b"})
    repo.commit({"src/a.py": None})
    found = repo.check("broken-link or dead-path").findings
    assert [repo.read(A)[f["column"] - 1 : f["end_column"] - 1] for f in found] == ["[x](gone.md)", "src/a.py"]


def test_a_plugin_that_replaces_a_released_fixture_is_named(repo, plugin):
    repo.commit({A: "[x](gone.md)\n"})
    outcome = repo.check("broken-link", *plugin("@hookimpl\ndef memlint_fixtures(): return {'links': lambda: []}"))
    assert (outcome.findings, outcome.json["notices"]) == (
        [],
        ["the plugin plugin replaces the built-in fixture links"],
    )


@pytest.mark.parametrize("name", ["history", "load_limit"])
def test_a_fixture_named_like_a_newer_one_serves_only_the_plugin(repo, plugin, name):
    repo.commit({f"{STORE}/MEMORY.md": prose("index", 201)})
    flags = plugin(
        f"@hookimpl\ndef memlint_fixtures(): return {{{name!r}: lambda: 'theirs'}}\n"
        f"@rule('x')\ndef x({name}): yield Finding({name})"
    )
    outcome = repo.check("x or load-limit", *flags)
    assert (outcome.verdicts, outcome.json["notices"]) == ([("load-limit", "error"), ("x", "warning")], [])
    assert messages(outcome)[1] == "theirs"


def test_a_reporter_takes_fixtures(repo, plugin):
    repo.commit(notes(2), days_ago=10)
    flags = plugin(
        "def show(report, survey, change, end='.'): return f'{[h.age_days for h in survey]} {change}{end}'\n"
        "@hookimpl\ndef memlint_reporters(): return {'text': show}"
    )
    assert repo.run("check", *flags).out == "[10, 10] None."


def test_two_stores_share_a_folder(repo, plugin):
    repo.commit({"MEMORY.md": "- [A](a.md)\n", "a.md": note(), "RULES.md": note("rules")})
    flags = plugin("@hookimpl\ndef memlint_layouts(): return [lambda tree: [Store('.', 'house', ['RULES.md'])]]")
    stores = repo.check("", *flags).json["stores"]
    assert [tuple(store.values()) for store in stores] == [(".", "house", 1), (".", "notes", 2)]


def test_accept_clears_a_plugins_loss_rule_but_no_later_loss(repo, plugin):
    flags = plugin(
        "@rule('kept', level='error', loss=True)\ndef kept(memory):\n"
        "    if 'KEEP' not in memory.text: yield Finding('lost its mark')"
    )
    repo.commit({A: note() + "KEEP\n"})
    repo.stage({A: note()})
    assert repo.check("kept", "--staged", *flags).code == 1
    assert A in repo.run("accept", "--staged", "--reason", "Meant", *flags).out
    assert repo.check("kept", "--staged", *flags).code == 0
    repo.commit()
    assert repo.check("kept", *flags).code == 0
    repo.commit({A: note() + "KEEP\n"})
    repo.stage({A: note()})
    assert repo.check("kept", "--staged", *flags).code == 1


@pytest.mark.parametrize("config", ["[rules.no-todo]\nlevel = 'error'\n", "salience_model = 'mine'\n"])
def test_a_missing_plugin_stops_a_check_but_not_a_restore_or_the_hook(repo, config):
    repo.commit(notes(5) | {"memlint.toml": config}, days_ago=200)
    call = {"cwd": str(repo.root), "tool_name": "Read", "tool_input": {"file_path": f"{STORE}/note-000.md"}}
    assert (
        "days ago" in subprocess.run([*MEMLINT, "hook"], input=json.dumps(call), capture_output=True, text=True).stdout
    )
    repo.write(gone(notes(4)))
    outcome = repo.run("check")
    assert (outcome.code, "a plugin may be missing" in outcome.err) == (2, True)
    assert repo.run("restore").code == 0
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize("example", ["```\n{}\n```", "Write `{}` to quiet it."])
def test_an_ignore_that_is_shown_as_an_example_has_no_effect(repo, example):
    repo.commit({A: example.format("<!-- memlint: ignore-file stale -->") + "\n"}, days_ago=200)
    assert repo.check("stale").paths == [A]


@pytest.mark.parametrize("example", sorted(EXAMPLES.glob("*.py")), ids=lambda example: example.name)
def test_the_page_shows_each_example_as_it_is(example):
    assert example.read_text() in (PROJECT / "docs/writing-a-rule.md").read_text()
