import pytest

from support import STORE, notes, prose

MEMORY = f"{STORE}/layout.md"
CODE = {"src/main.py": prose("main"), "src/jobs/mailer.py": prose("mail"), "tests/Shop.Api.Tests/Cart.cs": prose("c")}


def findings(repo, text):
    repo.commit({**CODE, ".gitignore": "src/local.py\nbuilt/\n", MEMORY: f"{text}\n"}, days_ago=20)
    return repo.check("unknown-path").findings


@pytest.mark.parametrize(
    ("cited", "twin"),
    [
        ("tests/Shop.API.Tests", "tests/Shop.Api.Tests/"),
        ("src/mailer.py", "src/jobs/mailer.py"),
        ("src/jobs/mailers.py", "src/jobs/mailer.py"),
    ],
)
def test_a_slip_is_a_warning_that_gives_the_twin(repo, cited, twin):
    (finding,) = findings(repo, f"It is all in `{cited}`.")
    assert (finding["level"], finding["data"]["now"], finding["data"]["commit"]) == ("warning", twin, None)


def test_a_path_that_the_reader_is_told_to_use_is_a_warning(repo):
    assert findings(repo, "Always call `src/user_cache.py`.")[0]["level"] == "warning"


@pytest.mark.parametrize("memory", [".codex/memories/MEMORY.md", ".hermes/memories/MEMORY.md"])
def test_in_a_store_that_serves_every_project_it_is_a_note_all_the_same(repo, memory):
    repo.commit({**CODE, memory: "Always call `src/user_cache.py`.\n"})
    assert repo.check("unknown-path").verdicts == [("unknown-path", "note")]


def test_any_other_is_a_note_unless_the_change_adds_it(repo):
    assert findings(repo, "Users live in `src/user_cache.py`.")[0]["level"] == "note"
    repo.stage({MEMORY: repo.read(MEMORY) + "\nCarts live in `src/cart_cache.py`.\n"})
    assert [(f["line"], f["level"]) for f in repo.check("unknown-path", "--staged").findings] == [(3, "warning")]


@pytest.mark.parametrize(
    "cited",
    [
        "src/local.py",
        "src/built/app.js",
        "src/foo.py",
        "src/myUtil.py",
        "src/test_specific.py",
        "src/<name>.py",
        "lib/cache.py",
        "src/jobs.Mailer",
        "src/tests",
    ],
)
def test_ignored_files_placeholders_and_imports_are_silent(repo, cited):
    assert findings(repo, f"Always use `{cited}`.") == []


@pytest.mark.parametrize("others", [0, 120], ids=["small", "large"])
def test_a_change_that_adds_the_file_under_another_name_is_told(repo, others):
    repo.commit(notes(others), days_ago=30)
    findings(repo, "Users live in `src/user_cache.py`.")
    repo.stage({"src/user_caches.py": prose("cache")})
    assert repo.check("unknown-path", "--staged").levels == ["warning"]


def test_a_shallow_clone_cannot_know_that_it_was_never_there(repo, tmp_path):
    findings(repo, "Always call `src/user_cache.py`.")
    repo.commit()
    assert "shallow" in repo.clone(tmp_path / "shallow", "--depth", "1").check("unknown-path").skipped["unknown-path"]


def test_a_slip_for_a_file_that_has_since_gone_is_a_warning(repo):
    findings(repo, "It is all in `src/jobs/mail/mailer.py`.")
    repo.commit({"src/jobs/mailer.py": None, "src/jobs/sweep.py": prose("sweep")})
    assert repo.check("unknown-path").levels == ["warning"]


def test_a_path_of_another_project_is_a_note(repo):
    assert findings(repo, "See the theme's `src/user_cache.py`.")[0]["level"] == "note"


def test_the_name_above_an_example_is_a_note(repo):
    assert findings(repo, "```\n// src/jobs/mailers.py\n```")[0]["level"] == "note"


def test_a_memory_of_all_projects_may_mean_another(repo):
    repo.commit({**CODE, ".hermes/memories/MEMORY.md": "Always call `src/user_cache.py`.\n"})
    assert repo.check("unknown-path").levels == ["note"]


def test_typescript_imports_a_file_by_its_compiled_name(repo):
    repo.commit({"src/schemas.ts": prose("schemas")}, days_ago=30)
    assert findings(repo, "Always import from `src/schemas.js`.") == []


@pytest.mark.parametrize(("above", "level"), [("It is `desktop/src/sync.py`.", "note"), ("It is slow.", "warning")])
def test_a_path_that_the_memory_also_gives_under_another_project_is_a_note(repo, above, level):
    assert [f["level"] for f in findings(repo, f"- {above}\n- Run `src/sync.py` first.")] == [level]
