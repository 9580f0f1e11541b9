"""An old memory is only a note where git vouches for it."""

import json

import pytest

from support import STORE, prose

MEMORY = f"{STORE}/overview.md"
SCRIPTS = {"build": "tsc", "lint": "eslint .", "check": "vitest"}
CODE = {f"src/part{n}.py": f"def load_part_{n}():\n    pass\n{prose(n)}" for n in range(12)}
CODE["package.json"] = json.dumps({"scripts": SCRIPTS, "dependencies": {"left-pad": "1.3.0"}})
PATHS = "Work starts in `src/part0.py`, goes through `src/part1.py` and ends in `src/part2.py`.\n"
SYMBOLS = "Call `load_part_0()`, then `load_part_1()`, then `load_part_2()`.\n"
COMMANDS = "# Commands\n\n```bash\nnpm run build\nnpm run lint\nnpm run check\n```\n"
GROWTH = {f"src/new{n}.py": prose(f"new{n}") for n in range(8)}
FEWER_SCRIPTS = {"package.json": json.dumps({"scripts": {"check": "vitest"}})}


@pytest.mark.parametrize(
    ("text", "change", "level"),
    [
        (PATHS, {"src/new.py": prose("new")}, "note"),
        (SYMBOLS, {"src/new.py": prose("new")}, "note"),
        (COMMANDS, GROWTH, "note"),
        (PATHS, GROWTH, "warning"),
        (PATHS + COMMANDS, FEWER_SCRIPTS, "warning"),
        (PATHS + "Mail is in `src/part3.py`.\n", {"src/part3.py": None}, "warning"),
        (PATHS + "Call `load_part_3()`.\n", {"src/part3.py": prose(3)}, "warning"),
        (PATHS + "We use left-pad 1.3.0.\n", {"package.json": '{"dependencies": {"left-pad": "2.0.0"}}'}, "warning"),
        (PATHS, {f"src/part{n}.py": prose(f"other{n}", 60) for n in range(2)}, "warning"),
        ("Work starts in `src/part0.py`, and ends in `src/part1.py`.\n", {}, "warning"),
        ("Work is in `lib/a.py`, `lib/b.py` and `lib/c.py`.\n", {}, "warning"),
        (f"---\nstale_after_days: 30\n---\n{PATHS}", {}, "warning"),
    ],
)
def test_git_vouches_only_for_a_memory_whose_claims_hold(repo, text, change, level):
    repo.commit({**CODE, MEMORY: text}, days_ago=200)
    repo.commit(change | {"notes.txt": "Later.\n"}, days_ago=5)
    assert repo.check("stale").levels == [level]


def test_the_work_in_hand_goes_stale_whatever_it_names(repo):
    bank = {"memory-bank/activeContext.md": PATHS, "memory-bank/techContext.md": PATHS}
    repo.commit(CODE | bank, days_ago=200)
    assert repo.check("stale").verdicts == [("stale", "warning"), ("stale", "note")]


def test_a_change_to_the_code_does_not_make_it_new(repo):
    repo.commit({**CODE, MEMORY: PATHS}, days_ago=200)
    repo.stage(GROWTH)
    staged = repo.check("stale", "--staged").findings
    repo.commit()
    assert [f for f in (*staged, *repo.check("stale", "--base", "HEAD~1").findings) if not f["existing"]] == []
    assert repo.check("stale").levels == ["warning"]


@pytest.mark.parametrize(("name", "level"), [("loading", "note"), ("loading-plan", "warning")])
def test_a_memory_on_one_topic_holds_while_the_project_grows(repo, name, level):
    repo.commit({**CODE, f"{STORE}/{name}.md": PATHS}, days_ago=200)
    repo.commit(GROWTH, days_ago=5)
    assert repo.check("stale").levels == [level]
