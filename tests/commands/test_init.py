import json

import pytest
import yaml

from support import STORE, gone, memlint, note, notes

WORKFLOW, CONFIG = ".github/workflows/memlint.yml", ".pre-commit-config.yaml"
ON_GITHUB = ["--source", "https://me:password@github.com/some-owner/memlint.git", "--source-rev", "ab" * 20]


def init(repo, *args):
    return memlint("init", *args, cwd=repo.root)


def files(repo):
    return {file: file.read_bytes() for file in repo.root.rglob("*") if file.is_file()}


def blocks_a_wipe(repo):
    repo.commit(notes(10))
    repo.write(gone(notes(8)))
    outcome = repo.attempt("git", "commit", "-am", "Tidy")
    return outcome.code != 0 and "wipe:" in outcome.out


def test_it_says_what_it_did_and_a_second_run_changes_nothing(repo):
    said = init(repo, *ON_GITHUB, "--agent-hook").out
    assert all(name in said for name in (".git/hooks/pre-commit", WORKFLOW, "settings.local.json", "CODEOWNERS"))
    before = files(repo)
    assert "nothing changed" in init(repo, *ON_GITHUB, "--agent-hook").out
    assert files(repo) == before
    assert blocks_a_wipe(repo)


@pytest.mark.parametrize("folder", [".git/hooks", ".githooks", ".husky"])
def test_a_hook_that_was_there_still_runs(repo, folder):
    repo.write({f"{folder}/pre-commit": "#!/bin/sh\nexec touch ran\n"})
    if folder != ".git/hooks":
        repo.git("config", "core.hooksPath", folder)
    init(repo)
    repo.stage({"code.py": "x = 1"})
    assert repo.attempt("git", "commit", "-m", "Code").code == 0
    assert (repo.root / "ran").exists()
    assert blocks_a_wipe(repo)


def test_a_hook_in_another_language_or_for_all_repositories_is_left_alone(repo, home):
    repo.write({".git/hooks/pre-commit": "#!/usr/bin/env python3\n"})
    assert "is no shell script" in init(repo).out
    assert repo.read(".git/hooks/pre-commit") == "#!/usr/bin/env python3\n"
    repo.git("config", "core.hooksPath", str(home / "hooks"))
    assert "serves other repositories" in init(repo).out
    assert not (home / "hooks").exists()


@pytest.mark.parametrize(
    "config",
    [
        "# Ours.\nrepos:\n  - repo: meta  # why\n    hooks:\n      - id: identity\n\n# Later.\nfail_fast: true\n",
        "repos:\r\n-   repo: meta\r\n    hooks: [{id: identity}]",
        "repos: []\n",
        "",
    ],
)
def test_pre_commits_config_keeps_all_that_it_had(repo, config):
    repo.write({CONFIG: config})
    init(repo, *ON_GITHUB)
    init(repo, *ON_GITHUB)
    entry = {"repo": "https://github.com/some-owner/memlint.git", "rev": "ab" * 20, "hooks": [{"id": "memlint"}]}
    assert yaml.safe_load(repo.read(CONFIG))["repos"] == [*(yaml.safe_load(config) or {"repos": []})["repos"], entry]
    assert set(config.replace(" []", "").splitlines()) <= set(repo.read(CONFIG).splitlines())
    assert repo.attempt("pre-commit", "validate-config").code == 0


def test_a_broken_pre_commit_config_is_refused_untouched(repo):
    repo.write({CONFIG: "repos: ["})
    outcome = init(repo)
    assert (outcome.code, CONFIG in outcome.err, repo.read(CONFIG)) == (2, True, "repos: [")


def test_the_workflow_covers_pull_requests_pushes_and_a_weekly_run(repo):
    init(repo, *ON_GITHUB)
    workflow = yaml.load(repo.read(WORKFLOW), yaml.BaseLoader)
    step = workflow["jobs"]["memlint"]["steps"][-1]
    assert workflow["on"].keys() >= {"pull_request", "push", "schedule"}
    assert workflow["permissions"] == {"contents": "read"}
    assert step["uses"] == f"some-owner/memlint@{'ab' * 20}"
    assert "expired.level=error" in step["with"]["args"]


