"""Paths that are given as a glob, by a stem, or in the drawing of a tree."""

import pytest

from support import STORE, notes, prose

MEMORY = f"{STORE}/layout.md"
FILES = ["Events/Lottery/Draw.cs", "Events/Shop.cs", "jobs/daily/mail.py", "jobs/README", "ci/deploy-to-staging.yml"]
TREE = "```\nproject/\n├── Events/\n│   ├── Lottery/\n│   │   └── Draw.cs\n│   └── Shop.cs\n└── jobs/\n```"


def remember(repo, text, others=0):
    repo.commit({**{path: prose(path, lines=10) for path in FILES}, **notes(others)}, days_ago=30)
    repo.commit({MEMORY: f"{text}\n"}, days_ago=20)
    assert repo.check("dead-path").findings == []


@pytest.mark.parametrize(
    "text", [TREE, TREE.replace("project/", "/srv/project/"), "```\nEvents/\n  Lottery/\n  Shop.cs\n```"]
)
def test_a_drawn_folder_that_moved_deeper_is_one_finding(repo, text):
    remember(repo, text)
    repo.move("Events/Lottery", "Events/Main/Lottery")
    (finding,) = repo.check("dead-path").findings
    assert (finding["level"], finding["data"]["now"]) == ("warning", "Events/Main/Lottery/")
    repo.run("check", "--fix")
    assert repo.git("status", "--short") == ""


def test_a_drawn_file_that_was_renamed_in_place_is_fixed(repo):
    remember(repo, TREE)
    repo.move("Events/Shop.cs", "Events/Store.cs")
    repo.run("check", "--fix")
    assert repo.read(MEMORY) == TREE.replace("Shop", "Store") + "\n"


@pytest.mark.parametrize("others", [0, 120], ids=["small", "large"])
@pytest.mark.parametrize("glob", ["jobs/**/*.py", "jobs/*/{mail,post}.py"])
def test_a_glob_is_dead_once_its_last_match_goes(repo, glob, others):
    remember(repo, f"Jobs are `{glob}`.", others)
    repo.stage({"jobs/daily/mail.py": None, "jobs/daily/other.rb": "\n"})
    (finding,) = repo.check("dead-path", "--staged").findings
    assert (finding["level"], finding["data"]["cited"]) == ("warning", glob)


def test_a_glob_that_still_matches_is_silent(repo):
    remember(repo, "Events are `Events/**/*.cs`.")
    repo.commit({"Events/Shop.cs": None})
    assert repo.check("dead-path").findings == []


def test_a_file_named_by_its_stem(repo):
    remember(repo, "Releases go through deploy-to-staging.")
    repo.move("ci/deploy-to-staging.yml", "ci/deploy-to-staging.yaml", days_ago=5)
    assert repo.check("dead-path").findings == []
    repo.commit({"ci/deploy-to-staging.yaml": None})
    assert repo.check("dead-path").levels == ["warning"]


def test_an_untracked_path_dies_with_its_folder(repo):
    remember(repo, "Output lands in `jobs/daily/out`.")
    repo.move("jobs/daily", "jobs/nightly")
    assert repo.check("dead-path").findings[0]["data"]["successors"] == ["jobs/nightly/out"]


@pytest.mark.parametrize(("top", "levels"), [("/workspace/api/", []), ("/workspace/", ["warning"])])
def test_a_drawing_may_start_from_an_absolute_path(repo, top, levels):
    remember(repo, f"```\n{top}\n└── Events/Shop.cs\n```")
    repo.move("Events/Shop.cs", "api/Events/Shop.cs")
    assert repo.check("dead-path").levels == levels
