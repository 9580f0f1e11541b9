import json
import re
from xml.etree import ElementTree

import pyromark
import pytest

from support import STORE, gone, note, notes

A = f"{STORE}/a.md"
FORMATS = ["text", "json", "github", "markdown", "sarif", "junit", "html"]
NASTY = "<script>x\n::error::%0A##[warning]\x1b[31m|[a](b),@me"


@pytest.fixture
def troubled(repo):
    repo.commit(notes(10) | {A: note(expires="2026-01-01")}, days_ago=5)
    repo.commit(gone(notes(8)))
    return repo


@pytest.mark.parametrize("name", FORMATS)
def test_a_name_or_a_line_stays_text_in_every_format(repo, name):
    line = "[link](gone.md) " + NASTY.replace("\n", " ")
    repo.commit(
        {f"{STORE}/{NASTY}.md": line, "::stop-commands::x/MEMORY.md": "- [a](a.md)\n", "::stop-commands::x/a.md": line}
    )
    outcome = repo.run("check", "--format", name, "--strict", "-v")
    assert outcome.code == 1
    assert "\x1b" not in outcome.out
    if name in ("text", "github"):
        commands = [line for line in outcome.out.splitlines() if line.lstrip().startswith("::") or "##[" in line]
        assert len(commands) == (2 if name == "github" else 0)
        assert all(
            re.fullmatch(r"::error file=[^:,]+,line=1(,col=\d+)?,title=[\w -]+::.+", command) for command in commands
        )
    elif name == "markdown":
        assert not re.search("<script|<a ", pyromark.html(outcome.out, options=pyromark.Options.ENABLE_TABLES))
    elif name == "junit":
        assert len(ElementTree.fromstring(outcome.out).findall(".//failure")) == 2
    elif name == "html":
        assert "<script>x" not in outcome.out
    else:
        assert json.loads(outcome.out)


def test_several_reports_come_from_one_run(troubled):
    reports = [word for name in FORMATS for word in ("--report", f"{name}:out/{name}")]
    assert troubled.run("check", *reports).code == 1
    assert all("wipe" in troubled.read(f"out/{name}") for name in FORMATS)


def test_text_puts_loss_first_and_lists_ten_to_a_rule(repo):
    repo.commit(notes(40), days_ago=200)
    repo.commit(gone(notes(25)))
    text = repo.run("check").out
    assert text.index(": wipe: ") < text.index(": stale: ")
    assert (text.count(": stale: "), "and 5 more" in text) == (10, True)
    assert repo.run("check", "-v").out.count(": stale: ") == 15
    assert "short summary" not in repo.run("check", "-q").out


def test_colour_is_only_for_those_who_want_it(troubled, monkeypatch):
    assert "\x1b" not in troubled.run("check").out
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b[31m" in troubled.run("check").out
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in troubled.run("check").out + troubled.run("status").out


def test_annotations_point_at_the_line_with_loss_first(troubled):
    first, second = troubled.run("check", "--format", "github").out.splitlines()[:2]
    assert first.startswith(f"::error file={STORE},title=memlint wipe::fell from 11 memories to 3 (72.7%25 lost)")
    assert second.startswith(f"::warning file={A},line=2,title=memlint expired::")


def test_a_summary_shows_five_of_the_existing_findings(repo):
    repo.commit(notes(9), days_ago=200)
    repo.commit()
    summary = repo.run("check", "--base", "HEAD^", "--format", "markdown").out
    assert (summary.count("| stale |"), "And 4 more" in summary) == (5, True)


def test_sarif_fingerprints_outlive_edits_nearby_and_the_passing_of_time(repo):
    def results(now):
        document = repo.run("check", "--format", "sarif", "--now", now).json
        assert document["version"] == "2.1.0"
        return document["runs"][0]["results"]

    repo.commit({A: "[a](gone.md)\n[b](gone.md)\n"}, days_ago=200)
    before = results("2026-06-01")
    repo.commit({A: "\n\n[a](gone.md)\n[b](gone.md)\n"})
    after = results("2026-09-01")
    assert [r["partialFingerprints"] for r in before] == [r["partialFingerprints"] for r in after]
    for key in ("memlint/v1", "primaryLocationLineHash"):
        assert len({r["partialFingerprints"][key] for r in after}) == 3
    assert after[0]["locations"][0]["physicalLocation"]["region"] == {"startLine": 3, "startColumn": 1, "endColumn": 13}


def test_junit_fails_just_what_the_run_fails(troubled):
    def failures(*flags):
        suite = ElementTree.fromstring(troubled.run("check", "--format", "junit", *flags).out)[0]
        assert int(suite.get("skipped")) > 0
        return [case.get("name") for case in suite if case.find("failure") is not None]

    assert failures() == ["wipe"]
    assert failures("--strict") == ["wipe", "expired"]
