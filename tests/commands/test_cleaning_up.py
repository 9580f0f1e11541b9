import re
import shlex

import pytest

from support import STORE, indexed, memlint, note, notes, prose

INDEX, AUTH = f"{STORE}/MEMORY.md", f"{STORE}/auth.md"
TOKEN = "ghp_" + "a1B2c3D4e5F6" * 3
KEY = "-----BEGIN RSA PRIVATE KEY-----\n" + "QUJDREVGR0hJSktMTU5PUFFSU1RVVldY\n" * 2 + "-----END RSA PRIVATE KEY-----\n"


def mend(repo, *args):
    """Applies the likely fixes, and makes sure that one run was enough."""
    outcome = repo.run("check", "--fix", "--unsafe-fixes", *args)
    assert repo.run("check", "--diff", "--unsafe-fixes", *args).out == ""
    return outcome


@pytest.fixture
def moved_folder(repo):
    code = {f"src/old/part_{n}.py": prose(n) for n in range(40)}
    repo.commit(code | {f"{STORE}/n{n}.md": f"{prose(n)}\nSee `src/old/part_{n}.py`.\n" for n in range(40)}, days_ago=9)
    repo.git("mv", "src/old", "src/new")
    return repo.commit(message="Move the parts")


def test_one_commit_that_breaks_forty_memories_is_one_entry(repo, moved_folder):
    findings = repo.check("dead-path").findings
    assert [(f["cause"], f["fix"]) for f in findings] == [(f"commit {moved_folder[:7]}", "safe")] * 40
    assert findings[0]["text"] == "See `src/old/part_0.py`."
    assert findings[0]["message"].endswith(findings[0]["remedy"])
    for name in ("text", "markdown"):
        out = repo.run("check", "--format", name).out
        assert out.count("was renamed to") == 1
        assert f'and 39 more from commit {moved_folder[:7]} "Move the parts", in 39 files' in out
        assert "`memlint check --fix` mends 40" in out
    assert repo.run("check", "-v").out.count("was renamed to") == 40


def port(repo, line, new="scripts/test_merged.py"):
    repo.commit({"scripts/Test-Merged.ps1": prose("old"), AUTH: f"{prose('auth')}\n{line}\n"}, days_ago=200)
    repo.commit({"scripts/Test-Merged.ps1": None, new: prose("new")}, days_ago=9, message="Port it")


def test_a_file_added_beside_a_deleted_one_is_its_successor(repo):
    port(repo, "Merges are checked by `scripts/Test-Merged.ps1`.")
    [finding] = repo.check("dead-path").findings
    assert (finding["data"]["successors"], finding["data"]["subject"]) == (["scripts/test_merged.py"], "Port it")
    assert finding["fix"] == "unsafe"
    assert "likely successor: scripts/test_merged.py" in finding["message"]
    repo.run("check", "--fix")
    assert repo.git("status", "--short") == repo.run("check", "--diff").out == ""
    assert "+Merges are checked by `scripts/test_merged.py`." in repo.run("check", "--diff", "--unsafe-fixes").out
    mend(repo)
    assert repo.read(AUTH) == f"{prose('auth')}\nMerges are checked by `scripts/test_merged.py`.\n"


@pytest.mark.parametrize(
    "line",
    [
        "Run `pwsh scripts/Test-Merged.ps1 -Number 4` first.",
        "`scripts/Test-Merged.ps1` takes `-Number`.",
        "`scripts/Test-Merged.ps1` is the PowerShell wrapper.",
        "Both `scripts/Test-Merged.ps1` and `scripts/test_merged.py` check merges.",
    ],
)
def test_a_successor_is_not_put_into_a_line_that_it_would_make_false(repo, line):
    port(repo, line)
    [finding] = repo.check("dead-path").findings
    assert (finding["data"]["successors"], finding["fix"]) == (["scripts/test_merged.py"], None)


@pytest.mark.parametrize("new", ["scripts/test_merged.md", "scripts/test-merged.css", "scripts/other.py"])
def test_another_kind_of_file_is_no_successor(repo, new):
    port(repo, "Merges are checked by `scripts/Test-Merged.ps1`.", new)
    assert "successors" not in repo.check("dead-path").findings[0]["data"]


def test_a_link_to_a_deleted_memory_names_the_commit(repo):
    repo.commit({AUTH: f"{prose('auth')}\nSee [deploys](deploys.md).\n", f"{STORE}/deploys.md": note()}, days_ago=9)
    commit = repo.commit({f"{STORE}/deploys.md": None}, message="Tidy")
    [finding] = repo.check("broken-link").findings
    assert f"was deleted in {commit[:7]}" in finding["message"]
    assert (finding["data"]["commit"], finding["data"]["subject"], finding["fix"]) == (commit, "Tidy", None)