def test_no_address_is_made_up_for_a_local_source(repo, published):
    assert "MEMLINT_SOURCE" in init(repo, "--source", str(published.root)).out
    assert "vars.MEMLINT_SOURCE" in repo.read(WORKFLOW)
    assert str(published.root) not in repo.read(WORKFLOW)


@pytest.mark.parametrize("is_set_up", [False, True])
def test_unattended_installs_the_guard_alone(repo, is_set_up):
    if is_set_up:
        init(repo)
        repo.write({WORKFLOW: None})
    init(repo, "--unattended")
    repo.stage({f"{STORE}/a.md": note(description="Deploy: broken")})
    assert repo.attempt("git", "commit", "-m", "Sync").code == 0
    assert "wipe or overwrite or secret" in repo.read(WORKFLOW)
    assert "pre-push -k " in repo.read(".git/hooks/pre-push")
    assert blocks_a_wipe(repo)


@pytest.mark.parametrize("config", [CONFIG, "lefthook.yml"])
def test_unattended_says_that_a_managers_hook_still_blocks_for_everything(repo, config):
    repo.write({config: ""})
    init(repo)
    assert "conflict-marker" in memlint("init", "--unattended", cwd=repo.root).out


def test_the_agents_hook_can_be_shared(repo):
    repo.write({".claude/settings.json": '{"model": "mine"}'})
    init(repo, "--shared")
    settings = json.loads(repo.read(".claude/settings.json"))
    assert settings["model"] == "mine"
    assert settings["hooks"]["PostToolUse"][0]["hooks"][0]["command"] == "memlint hook"


def test_outside_git_it_says_what_to_do_first(tmp_path):
    outcome = memlint("init", cwd=tmp_path)
    assert (outcome.code, "git init" in outcome.err) == (2, True)


@pytest.mark.parametrize("is_installed", [True, False])
def test_husky_in_a_subfolder_keeps_the_hook_through_an_install(repo, is_installed):
    def install():
        repo.write({"frontend/.husky/_/pre-commit": '#!/bin/sh\nexec sh -e "${0%/_/*}/pre-commit"\n'})
        (repo.root / "frontend/.husky/_/pre-commit").chmod(0o755)
        repo.git("config", "core.hooksPath", "frontend/.husky/_")

    package = '{"scripts": {"prepare": "cd .. && husky frontend/.husky"}}'
    repo.write({"frontend/package.json": package, "frontend/.husky/pre-commit": "true\n"})
    if is_installed:
        install()
    assert ("no hook runs yet; run `npm install` in frontend" in init(repo).out) != is_installed
    install()
    assert blocks_a_wipe(repo)


@pytest.mark.parametrize("old", ["", '#!/bin/sh\nmemlint check --staged -k "wipe or overwrite or secret" || exit $?\n'])
def test_the_unattended_guard_blocks_conflict_markers(repo, old):
    repo.write({".git/hooks/pre-commit": old})
    (repo.root / ".git/hooks/pre-commit").chmod(0o755)
    init(repo, "--unattended")
    repo.stage({f"{STORE}/a.md": "<<<<<<< HEAD\nOurs.\n=======\nTheirs.\n>>>>>>> main\n"})
    outcome = repo.attempt("git", "commit", "-m", "Sync")
    assert (outcome.code, "conflict-marker:" in outcome.out) == (1, True)


def test_a_plugin_goes_into_every_hook_and_the_workflow(repo):
    repo.write({"tools/house.py": ""})
    memlint("init", "-p", "house.py", cwd=repo.root / "tools")
    for file in (".git/hooks/pre-commit", ".git/hooks/pre-merge-commit", ".git/hooks/pre-push", WORKFLOW):
        assert " -p tools/house.py" in repo.read(file)
    assert blocks_a_wipe(repo)
    repo.write({CONFIG: ""})
    init(repo, "-p", "tools/house.py")
    assert yaml.safe_load(repo.read(CONFIG))["repos"][0]["hooks"][0]["args"] == ["-p", "tools/house.py"]
