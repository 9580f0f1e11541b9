"""The hook around a write and a shell command, called as Claude Code calls it."""

import json
import os
import shlex
import subprocess

import pytest

from agent_logs import agent_starts, claude_folder, hook_note, run_hook, tool_call
from support import MEMLINT, STORE, Repo, indexed, note, notes, prose

TOKEN = "ghp_" + "Vq7mZt2kLw9xR4bNc8Hs" + "1yJd6FgP3aUe5oKi"
INDEX, FIRST, TODAY = f"{STORE}/MEMORY.md", min(notes(8)), f"{STORE}/2026-06-01.md"
LONG, SHORT = prose("morning", 40), prose("evening", 3)


class Agent:
    def __init__(self, cwd, folder=None):
        self.cwd, self.files = cwd, Repo(folder or cwd)
        agent_starts(cwd)

    def _around(self, action, tool, after="PostToolUse", **arguments):
        call = tool_call(self.cwd, tool, **arguments)
        before = run_hook(call | {"hook_event_name": "PreToolUse"}, self.cwd)
        assert (before.code, before.err) == (0, "")
        if before.out:
            assert before.json["hookSpecificOutput"]["permissionDecision"] == "deny"
            return "REFUSED " + before.json["hookSpecificOutput"]["permissionDecisionReason"]
        action()
        return hook_note(call | {"hook_event_name": after})

    def write(self, path, text):
        file = str(self.files.root / path)
        return self._around(lambda: self.files.write({path: text}), "Write", file_path=file, content=text)

    def edit(self, path, old, new):
        result = {path: self.files.read(path).replace(old, new, 1)}
        arguments = {"file_path": str(self.files.root / path), "old_string": old, "new_string": new}
        return self._around(lambda: self.files.write(result), "Edit", **arguments)

    def shell(self, command, after="PostToolUse"):
        return self._around(lambda: subprocess.run(command, shell=True, cwd=self.cwd), "Bash", after, command=command)

    def follow(self, advice):
        _, *arguments = shlex.split(advice.split("`")[-2])
        outcome = Repo(self.cwd).run(*arguments)
        assert outcome.code == 0, outcome.err


@pytest.fixture
def agent(repo):
    repo.commit({**indexed(notes(8)), "src/app.py": "LIMIT = 1\n", "CLAUDE.md": prose("rules", 30)}, days_ago=9)
    return Agent(repo.root)


@pytest.fixture(params=["in git", "ignored", "Claude's own folder", "no git"])
def anywhere(request, repo, home, tmp_path):
    """An agent whose `files` are a store of eight memories."""
    repo.commit({"src/app.py": "LIMIT = 1\n", ".gitignore": ".claude/\n" * (request.param == "ignored")})
    cwd = tmp_path / "plain" if request.param == "no git" else repo.root
    folder = claude_folder(home, cwd) / "memory" if request.param == "Claude's own folder" else cwd / STORE
    Repo(folder).write({path.rpartition("/")[2]: text for path, text in indexed(notes(8)).items()})
    return Agent(cwd, folder)


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.glob("*.md")}


def test_a_token_is_refused_every_time_and_never_echoed(anywhere):
    for _ in range(2):
        said = anywhere.write("release.md", f"Publish with {TOKEN}.\n")
        assert said.startswith("REFUSED") and "release.md:1: holds a GitHub token" in said and TOKEN[4:] not in said
    assert "release.md" not in contents(anywhere.files.root)


@pytest.mark.parametrize("path", ["CLAUDE.md", "web/AGENTS.md", ".cursor/rules/a.mdc", "CLAUDE.local.md"])
def test_an_instruction_file_takes_no_token(agent, repo, path):
    repo.commit({".gitignore": "CLAUDE.local.md\n"})
    assert "GitHub token" in agent.write(path, f"Publish with {TOKEN}.\n")


def test_nor_does_one_outside_git(home, tmp_path):
    for folder in (tmp_path / "plain", home / ".claude"):
        folder.mkdir(exist_ok=True)
    assert "GitHub token" in Agent(tmp_path / "plain").write("CLAUDE.md", f"Publish with {TOKEN}.\n")
    assert "GitHub token" in Agent(tmp_path / "plain", home / ".claude").write("CLAUDE.md", f"Use {TOKEN}.\n")
    assert Agent(tmp_path / "plain").write("README.md", f"Publish with {TOKEN}.\n") == ""


def test_hidden_text_in_an_edit_is_refused(agent, repo):
    line = repo.read(FIRST).splitlines()[-1]
    assert "invisible characters" in agent.edit(FIRST, line, line + "\U000e0041\U000e0042")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_edit_is_judged_however_the_file_was_saved(agent, repo, encoding):
    (repo.root / TODAY).write_bytes(f"Café.\n{LONG}".replace("\n", "\r\n").encode(encoding))

    def verdict(old, new):
        call = tool_call(repo.root, "Edit", file_path=TODAY, old_string=old, new_string=new)
        return run_hook(call | {"hook_event_name": "PreToolUse"}, repo.root).out

    line = LONG.splitlines()[0]
    assert verdict(line, f"{line} And more.") == ""
    assert "GitHub token" in verdict(line, TOKEN) and "would lose" in verdict(LONG, SHORT)


