import json

import pytest

from support import STORE

NOTE = f"{STORE}/limits.md"


def after_a_change(repo, text, path, before, after):
    repo.commit({NOTE: f"{text}\n", path: before, "a.py": "a\n"}, days_ago=9)
    repo.commit({path: after})
    return [(finding["level"], finding["data"]["now"]) for finding in repo.check("changed-value").findings]


@pytest.mark.parametrize(
    "line",
    ["`MAX_ROWS = 40_000`", "`MAX_ROWS` (40,000) caps it.", "| `MAX_ROWS` | 40000 |", "上限は MAX_ROWS=40000 です"],
)
def test_a_constant_that_changed_gives_its_present_value(repo, line):
    assert after_a_change(repo, line, "app.py", "MAX_ROWS = 40000\n", "MAX_ROWS = 60000\n") == [("warning", "60000")]


@pytest.mark.parametrize(
    ("text", "after"),
    [
        ("`MAX_ROWS = 40_000`", "MAX_ROWS: int = 40000\n"),
        ("`MAX_ROWS = 40_000`", 'MAX_ROWS = int(getenv("ROWS", 40000))\n'),
        ("`MAX_ROWS = 40_000`\n\nLater raised to 60000.", "MAX_ROWS = 60000\n"),
        ("Try `MAX_ROWS = 5` when debugging.", "MAX_ROWS = 60000\n"),
    ],
)
def test_a_value_that_holds_or_is_not_the_codes_is_left_alone(repo, text, after):
    assert after_a_change(repo, text, "app.py", "MAX_ROWS = 40000\n", after) == []


@pytest.mark.parametrize("tree", [[], ["--rev", "HEAD"]])
def test_each_copy_of_a_file_gives_a_value_in_any_tree(repo, tree):
    repo.commit({NOTE: "`MAX_ROWS = 40`\n", "app.py": "MAX_ROWS = 40\n"}, days_ago=9)
    repo.commit({"app.py": "MAX_ROWS = 60\n", "copy.py": "MAX_ROWS = 60\n", "copy.rb": "MAX_ROWS = 60\n"})
    assert [finding["data"]["now"] for finding in repo.check("changed-value", *tree).findings] == ["60"]


def test_a_key_in_settings_is_a_value_and_a_comment_is_not(repo):
    found = after_a_change(repo, "`retries: 3`", "app.yml", "retries: 3\n", "# retries: 3\nretries: 5\n")
    assert found == [("warning", "5")]


def project(python, ruff):
    return f'[project]\nrequires-python = "{python}"\ndependencies = ["ruff{ruff}"]\n'


@pytest.mark.parametrize(
    ("line", "python", "ruff", "expected"),
    [
        ("Ruff 0.4", ">=3.9", "==0.9.1", [("warning", "0.9.1")]),
        ("- **Ruff**: v0.4.2", ">=3.9", "==0.4.7", [("note", "0.4.7")]),
        ("Ruff 0.4", ">=3.9", "==0.4.7", []),
        ("```\nruff==0.4.2\n```", ">=3.9", "==0.9.1", [("note", "0.9.1")]),
        ("In Ruff 0.4+, rules have names.", ">=3.9", "==0.9.1", [("note", "0.9.1")]),
        ("Ruff 0.4 → 0.9", ">=3.9", "==0.9.1", []),
        ("Python 3.9+", ">=3.9", "==0.9.1", []),
        ("Python 3.12", ">=3.10", "==0.9.1", []),
        ("Python 3.9+", ">=3.11", "==0.9.1", [("warning", "3.11")]),
    ],
)
def test_a_version_is_set_against_the_manifest(repo, line, python, ruff, expected):
    assert after_a_change(repo, line, "pyproject.toml", project(">=3.9", "==0.4.2"), project(python, ruff)) == expected


