import subprocess

import pytest

from support import MEMLINT, PROJECT, STORE, memlint, note, notes

A, B = f"{STORE}/a.md", f"{STORE}/b.md"


def test_the_example_plugin_works_as_its_page_says(repo):
    example = PROJECT / "docs/examples/house_rules.py"
    repo.commit({A: "Fine.\nTODO: ask.\n", B: "word " * 30})
    outcome = repo.check("no-todo or too-long", "-p", example, "-o", "too-long.max_words=20")
    assert [(f["rule"], f["level"], f["path"], f["line"]) for f in outcome.findings] == [
        ("no-todo", "warning", A, 2),
        ("too-long", "note", B, None),
    ]


def test_arguments_decide_how_often_a_rule_runs(repo, plugin):
    repo.commit(notes(3) | notes(2, ".serena/memories"))
    flags = plugin(
        "@rule('x-memory')\ndef a(age): yield Finding('m')\n"
        "@rule('x-store')\ndef b(store): yield Finding('s', minor=True)\n"
        "@rule('x-once', level='error')\ndef c(memories, today): yield Finding(f'{len(memories)} on {today}')\n"
    )
    outcome = repo.check("::x-", *flags)
    assert outcome.verdicts == [("x-once", "error"), *5 * [("x-memory", "warning")], *2 * [("x-store", "note")]]
    assert (outcome.findings[0]["message"], outcome.code) == ("5 on 2026-06-01", 1)


def test_a_fixture_without_evidence_skips_the_rule(repo, plugin):
    repo.commit(notes(2))
    flags = plugin(
        "def owner(memory): raise Skip('nobody owns these')\n"
        "@hookimpl\ndef memlint_fixtures(): return {'owner': owner}\n"
        "@rule('owned')\ndef owned(owner): yield Finding('x')\n"
    )
    assert repo.check("owned", *flags).skipped == {"owned": "nobody owns these"}


def test_hooks_add_layouts_readers_models_and_reporters(repo, plugin):
    repo.commit({"brain/a.md": note(), "use.txt": "USED brain/a.md", "memlint.toml": 'salience_model = "nil"'})
    flags = plugin(
        "from datetime import UTC, datetime\n"
        "@hookimpl\ndef memlint_layouts(): return [lambda tree: [Store('brain', 'brain', tree.markdown('brain'))]]\n"
        "def read(file): return UsageLog([UsageEvent(file.head.decode()[5:], datetime(2026, 6, 1, tzinfo=UTC))])\n"
        "@hookimpl\ndef memlint_usage_readers(): return [UsageReader('used', lambda f: b'USED' in f.head, read)]\n"
        "@hookimpl\ndef memlint_salience_models(): return {'nil': lambda *_: Salience(0, 1)}\n"
        "@hookimpl\ndef memlint_reporters(): return {'terse': lambda r: f'{r.stores[0].layout} {r.findings[0].rule}'}\n"
    )
    assert repo.run("check", "--usage", "use.txt", "--format", "terse", *flags).out == "brain low-salience"


@pytest.mark.parametrize(
    ("source", "cause"),
    [("def bad(memory): 1 / 0", "ZeroDivisionError"), ("def bad(memroy): pass", "did you mean memory?")],
)
def test_a_rule_that_crashes_is_named_and_the_others_still_report(repo, plugin, source, cause):
    repo.commit(notes(1), days_ago=200)
    outcome = repo.run("check", *plugin(f"@rule('bad')\n{source}"))
    assert outcome.code == 3
    assert all(words in outcome.out for words in ("the rule bad crashed", cause, "stale:"))


def test_a_plugin_that_cannot_load_stops_the_run(repo, plugin):
    repo.commit(notes(1))
    assert repo.run("check", *plugin("import nothing_like_it")).code == 3
    assert repo.run("check", "-p", "nothing_like_it").code == 2
    assert repo.run("check", *plugin("@rule('stale')\ndef mine(): pass")).code == 2


def test_a_checked_repository_cannot_load_code(repo):
    repo.commit(notes(1) | {"memlint.toml": 'plugins = ["own.py"]', "own.py": "open('ran', 'w')"})
    assert repo.run("check").code == 2
    assert not (repo.root / "ran").exists()


