"""Memories that live apart from their code, and code that git can show only in part."""

import re

import pytest

from support import STORE, Repo, indexed, memlint, prose

DRIFT = "dead-path or dead-symbol"
CLAIMS = "Tokens are checked in `src/auth.js`.\n\nSort with `quick_sort()`.\n"
UTIL = "def quick_sort(items):\n    return sorted(items)\n"
CODE = {"src/auth.js": prose("auth"), "src/util.py": UTIL}
BOTH = [("dead-path", "warning"), ("dead-symbol", "warning")]


def outdate(repo, memories=None):
    repo.commit({**CODE, **(memories or {})}, days_ago=30)
    repo.move("src/auth.js", "src/auth.ts", days_ago=10)
    repo.commit({"src/util.py": "\n"}, days_ago=10)


@pytest.fixture
def brain(tmp_path, home):
    """A repository that holds nothing but memories."""
    brain = Repo.create(tmp_path / "brain")
    brain.commit(
        {"README.md": "Notes.\n", ".claude/settings.json": "{}", f"{STORE}/first.md": prose("first")}, days_ago=40
    )
    return brain


def test_with_no_code_in_sight_the_rules_skip(brain):
    brain.commit({f"{STORE}/auth.md": CLAIMS})
    skipped = brain.check(DRIFT).skipped
    assert list(skipped) == ["dead-path", "dead-symbol"]
    assert "--code DIR" in skipped["dead-path"]


def test_outside_git_the_rules_skip_until_the_code_is_named(repo, tmp_path):
    outdate(repo)
    folder = Repo(tmp_path / "notes")
    folder.write({"auth.md": CLAIMS})
    assert "--code DIR" in folder.check(DRIFT, ".").skipped["dead-symbol"]
    assert folder.check(DRIFT, ".", "--code", repo.root).verdicts == BOTH


def test_memories_in_another_repository_are_set_against_the_code_by_date(repo, brain):
    outdate(repo)
    brain.commit({f"{STORE}/early.md": CLAIMS}, days_ago=20)
    brain.commit({f"{STORE}/late.md": f"{CLAIMS}\n{prose('late')}"}, days_ago=5)
    levels = {(f["path"], f["level"]) for f in brain.check(DRIFT, "--code", repo.root).findings}
    assert levels == {(f"{STORE}/early.md", "warning"), (f"{STORE}/late.md", "note")}


def test_a_change_to_memories_alone_does_not_make_their_drift_new(repo, brain):
    outdate(repo)
    brain.commit({f"{STORE}/auth.md": CLAIMS}, days_ago=20)
    brain.stage({f"{STORE}/auth.md": CLAIMS + prose("more")})
    outcome = brain.check(DRIFT, "--code", repo.root, "--staged")
    assert (outcome.findings, outcome.json["summary"]["existing"]) == ([], 2)


def test_claude_s_own_memory_is_checked_and_fixed_against_this_project(repo, home):
    outdate(repo)
    project = Repo(home / ".claude/projects" / re.sub(r"[^a-zA-Z0-9]", "-", str(repo.root)))
    project.write(indexed({"memory/auth.md": CLAIMS}, "memory"))
    assert repo.check(DRIFT, "--claude").verdicts == BOTH
    memlint("check", "--claude", "--fix", cwd=repo.root)
    assert "`src/auth.ts`" in project.read("memory/auth.md")


def test_ignored_memories_are_checked_against_the_repository_around_them(repo):
    outdate(repo, {".gitignore": ".claude/\n", f"{STORE}/auth.md": CLAIMS})
    assert repo.check(DRIFT, STORE).verdicts == BOTH


def test_a_shallow_clone_says_what_it_cannot_see(repo, tmp_path):
    outdate(repo, {f"{STORE}/auth.md": CLAIMS})
    outcome = repo.clone(tmp_path / "shallow", "--depth", "1").check(DRIFT)
    assert outcome.findings == []
    assert all("shallow" in outcome.skipped[rule] for rule in ("dead-path", "dead-symbol"))
    assert repo.clone(tmp_path / "deeper", "--depth", "3").check(DRIFT).verdicts == BOTH


def test_a_clone_without_old_contents_still_follows_exact_renames(repo, tmp_path):
    outdate(repo, {f"{STORE}/auth.md": CLAIMS})
    repo.git("config", "uploadpack.allowFilter", "true")
    outcome = repo.clone(tmp_path / "partial", "--filter=blob:none").check(DRIFT)
    assert [finding["data"]["renamed_to"] for finding in outcome.findings] == ["src/auth.ts"]
    assert "lacks old versions" in outcome.skipped["dead-symbol"]


def test_code_that_became_a_submodule_is_not_dead(repo):
    commit = repo.commit({**CODE, "main.py": "\n", f"{STORE}/auth.md": CLAIMS})
    repo.git("rm", "-rq", "src")
    (repo.root / "src").mkdir()
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{commit},src")
    repo.git("commit", "-qm", "Share the code")
    assert repo.check(DRIFT).findings == []
    assert "is in the submodule src" in repo.run("explain", f"{STORE}/auth.md").out


def test_a_symbol_may_live_on_in_a_submodule_elsewhere(repo):
    commit = repo.commit({**CODE, "main.py": "\n", f"{STORE}/auth.md": CLAIMS})
    repo.git("rm", "-rq", "src")
    repo.stage({".gitmodules": '[submodule "app"]\n\tpath = app\n'})
    (repo.root / "app").mkdir()
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{commit},app")
    repo.git("commit", "-qm", "Split the code off")
    assert repo.check("dead-symbol").levels == ["note"]


def test_a_source_file_too_large_to_read_makes_a_symbol_doubtful(repo):
    outdate(repo, {f"{STORE}/auth.md": CLAIMS, "src/tables.py": "x = 1\n" * 1_000_000})
    (finding,) = repo.check("dead-symbol").findings
    assert finding["level"] == "note"
    assert "src/tables.py, which cannot be read" in finding["message"]


def test_a_large_asset_casts_no_doubt(repo):
    outdate(repo, {f"{STORE}/auth.md": CLAIMS, "art/ship.glb": bytes(6_000_000)})
    assert repo.check(DRIFT).verdicts == BOTH


def test_a_binary_file_defines_nothing(repo):
    repo.commit({"main.py": "\n", "tool": b"\0\xff\n" + UTIL.encode(), f"{STORE}/auth.md": CLAIMS})
    repo.commit({"tool": None})
    assert repo.check("dead-symbol").findings == []


@pytest.mark.parametrize("piece", ["a", "a.", "a/", "`", "`a", "[", "[a](", "(a)/", "a.b()", "~~", " ", "é.", "a: "])
def test_long_runs_of_one_piece_do_not_hide_a_citation(repo, piece):
    run = piece * (19_000 // len(piece))
    outdate(repo, {f"{STORE}/auth.md": CLAIMS + f"\n{run}\n" * 10})
    assert repo.check(DRIFT).verdicts == BOTH