def test_a_token_that_was_there_already_does_not_stop_other_work_and_is_not_quoted(agent, repo):
    repo.write({TODAY: f"{TOKEN}\n" * 20})
    assert "token" not in agent.write(TODAY, f"{TOKEN}\n" * 20 + "One more thing.\n")
    repo.write({TODAY: "".join(f"{line} {TOKEN}\n" for line in LONG.splitlines())})
    said = agent.write(TODAY, SHORT)
    assert said.startswith("REFUSED") and TOKEN[4:] not in said


def test_an_overwrite_is_refused_once_and_can_then_be_undone(anywhere):
    name = "2026-06-01.md"
    anywhere.files.write({name: LONG})
    said = anywhere.write(name, SHORT)
    assert said.startswith("REFUSED") and "40 of its 40 lines" in said and "append" in said
    assert anywhere.write(name, SHORT + "Other text.\n").startswith("REFUSED")
    assert anywhere.write(name, SHORT) == ""
    anywhere.follow(f"`memlint restore {shlex.quote(str(anywhere.files.root / name))}`")
    assert LONG in anywhere.files.read(name) and SHORT in anywhere.files.read(name)


def test_a_plain_restore_brings_back_a_note_that_was_never_committed(agent, repo):
    agent.write(TODAY, LONG)
    assert [bool(agent.write(TODAY, SHORT)) for _ in range(2)] == [True, False]
    repo.run("restore")
    assert LONG in repo.read(TODAY)


def test_a_stub_in_place_of_the_instructions_is_refused(agent):
    assert "CLAUDE.md would lose" in agent.write("CLAUDE.md", "Use tabs.\n[Rest of the file stays the same...]\n")


def test_a_rule_that_is_off_refuses_nothing(agent, repo):
    repo.write({TODAY: LONG, "memlint.toml": '[rules.overwrite]\nlevel = "off"\n'})
    assert agent.write(TODAY, SHORT) == ""


def test_ordinary_work_gets_not_a_word(anywhere):
    name, index = FIRST.rpartition("/")[2], anywhere.files.read("MEMORY.md")
    assert anywhere.write(name, anywhere.files.read(name) + "One more thing.\n") == ""
    assert anywhere.write("new.md", note("new")) == ""
    assert anywhere.write("MEMORY.md", f"{index}- [New](new.md)\n") == ""
    assert anywhere.write(anywhere.cwd / "src/app.py", f"KEY = '{TOKEN}'\n") == ""
    assert anywhere.shell("ls; echo 1 > out.txt") == ""


def test_a_write_is_told_of_its_own_findings_alone(anywhere):
    index = anywhere.files.read("MEMORY.md") + "- [Old](old.md)\n"
    anywhere.files.write({"MEMORY.md": index})
    said = anywhere.write("MEMORY.md", f"{index}- [Lost](nowhere.md)\n")
    assert "1 new finding" in said and "broken-link" in said and "nowhere.md" in said and "old.md" not in said
    said = anywhere.write("bad.md", "---\nname: [oops\n---\nText.\n")
    assert "1 new finding" in said and "bad.md:2: front-matter" in said


def test_a_line_that_cites_a_removed_file_is_told(agent, repo):
    repo.move("src/app.py", "src/main.py", days_ago=3)
    assert "src/main.py" in agent.write(FIRST, repo.read(FIRST) + "Always run `src/app.py` first.\n")


@pytest.mark.parametrize("command", ["rm {}/*.md", "rm -r {}"])
def test_a_shell_wipe_is_told_once_and_its_advice_undoes_it(anywhere, command):
    before = contents(anywhere.files.root)
    said = anywhere.shell(command.format(anywhere.files.root))
    assert "deleted 9 memories" in said and FIRST.rpartition("/")[2] in said
    assert anywhere.shell("ls") == ""
    anywhere.follow(said)
    assert contents(anywhere.files.root) == before


def test_a_command_that_fails_and_does_not_name_what_it_takes_is_told_too(agent, repo):
    agent.write(TODAY, LONG)
    said = agent.shell("git clean -fdq; false", after="PostToolUseFailure")
    assert f"deleted 1 memory: {TODAY}" in said
    agent.follow(said)
    assert repo.read(TODAY) == LONG


def test_a_redirection_that_overwrites_or_adds_a_token_is_told(agent, repo):
    agent.write(TODAY, LONG)
    said = agent.shell(f"echo Done. > {TODAY}")
    assert f"overwrote 1 memory: {TODAY}" in said
    agent.follow(said)
    assert LONG in repo.read(TODAY)
    said = agent.shell(f"echo {TOKEN} >> {FIRST}")
    assert "GitHub token" in said and TOKEN[4:] not in said


@pytest.mark.parametrize(
    "way_back", ["git checkout -q .", f"{shlex.join(MEMLINT)} restore {FIRST}"], ids=["git", "restore"]
)
def test_a_memory_that_comes_back_is_not_blamed_for_its_old_faults(agent, repo, way_back):
    repo.commit({FIRST: "---\nname: [oops\n---\nText.\n"})
    assert "deleted 1 memory" in agent.shell(f"rm {FIRST}")
    assert agent.shell(way_back) == "" and "oops" in repo.read(FIRST)


