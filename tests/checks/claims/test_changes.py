"""The change that makes a memory false is told so, although it touches no memory."""

import pytest

from support import STORE, notes, prose

DRIFT = "dead-path or dead-symbol"
AUTH, SORTING, HANDLERS = (f"{STORE}/{name}.md" for name in ("auth", "sorting", "handlers"))
UTIL = "def quick_sort(items):\n    return sorted(items)\n"


@pytest.fixture(params=[0, 120], ids=["small", "large"])
def project(repo, request):
    """In a large one, a staged check works from the diff alone."""
    code = {"src/auth.js": prose("auth"), "src/util.py": UTIL, "src/routes/home.js": prose("home")}
    memories = {
        AUTH: "# Auth\n\nTokens are checked in `src/auth.js`.\n",
        SORTING: "Sort with `quick_sort()`.\n",
        HANDLERS: "Handlers go in `src/routes/`.\n",
    }
    repo.commit({**code, **memories, **notes(request.param)}, days_ago=20)
    return repo


def test_a_pull_request_that_renames_code_gets_a_finding_on_the_memory_s_line(project):
    project.git("switch", "-qc", "feature")
    project.move("src/auth.js", "src/auth.ts")
    project.commit({"src/util.py": UTIL.replace("quick", "fast")})
    found = project.check(DRIFT, "--base", "main").findings
    assert [(f["path"], f["line"], f["data"]["renamed_to"]) for f in found] == [
        (AUTH, 3, "src/auth.ts"),
        (SORTING, 1, "fast_sort"),
    ]


def test_older_drift_is_existing_even_when_its_line_is_reworded(project):
    base = project.commit({"src/auth.js": None, "src/util.py": "\n"}, days_ago=10)
    project.commit({AUTH: "# Auth\n\nLook in `src/auth.js`.\n", SORTING: "Always use `quick_sort()`.\n"})
    outcome = project.check(DRIFT, "--base", base, "--strict")
    assert (outcome.code, outcome.findings, outcome.json["summary"]["existing"]) == (0, [], 2)


@pytest.mark.parametrize(
    ("change", "memory"),
    [({"src/auth.js": None}, AUTH), ({"src/util.py": "\n"}, SORTING), ({"src/routes/home.js": None}, HANDLERS)],
)
def test_a_staged_removal_is_caught_before_the_commit(project, change, memory):
    project.stage(change)
    (finding,) = project.check(DRIFT, "--staged").findings
    assert (finding["path"], finding["level"], finding["data"]["commit"]) == (memory, "warning", None)


def test_a_staged_move_of_a_symbol_is_no_finding(project):
    project.stage({"src/util.py": "\n", "src/sorting.py": UTIL})
    assert project.check(DRIFT, "--staged").findings == []


def test_a_staged_rename_can_be_fixed(project):
    project.git("mv", "src/auth.js", "src/auth.ts")
    project.run("check", "--staged", "--fix")
    assert "`src/auth.ts`" in project.read(AUTH)


def test_a_rename_that_is_not_even_staged_is_followed(project):
    project.write({"src/auth.js": None, "src/auth.ts": prose("auth")})
    assert project.check(DRIFT).findings[0]["data"] == {
        "cited": "src/auth.js",
        "commit": None,
        "renamed_to": "src/auth.ts",
        "now": "src/auth.ts",
        "successors": ["src/auth.ts"],
    }


def test_a_past_commit_is_judged_by_its_own_code(project):
    before = project.git("rev-parse", "HEAD")
    project.commit({"src/auth.js": None, "src/util.py": None})
    assert project.check(DRIFT, "--rev", before).findings == []
    assert project.check(DRIFT, "--rev", "HEAD").paths == [AUTH, SORTING]


def test_more_memories_start_no_more_git_processes(repo, tmp_path, monkeypatch):
    def processes(count):
        code = {f"src/job_{n}.py": f"def run_job_{n}():\n    return {n}\n" for n in range(count)}
        citing = {f"{STORE}/job-{n}.md": f"Call `run_job_{n}()` in `src/job_{n}.py`.\n" for n in range(count)}
        repo.commit({**code, **citing, "setup.py": "\n"})
        base = repo.commit(dict.fromkeys(list(code)[::2]))
        repo.commit(dict.fromkeys(list(code)[1::2]))
        trace = tmp_path / f"trace-{count}"
        with monkeypatch.context() as patch:
            patch.setenv("GIT_TRACE", str(trace))
            assert len(repo.check(DRIFT, "--base", base).findings) == count
        return trace.read_text().count("built-in: git")

    assert processes(4) == processes(40)