def test_a_version_is_skipped_when_the_only_manifest_no_longer_parses(repo):
    assert after_a_change(repo, "Ruff 0.4", "pyproject.toml", project(">=3.9", "==0.4.2"), "[project\n") == []
    assert "pyproject.toml cannot be parsed" in repo.check("changed-value").skipped["changed-value"]


def test_a_minimum_agrees_with_a_pin_in_its_series(repo):
    repo.commit({".node-version": "22.13.0\n"}, days_ago=10)
    before, after = (f'{{"engines": {{"node": ">={version}"}}}}' for version in ("22.0.0", "20.19.0"))
    assert after_a_change(repo, "Node.js >= 22.0.0", "package.json", before, after) == []


@pytest.mark.parametrize(("now", "level"), [("2.8.0", "note"), ("3.0.0", "warning"), ("2.0.0", "warning")])
def test_a_version_within_the_lines_own_range_is_a_note(repo, now, level):
    before, after = (f'{{"dependencies": {{"pino": "{version}"}}}}' for version in ("2.1.0", now))
    assert after_a_change(repo, "- **pino** (^2.1.0): logs", "package.json", before, after) == [(level, now)]
    assert repo.check("changed-value").findings[0]["message"].startswith(f"pino (^2.1.0) is now {now}")


@pytest.mark.parametrize(("start", "level"), [(0, "note"), (3, "warning")])
def test_a_counter_at_zero_in_a_code_block_shows_a_files_shape(repo, start, level):
    before, after = (f'{{\n  "runsToday": {count}\n}}\n' for count in (start, 7))
    assert after_a_change(repo, f"```json\n{before}```", "state.json", before, after) == [(level, "7")]
    assert repo.check("changed-value").findings[0]["message"].startswith(f'"runsToday": {start} is now 7')


@pytest.mark.parametrize(
    ("line", "level"),
    [
        ("For pino 2.1.0, use the old flag.", "note"),
        ("Pin it (e.g., pino 2.1.0).", "note"),
        ("The **pino 2.1.0 migration** is blocked.", "note"),
        ("We hope to upgrade to pino 2.1.0.", "note"),
        ("We log with pino 2.1.0.", "warning"),
    ],
)
def test_a_version_may_be_one_case_of_a_rule_or_a_goal(repo, line, level):
    before, after = (json.dumps({"dependencies": {"pino": version}}) for version in ("2.1.0", "3.0.0"))
    assert after_a_change(repo, line, "package.json", before, after) == [(level, "3.0.0")]


@pytest.mark.parametrize(("now", "level"), [("4.2.1", "note"), ("5.0.0", "warning")])
def test_a_point_nought_names_the_major_version(repo, now, level):
    before, after = (json.dumps({"dependencies": {"pino": version}}) for version in ("4.0.0", now))
    assert after_a_change(repo, "We log with pino 4.0.", "package.json", before, after) == [(level, now)]


@pytest.mark.parametrize(("others", "level"), [("{ cause: 'strike' },\n", "note"), ("", "warning")])
def test_a_key_that_had_several_values_is_a_note(repo, others, level):
    before, after = f"{{ cause: 'roadworks' }},\n{others}", "{ cause: 'unknown' },\n"
    assert after_a_change(repo, "Tag it `cause: 'roadworks'`.", "causes.ts", before, after) == [(level, "unknown")]


@pytest.mark.parametrize(("line", "is_skipped"), [("- React 17.0", True), ("- Flask 2.0\n- Chapter 3.1", False)])
def test_a_manifest_that_stops_parsing_is_named_beside_one_that_parses(repo, line, is_skipped):
    package = '{"dependencies": {"react": "17.0.1"}}'
    repo.commit({NOTE: f"{line}\n", "package.json": package, "requirements.txt": "flask==2.0.1\n"}, days_ago=9)
    repo.commit({"package.json": package.replace('17.0.1"', '18.0.1",')})
    assert (
        "package.json cannot be parsed" in repo.check("changed-value").skipped.get("changed-value", "")
    ) is is_skipped
