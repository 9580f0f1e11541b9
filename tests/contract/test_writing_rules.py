"""The public names, and the arguments of `rule`, `Finding` and `Fix`."""

import re

import pytest

import memlint
from memlint import Finding, Fix, Rule, Skip, rule
from support import PROJECT, STORE

NAMES = """Age DeadCitation Expiry Fact Finding Fix HeaderFault Link LogFile Loss Losses Memory Recall Report Rule
Salience Skip Standing Store Tree UsageEvent UsageLog UsageReader hookimpl rule"""
A = f"{STORE}/a.md"


@pytest.fixture(autouse=True)
def memory_file(repo):
    repo.commit({A: "one two one\nthree\n"})


def finds(finding, name="mine", **arguments):
    @rule(name, **arguments)
    def always(memory):
        yield finding

    return always


def test_the_released_names_are_there():
    assert set(NAMES.split()) <= set(memlint.__all__)
    assert all(getattr(memlint, name) for name in memlint.__all__)


def test_every_public_name_is_documented():
    pages = [PROJECT / "docs/writing-a-rule.md", PROJECT / "docs/api.md"]
    words = {word for page in pages if page.exists() for word in re.findall(r"\w+", page.read_text("utf-8"))}
    assert set(memlint.__all__) <= words


def test_a_plugin_may_be_a_file(repo):
    source = "from memlint import Finding, rule\n\n@rule('mine')\ndef mine(store):\n    yield Finding('found')\n"
    repo.write({"house.py": source})
    assert repo.check("mine", "-p", "house.py").paths == [STORE]


def test_a_rule_has_a_name_a_level_options_and_a_docstring(repo, plugin):
    @rule(name="mine", level="error", loss=False)
    def mine(memory, *, most: int = 3):
        """What is wrong."""
        yield Finding(message=f"over {most}")

    flags = plugin(mine, finds(Finding("found"), "plain"))
    assert isinstance(mine, Rule)
    assert repo.check("mine or plain", *flags).verdicts == [("mine", "error"), ("plain", "warning")]
    assert repo.check("mine", *flags).findings[0]["message"] == "over 3"
    assert repo.check("mine", *flags, "-o", "mine.most=5").findings[0]["message"] == "over 5"
    assert "What is wrong." in repo.run("explain", "mine", *flags).out


def test_a_loss_rule_comes_first_and_cannot_be_silenced(repo, plugin):
    flags = plugin(finds(Finding("found"), "first", level="error"), finds(Finding("lost"), "mine", loss=True))
    assert repo.check("first or mine", *flags).verdicts == [("mine", "warning"), ("first", "error")]
    repo.commit({A: "<!-- memlint: ignore-file first, mine -->\nText.\n"})
    assert repo.check("first or mine", *flags).verdicts == [("mine", "warning")]


def test_a_loss_rule_also_runs_under_the_bases_config(repo, plugin):
    @rule("mine", loss=True)
    def mine(store):
        yield Finding("lost", existing=False)

    repo.stage({"memlint.toml": '[rules.mine]\nlevel = "off"\n'})
    assert repo.check("mine", "--staged", *plugin(mine)).verdicts == [("mine", "warning")]


def test_a_skip_passes_and_a_crash_is_exit_3(repo, plugin):
    @rule("unsure")
    def unsure(memory):
        raise Skip("no evidence")

    @rule("broken")
    def broken(memory):
        raise RuntimeError

    flags = plugin(unsure, broken, finds(Finding("found"), level="error"))
    skipped, crashed = repo.check("unsure", *flags), repo.check("broken or mine", *flags)
    assert (skipped.code, skipped.skipped) == (0, {"unsure": "no evidence"})
    assert (crashed.code, crashed.verdicts) == (3, [("mine", "error")])
    assert [(crash["rule"], crash["path"]) for crash in crashed.json["crashed"]] == [("broken", A)]


def test_a_finding_has_a_place_a_remedy_and_data(repo, plugin, token):
    finding = Finding(f"found {token}", path="other.md", line=2, remedy="edit PATH", data={"n": [1], "text": token})
    outcome = repo.check("mine", *plugin(finds(finding)))
    (found,) = outcome.findings
    assert (found["path"], found["line"], found["data"]["n"]) == ("other.md", 2, [1])
    assert "found" in found["message"] and "edit other.md" in found["message"]
    assert token not in outcome.out


@pytest.mark.parametrize(
    ("arguments", "level"), [({}, "error"), ({"minor": True}, "warning"), ({"at_most": "note"}, "note")]
)
def test_a_finding_may_lower_its_level(repo, plugin, arguments, level):
    assert repo.check("mine", *plugin(finds(Finding("found", **arguments), level="error"))).levels == [level]


@pytest.mark.parametrize(
    ("arguments", "is_existing"),
    [
        ({"line": 1}, False),
        ({"line": 2}, True),
        ({"line": 1, "key": "same"}, True),
        ({"line": 1, "existing": True}, True),
        ({"line": 2, "existing": False}, False),
    ],
)
def test_what_makes_a_finding_the_same_at_the_base(repo, plugin, arguments, is_existing):
    repo.stage({A: "changed\nthree\n"})
    outcome = repo.check("mine", "--staged", *plugin(finds(Finding("found", **arguments))))
    assert [finding["existing"] for finding in outcome.json["findings"]] == [is_existing]


@pytest.mark.parametrize(
    ("arguments", "fixed"),
    [
        ((1, "one", "1"), "1 two one\nthree\n"),
        ((1, "one", "1", 8), "one two 1\nthree\n"),
        ((2, "three", None), "one two one\n"),
    ],
)
def test_fix(repo, plugin, arguments, fixed):
    fix = Fix(*arguments)
    assert fix == Fix(**dict(zip(("line", "old", "new", "column"), arguments, strict=False)))
    assert (fix.line, fix.old, fix.new, fix.column) == (*arguments, None)[:4]

    @rule("mine")
    def mine(memory):
        if memory.text != fixed:
            yield Finding("found", line=fix.line, fix=fix)

    repo.run("check", "-k", "mine", "--fix", *plugin(mine))
    assert repo.read(A) == fixed
