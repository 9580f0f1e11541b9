"""Commands, flags, exit codes, formats and JSON keys."""

import re

import pytest

from support import STORE, gone, memlint, note, notes

SETTINGS, CHANGE = "-o -p --now", "--staged --base --base-exact"
EVIDENCE, DECISION = f"--claude --code --usage {SETTINGS}", "--reason --claude -p --now"
FLAGS = {
    "": "-h --help --version",
    "check": f"""{CHANGE} --rev {EVIDENCE} --strict --format --report --fix --diff -k -q --quiet -v --verbose
    --collect-only""",
    "status": f"--rev {EVIDENCE} --sort --limit --format",
    "explain": f"--rev {EVIDENCE}",
    "history": f"--rev {SETTINGS} -v --verbose --format",
    "accept": f"--reason {CHANGE} {SETTINGS}",
    "restore": f"{CHANGE} --claude {SETTINGS}",
    "review": f"{EVIDENCE} -k --format",
    "verify": DECISION,
    "pin": DECISION,
    "unpin": DECISION,
    "snooze": f"--days {DECISION}",
    "archive": f"--below -y --yes --reason {EVIDENCE}",
    "usage import": "--dry-run --store --claude --code -p --now",
    "hook": "",
    "init": "--unattended --source --source-rev --agent-hook --no-agent-hook --shared --import-usage --no-import-usage",
    "demo": "",
}
FORMATS = {
    "text": "stale",
    "json": '"findings"',
    "github": "::warning ",
    "markdown": "stale",
    "sarif": '"2.1.0"',
    "junit": "<testcase",
    "html": "<html",
}
FINDING_KEYS = "rule level path line message existing data"
MEMORY_KEYS = """path type created modified verified last_used expires salience half_life_days recall_count
unique_queries recall_days diversity spacing negative_count suggest"""
LOSS_KEYS = "previous current drop_percent commit lost"
A = f"{STORE}/a.md"


def assert_has(found, names):
    assert set(names.split()) <= set(found)


@pytest.mark.parametrize("command", FLAGS)
def test_flags(command, tmp_path):
    outcome = memlint(*command.split(), "--help", cwd=tmp_path)
    assert outcome.code == 0
    assert_has(re.findall(r"[\w-]+", outcome.out), FLAGS[command])


def test_exit_codes(repo):
    repo.commit({"README.md": "Hello.\n"})
    assert (repo.check("stale").code, repo.check("stale", "--staged").code) == (5, 0)
    repo.commit({A: note()}, days_ago=200)
    assert repo.check("stale").code == 0
    assert repo.check("stale", "--strict").code == repo.check("stale", "-o", "stale.level=error").code == 1
    assert repo.check("stale", "--no-such-flag").code == repo.check("stale", "--base", "absent").code == 2
    repo.write({"memlint.toml": "no_such_key = 1\n"})
    assert repo.check("stale").code == 2


def test_check_is_the_default_command_and_names_each_check(repo):
    repo.commit({A: note()})
    assert f"{A}::stale" in repo.run("-k", "stale", "--collect-only").out.split()


def test_the_orders_of_status(repo):
    repo.commit(notes(2))
    for order in ("salience", "age", "recalls", "last-used", "path"):
        assert list(repo.status("--sort", order, "--limit", "1")) == [f"{STORE}/note-000.md"]


@pytest.mark.parametrize("name", FORMATS)
def test_formats(repo, name):
    repo.commit({A: note()}, days_ago=200)
    outcome = repo.run("check", "-k", "stale", "--format", name, "--report", f"{name}:report")
    assert outcome.code == 0 and FORMATS[name] in outcome.out and FORMATS[name] in repo.read("report")


class TestJson:
    @pytest.fixture
    def printed(self, repo):
        repo.commit(notes(10), days_ago=200)
        repo.commit(gone(notes(8)))

        def run(command, *flags, code=0):
            outcome = repo.run(command, "--format", "json", *flags)
            assert (outcome.code, outcome.json["schema"], outcome.json["now"]) == (code, 1, "2026-06-01T12:00:00Z")
            return outcome.json

        return run

    def test_check(self, printed):
        check = printed("check", "-k", "wipe or low-salience", code=1)
        assert (check["base"], check["scope"], check["crashed"], check["notices"]) == (None, "all", [], [])
        assert {"path": STORE, "layout": "claude", "count": 2}.items() <= check["stores"][0].items()
        assert_has(check["findings"][0], FINDING_KEYS)
        assert_has(check["skipped"][0], "rule reason")
        assert_has(check["summary"], "passed errors warnings notes existing skipped")

    def test_status(self, printed):
        status = printed("status")
        assert_has(status, "covered_days notices stale_count")
        assert_has(status["stores"][0], "path layout count alarm")
        assert_has(status["stores"][0]["last_sample"], "commit time count")
        assert_has(status["memories"][0], MEMORY_KEYS)

    def test_review(self, printed):
        first = printed("review", "-k", "stale")["queue"][0]
        assert_has(first, MEMORY_KEYS)
        assert_has(first["findings"][0], FINDING_KEYS)

    def test_history(self, printed):
        history = printed("history")
        assert_has(history["stores"][0], "path layout count")
        assert_has(history["stores"][0]["samples"][0], "commit time count change")
        assert_has(history["losses"][0], f"{LOSS_KEYS} rule level path time")
        assert (history["losses"][0]["outcome"], history["losses"][0]["recovered"]) == ("open", False)