OLD_CODE = {
    "src/auth.py": "MAX_TRIES = 3\n\ndef checkToken(token):\n    return token\n",
    f"{STORE}/old.md": note("old"),
}
NEW_CODE = {"src/auth.py": "MAX_TRIES = 5\n\ndef check_token(token, now):\n    pass\n", f"{STORE}/old.md": None}
REPAIRS = {
    "value": ("Logins stop at `MAX_TRIES = 3`.\n", "Logins stop at `MAX_TRIES = 5`.\n"),
    "symbol": ("Call `checkToken()` first.\n", "Call `check_token()` first.\n"),
    "list entry": ("- [Old](old.md): the past\n- A fact\n", "- A fact\n"),
    "namesake": ("See [it](DeployNotes.md).\n", "See [it](deploy-notes.md).\n"),
    "token": (f"Use {TOKEN} to log in.\n", "Use [removed] to log in.\n"),
    "password": ("At postgres://app:Zk39dLq0Pw7x@db.shop.io/a\n", "At postgres://app:[removed]@db.shop.io/a\n"),
    "key": (f"{KEY}Keep this.\n", "[removed]\n" * 4 + "Keep this.\n"),
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("kind", REPAIRS)
def test_a_likely_fix_changes_only_its_own_bytes_and_leaves_the_age(repo, kind, line_end):
    before, after = (f"{prose('auth')}\n\n{text}".replace("\n", line_end) for text in REPAIRS[kind])
    repo.commit(OLD_CODE | {AUTH: before, f"{STORE}/deploy-notes.md": note("deploy")}, days_ago=200)
    repo.commit(NEW_CODE, days_ago=9)
    diff = repo.run("check", "--diff", "--unsafe-fixes").out
    assert "\n-" in diff.partition("@@")[2]
    assert not any(secret in diff for secret in (TOKEN, "Zk39dLq0Pw7x", "QUJDREVG"))
    mend(repo)
    assert repo.read(AUTH) == after
    assert AUTH in repo.check("stale").paths
    repo.commit()
    assert AUTH in repo.check("stale").paths


@pytest.mark.parametrize(
    "item",
    [
        "- [Old](old.md)\n  and a second line",
        "- [Old](old.md) and [Deploys](deploys.md)",
        "- Never deploy on Fridays, as [Old](old.md) says",
        "1. [Old](old.md)\n2. Deploy",
    ],
)
def test_a_list_item_that_says_more_is_not_dropped(repo, item):
    repo.commit({AUTH: f"{prose('auth')}\n{item}\n", f"{STORE}/deploys.md": note()})
    assert [finding["fix"] for finding in repo.check("broken-link").findings] == [None]


def test_no_entry_is_dropped_that_git_lacks_or_whose_target_has_only_just_gone(repo):
    repo.commit(indexed(notes(6)))
    repo.write({next(iter(notes(6))): None, INDEX: repo.read(INDEX) + "- [New](new.md) holds the only copy\n"})
    assert [finding["fix"] for finding in repo.check("broken-link").findings] == [None, None]


def test_every_orphan_is_indexed_in_one_run(repo):
    orphans = notes(15, prefix="lone") | {f"{STORE}/a (b).md": note("odd", name="A [b]", description=f"Has {TOKEN}")}
    repo.commit(indexed(notes(2)) | orphans)
    before = repo.read(INDEX)
    mend(repo, "-k", "orphan")
    assert repo.read(INDEX).startswith(f"{before}- [A b](a%20%28b%29.md) \u2014 Has redacted\n")
    assert repo.check("orphan or broken-link or duplicate").findings == []


def test_a_line_about_one_version_keeps_it(repo):
    lines = "It needs Python 3.10+.\n\nThat is valid since Python 3.10.\n"
    repo.commit({"pyproject.toml": '[project]\nrequires-python = ">=3.10"\n', AUTH: lines, "a.py": ""}, days_ago=20)
    repo.commit({"pyproject.toml": '[project]\nrequires-python = ">=3.14.2"\n'})
    mend(repo)
    assert repo.read(AUTH) == lines.replace("3.10+", "3.14+")


def test_a_commit_is_not_told_of_skips_that_it_cannot_change(repo):
    repo.commit(notes(3), days_ago=5)
    repo.stage({AUTH: f"Use {TOKEN}.\n"})
    assert "SKIPPED" not in repo.run("check", "--staged").out
    assert "SKIPPED low-salience" in repo.run("check", "--staged", "-v").out


def test_the_commands_in_skips_and_in_the_summary_work_when_pasted(repo, moved_folder, tmp_path):
    repo.commit({AUTH: "Tokens are checked in `src/token.py`.\n", "src/token.py": prose("token")})
    repo.git("mv", "src/token.py", "src/tokens.py")
    elsewhere = tmp_path / "elsewhere"
    elsewhere.mkdir()

    def suggested(holding, *flags):
        out = memlint("check", repo.root, *flags, cwd=elsewhere).out
        return shlex.split(re.findall(rf"`memlint ({holding}[^`]*)`", out)[-1])

    assert suggested("usage import") == ["usage", "import", "--store", str(repo.root)]
    assert memlint(*suggested("check --fix", "--staged"), cwd=elsewhere).code == 0
    assert repo.git("diff", "--cached", "--name-only", "--", STORE) == AUTH
