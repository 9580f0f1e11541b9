"""The hook that `init` sets up, under each real client."""

import pytest

from clients.claude_code import ClaudeCode
from clients.codex import Codex, patch
from clients.harness import edit, read, shell, write
from support import STORE, Repo, indexed, note, notes, prose

TOKEN = "ghp_" + "Vq7mZt2kLw9xR4bNc8Hs" + "1yJd6FgP3aUe5oKi"
INDEX, STYLE, TODAY = (f"{STORE}/{name}.md" for name in ("MEMORY", "style", "2026-06-01"))
LONG, SHORT = prose("morning", 40), prose("evening", 3)
MEMORIES = indexed({**notes(7), STYLE: "Use tabs.\n"})


def guard(client, repo):
    repo.commit({**MEMORIES, "app.py": "LIMIT = 1\n"}, days_ago=10)
    name = {ClaudeCode: "claude", Codex: "codex"}.get(type(client), "gemini")
    assert repo.attempt("memlint", "init", "--agent", name, "--no-import-usage").code == 0
    if name == "claude":
        client.keep_memories_in(repo.root / STORE)
    if name == "codex":
        client.trust_hooks()
    return client


@pytest.fixture
def agent(client, repo):
    return guard(client, repo)


def test_ordinary_writes_pass_in_silence_and_a_faulty_one_is_told(agent, repo):
    steps = [write(TODAY, note("new")), edit(STYLE, "Use tabs.", "Use spaces."), write("app.py", "LIMIT = 2\n")]
    faulty = write(INDEX, f"{MEMORIES[INDEX]}- [Lost](nowhere.md)\n")
    *ordinary, told = agent.run(repo, [*steps, shell("ls"), faulty]).results
    assert [result for result in ordinary if "memlint" in result] == []
    assert (repo.read(STYLE), repo.read("app.py")) == ("Use spaces.\n", "LIMIT = 2\n")
    assert "1 new finding" in told and "nowhere.md" in told


def test_a_token_is_refused(agent, repo):
    steps = [write(TODAY, f"Publish with {TOKEN}.\n"), edit(STYLE, "Use tabs.", f"Use {TOKEN}.")]
    for result in agent.run(repo, steps).results:
        assert "holds a GitHub token" in result and TOKEN not in result.partition("Command: ")[0]
    assert not (repo.root / TODAY).exists() and repo.read(STYLE) == "Use tabs.\n"


def test_an_overwrite_is_refused_once_then_allowed_and_restorable(agent, repo):
    repo.write({TODAY: LONG})
    steps = [read(TODAY), write(TODAY, SHORT), shell(f"wc -l {TODAY}"), write(TODAY, SHORT)]
    _, refused, counted, allowed = agent.run(repo, steps).results
    assert "would lose 40 of its 40 lines" in refused and f"40 {TODAY}" in counted and "memlint" not in allowed
    assert repo.read(TODAY) == SHORT
    assert repo.attempt("memlint", "restore").code == 0
    assert LONG in repo.read(TODAY)


@pytest.mark.parametrize("ending", ["", "; false"], ids=["succeeds", "fails"])
def test_a_shell_wipe_is_reported_and_undone(agent, repo, ending):
    repo.write({TODAY: LONG})
    advice = f"memlint restore {STORE}"
    # Claude Code asks before an `rm` under `.claude/`, but cannot see into a script.
    repo.write({"tidy.sh": f"rm {STORE}/*.md{ending}\n"})
    wiped, _ = agent.run(repo, [shell("sh tidy.sh"), shell(advice)]).results
    assert "deleted 10 memories" in wiped and f"`{advice}`" in wiped
    assert {path: repo.read(path) for path in (*MEMORIES, TODAY)} == {**MEMORIES, TODAY: LONG}


def test_a_read_comes_with_its_note(agent, repo):
    assert f"the memory {STYLE} was last changed" in agent.run(repo, [read(STYLE)]).results[0]


def test_a_patch_that_deletes_the_store_is_refused(codex, repo):
    (result,) = guard(codex, repo).run(repo, [patch("".join(f"*** Delete File: {p}\n" for p in MEMORIES))]).results
    assert "nothing was written" in result and repo.read(STYLE) == "Use tabs.\n"


def test_one_command_guards_claude_codes_own_folder_with_no_git(claude, tmp_path):
    project = Repo(tmp_path / "plain")
    project.write({"app.py": "LIMIT = 1\n"})
    own = Repo(claude.memory_folder(project))
    own.write(memories := {path.rpartition("/")[2]: text for path, text in MEMORIES.items()})
    assert project.attempt("memlint", "init", "--claude").code == 0
    project.write({"tidy.sh": f"rm {own.root}/*.md\n"})
    steps = [write(own.root / "key.md", TOKEN), write(own.root / "new.md", note("new")), shell("sh tidy.sh")]
    refused, quiet, wiped = claude.run(project, steps).results
    assert "GitHub token" in refused and "memlint" not in quiet and "deleted 10 memories" in wiped
    assert project.attempt(*wiped.split("`")[1].split()).code == 0
    assert {name: own.read(name) for name in memories} == memories and (own.root / "new.md").exists()