def test_archiving_takes_nothing(agent, repo):
    assert agent.shell(f"{shlex.join(MEMLINT)} archive {FIRST}") == "" and not (repo.root / FIRST).exists()


def test_a_command_is_not_blamed_for_what_the_user_did(agent, repo):
    repo.write({FIRST: None})
    assert agent.shell("ls") == ""


def test_a_change_of_branch_and_a_rename_take_nothing(agent, repo):
    repo.git("branch", "before")
    repo.commit({TODAY: LONG})
    assert [agent.shell(command) for command in ("git checkout -q before", "git checkout -q -")] == ["", ""]
    assert "deleted" not in agent.shell(f"mv {TODAY} {STORE}/monday.md")
    assert "deleted 1 memory" in agent.shell(f"git checkout -q -b other && rm {FIRST}")


def test_the_first_releases_settings_still_report_a_wipe(agent, repo):
    """They run the hook only after a call."""
    repo.write(dict.fromkeys(notes(8)))
    assert "deleted 8 memories" in hook_note(tool_call(repo.root, "Bash", command="make clean"))


def test_where_no_snapshot_can_be_taken_a_token_is_refused_and_the_rest_goes_through(agent, repo, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(repo.root / "src/app.py"))
    calls = (tool_call(repo.root, "Write", file_path=TODAY, content=text) for text in (TOKEN, SHORT))
    refused, allowed = (run_hook(call | {"hook_event_name": "PreToolUse"}, repo.root) for call in calls)
    assert "GitHub token" in refused.out and allowed.out == "" and "cannot write the snapshots" in allowed.err


def test_a_hook_that_is_too_slow_lets_the_call_through(agent, repo):
    call = tool_call(repo.root, "Write", file_path=FIRST, content=TOKEN) | {"hook_event_name": "PreToolUse"}
    environment = {**os.environ, "MEMLINT_HOOK_SECONDS": "0"}
    done = subprocess.run([*MEMLINT, "hook"], input=json.dumps(call), env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "") and "gave up" in done.stderr


@pytest.mark.parametrize("arguments", [{}, {"content": 7}, {"content": "\ud800"}])
def test_a_write_that_makes_no_sense_goes_through(agent, repo, arguments):
    call = tool_call(repo.root, "Write", file_path=TODAY, **arguments) | {"hook_event_name": "PreToolUse"}
    outcome = run_hook(call, repo.root)
    assert (outcome.code, outcome.out) == (0, "") and "Traceback" not in outcome.err


@pytest.mark.parametrize(
    "text",
    [LONG, LONG.replace("\n", " changed\n", 1), LONG + prose("noon", 40), "\n".join(LONG.split("\n")[5:12])],
    ids=["the same", "nearly", "around it", "inside it"],
)
def test_a_write_that_copies_another_memory_is_told_of(agent, text):
    assert agent.write(f"{STORE}/first.md", LONG) == agent.write(f"{STORE}/other.md", prose("night", 40)) == ""
    assert "duplicate" in agent.write(f"{STORE}/second.md", text)


def test_a_write_that_drops_the_only_link_to_a_memory_is_told_of(agent):
    index = agent.files.read(INDEX)
    assert agent.write(INDEX, f"{index}\nMore to come.\n") == ""
    entry = next(line for line in index.split("\n") if os.path.basename(FIRST) in line)
    assert "orphan" in agent.edit(INDEX, entry, "")


@pytest.mark.parametrize("cwd", ["project", "gone"])
def test_a_folder_that_is_still_to_be_made_does_not_bring_in_what_is_above_it(home, tmp_path, cwd):
    disk = Repo(tmp_path / "disk")
    disk.write({"project/a.py": "", **notes(3, "other/.claude/memory")})
    path = "memory/new.md" if cwd == "gone" else str(disk.root / "notes/memory/new.md")

    def before_writing(text):
        call = tool_call(disk.root / cwd, "Write", file_path=path, content=text)
        return run_hook(call | {"hook_event_name": "PreToolUse"}, disk.root / "project")

    assert "nothing was written" in before_writing(f"token: {TOKEN}\n").out
    passed = before_writing(SHORT)
    assert (passed.out, passed.err) == ("", "")
    assert list(home.rglob("snapshots/*.git")) == []


@pytest.mark.parametrize("folder", ["memory-bank", ".memory-bank", ".serena/memories", ".gemini/memory"])
def test_a_store_that_git_ignores_is_guarded_in_each_usual_place(repo, folder):
    repo.commit({".gitignore": f"{folder}/\n", "app.py": "a = 1\n"})
    repo.write({f"{folder}/systemPatterns.md": LONG})
    assert Agent(repo.root).write(f"{folder}/systemPatterns.md", "TODO\n").startswith("REFUSED")
    os.utime(file := repo.root / folder / "systemPatterns.md", (1e9, 1e9))
    assert "on 2001-09-09" in hook_note(tool_call(repo.root, "Read", file_path=str(file)))