def test_a_flag_beats_the_environment_which_beats_the_file(repo, monkeypatch):
    repo.commit({A: note(), "pyproject.toml": '[tool.memlint.rules.stale]\ndays = 10\nlevel = "error"'}, days_ago=50)
    assert repo.check("stale").levels == ["error"]
    monkeypatch.setenv("MEMLINT_STALE_DAYS", "60")
    assert repo.check("stale").levels == []
    assert repo.check("stale", "-o", "stale.days=40").levels == ["error"]
    assert repo.check("stale", "-o", "stale.days=40", "-o", "stale.level=off").levels == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_config_is_read_however_it_was_saved(repo, encoding):
    config = '# Café\r\n[Rules.Stale]\r\n Days = "10" \r\n'.encode(encoding)
    repo.commit({A: note(), "memlint.toml": config}, days_ago=50)
    assert repo.check("stale").paths == [A]


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ("stores = [", "memlint.toml: "),
        ("exclud = []", "did you mean exclude?"),
        ("[rules.stail]", "did you mean stale?"),
        ("[rules.stale]\nday = 3", "did you mean days?"),
        ('[rules.stale]\ndays = "soon"', "is not a number"),
        ('[rules.stale]\nlevel = "fatal"', "is not a level"),
        ("[types.project]\nhalf_life_days = 0", "above 0"),
        ('salience_model = "magic"', "unknown salience_model"),
        ('stores = ["../elsewhere"]', "outside the repository"),
    ],
)
def test_a_broken_config_is_one_clear_message(repo, config, cause):
    repo.commit({A: note(), "memlint.toml": config})
    outcome = repo.run("check")
    assert (outcome.code, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert "memlint.toml" in outcome.err
    assert cause in outcome.err


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["--rev", "nope"], "unknown revision nope"),
        (["--base", "nope"], "unknown revision nope"),
        (["--usage", "nope.jsonl"], "cannot read the usage log nope.jsonl"),
        (["--format", "jsn"], "did you mean json?"),
        (["--report", "json"], "FORMAT:FILE"),
        (["--now", "soon"], "is not a date"),
        (["--staged", "--rev", "HEAD"], "give one"),
        (["-o", "days=3"], "RULE.OPTION=VALUE"),
        (["-k", "stale or"], "a word is missing"),
        (["-k", "stail"], "matches no check"),
        (["no/such/path"], "does not exist"),
    ],
)
def test_wrong_usage_is_exit_2(repo, args, cause):
    repo.commit({A: note()})
    outcome = repo.run("check", *args)
    assert (outcome.code, cause in outcome.err, "Traceback" in outcome.err) == (2, True, False)


def test_without_git_the_message_says_so(repo):
    done = subprocess.run(MEMLINT, cwd=repo.root, env={"PATH": ""}, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n"), "git was not found" in done.stderr) == (2, 1, True)


def test_when_git_refuses_the_folder_its_reason_is_given(repo, monkeypatch):
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    outcome = repo.run("check")
    assert (outcome.code, "dubious ownership" in outcome.err) == (2, True)


def test_ignores_cover_a_line_a_file_or_a_glob(repo):
    links = (
        "[a](x.md) <!-- memlint: ignore broken-link -->\n\n<!-- memlint: ignore broken-link -->\n[b](y.md)\n[c](z.md)\n"
    )
    repo.commit(
        {
            A: links,
            B: "<!-- memlint: ignore-file stale, broken-link -->\n[d](x.md)\n",
            f"{STORE}/legacy-c.md": "[e](x.md)\n",
            "memlint.toml": '[per_file_ignores]\n"legacy-*.md" = ["broken-link"]',
        }
    )
    assert [(f["path"], f["line"]) for f in repo.check("broken-link").findings] == [(A, 5)]


def test_checks_are_listed_and_selected_as_in_pytest(repo):
    repo.commit({A: note(), B: note("b"), f"{STORE}/stale.md": note("c")})
    outcome = repo.run("check", "--collect-only", "-k", "(stale or expired) and memory/ and not (b.md or stale.md)")
    assert outcome.out == f"{A}::expired\n{A}::stale\n2 checks collected\n"


def test_explain_gives_a_rules_page_or_a_memorys_story(repo):
    commit = repo.commit({A: note(type="project")}, days_ago=200)
    repo.move(A, B)
    assert "`days = 90`" in repo.run("explain", "stale").out
    assert "did you mean stale?" in repo.run("explain", "stail").err
    story = repo.run("explain", B).out
    assert all(words in story for words in (A, f"200 days ago (commit {commit[:7]})", "warning stale"))


def test_the_demo_shows_the_four_main_rules_and_passes(tmp_path):
    outcome = memlint("demo", "sample", cwd=tmp_path)
    assert outcome.code == 0
    assert all(f": {rule}: " in outcome.out for rule in ("wipe", "stale", "expired", "low-salience"))
    assert memlint(cwd=tmp_path / "sample").code == 1
    assert memlint("demo", "sample", cwd=tmp_path).code == 2
