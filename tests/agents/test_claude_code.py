import json
from pathlib import Path

import pytest

from agent_logs import DEPLOY, STYLE, TWO_MEMORIES, Transcript, counts, covered_days, jsonl
from memlint.agents.claude_code import ClaudeCode
from support import STORE, note, notes


@pytest.fixture
def talk(repo):
    repo.commit(TWO_MEMORIES, days_ago=100)
    return Transcript(repo.root)


@pytest.fixture
def recalls(repo, tmp_path):
    return lambda talk: counts(repo, "--usage", talk.save(tmp_path / "talk.jsonl"))


def test_a_read_counts_and_a_failed_one_does_not(talk, recalls):
    assert recalls(talk.say().read(DEPLOY, DEPLOY, "README.md").read(STYLE, fails=True)) == {DEPLOY: 2}


def test_a_branched_conversation_repeats_a_call_that_counts_once(talk, recalls):
    talk.read(DEPLOY).records *= 2
    assert recalls(talk) == {DEPLOY: 1}


@pytest.mark.parametrize(
    ("command", "count"),
    [
        (f"cat {DEPLOY}", 1),
        (f"cd {STORE} && head -n 40 './deploy.md' 2>/dev/null | grep x", 1),
        (f'echo start; LC_ALL=C /bin/cat \\\n "{DEPLOY}" {DEPLOY} 2>&1', 1),
        (f"sed -n 1,20p {DEPLOY}", 1),
        (f"sed -i s/a/b/ {DEPLOY}", 0),
        (f"cat > {DEPLOY} <<'EOF'\ncat {DEPLOY}\nEOF", 0),
        (f"cat > notes.txt <<EOF\nit's done\nEOF\ncat {DEPLOY}", 1),
        (f"cat {DEPLOY} >> backup.txt", 0),
        (f"git commit -m 'then; cat {DEPLOY}' # cat {DEPLOY}", 0),
        (f"ls {DEPLOY}; cat {STORE}/*.md", 0),
    ],
)
def test_a_shell_command_is_a_read_when_it_shows_the_file(talk, recalls, command, count):
    assert recalls(talk.call("Bash", command=command)).get(DEPLOY, 0) == count


def test_serenas_read_memory_counts_however_it_names_the_memory(repo, talk, recalls):
    repo.commit({".serena/memories/ops/deploy.md": note()})
    talk.call("mcp__serena__read_memory", memory_name="ops/deploy")
    talk.call("mcp__plugin_serena_serena__read_memory", memory_name="mem:ops/deploy.md")
    talk.call("mcp__serena__read_memory", memory_file_name="ops/deploy.md")
    assert recalls(talk) == {".serena/memories/ops/deploy.md": 3}


def test_a_surfaced_memory_counts_and_nested_instructions_do_not(talk, recalls):
    talk.add("attachment", attachment={"type": "relevant_memories", "memories": [{"path": f"{talk.cwd}/{DEPLOY}"}]})
    talk.add("attachment", attachment={"type": "nested_memory", "path": f"{talk.cwd}/{STYLE}"})
    assert recalls(talk) == {DEPLOY: 1}


def test_a_read_just_before_an_edit_is_upkeep(talk, recalls):
    talk.read(DEPLOY).wait(hours=1).read(STYLE)
    for path in (DEPLOY, STYLE):
        talk.call("Edit", file_path=f"{talk.cwd}/{path}")
    assert recalls(talk) == {DEPLOY: 1}


def test_a_sweep_of_the_store_is_upkeep(repo, talk, recalls):
    repo.commit(notes(6))
    assert recalls(talk.read(*TWO_MEMORIES, *notes(6)).wait(hours=1).read(DEPLOY)) == {DEPLOY: 1}


@pytest.mark.parametrize(
    "place",
    [
        "/Users/sam/code/app/.claude/memory/deploy.md",
        "C:\\Users\\sam\\app\\.claude\\memory\\deploy.md",
        "{root}/.claude/worktrees/fix/.claude/memory/deploy.md",
        "/home/sam/.claude/projects/-home-sam-app/memory/deploy.md",
        "{link}/deploy.md",
    ],
)
def test_a_path_may_be_another_machines_a_worktrees_or_a_links(repo, talk, recalls, tmp_path, place):
    (tmp_path / "link").symlink_to(repo.root / STORE)
    assert recalls(talk.call("Read", file_path=place.format(root=repo.root, link=tmp_path / "link"))) == {DEPLOY: 1}


def test_a_file_that_only_shares_a_memorys_name_is_not_that_memory(repo, talk, recalls):
    repo.commit({"deploy.md": "How to deploy.\n"})
    assert recalls(talk.read("deploy.md", "docs/deploy.md", f"vendor/lib/{DEPLOY}")) == {}


def test_a_transcript_covers_only_the_dates_on_which_the_agent_ran(repo, talk, tmp_path):
    talk.wait(days=-20).say().wait(days=10).say()
    talk.records.insert(0, {"type": "summary", "summary": "no time here", "leafUuid": "u1"})
    talk.records.append({"type": "user", "toolUseResult": {"timestamp": "2026-01-01T00:00:00Z"}})
    assert covered_days(repo, "--usage", talk.save(tmp_path / "talk.jsonl")) == 2


def test_a_call_with_no_time_takes_the_one_before_it(talk, recalls):
    del talk.say().read(DEPLOY).records[1]["timestamp"]
    assert recalls(talk) == {DEPLOY: 1}


def test_unknown_records_are_passed_over_and_a_cut_off_line_is_counted(repo, talk):
    talk.add("novelty", message=7).read(DEPLOY)
    repo.write({"talk.jsonl": jsonl(talk.records) + '{"type":"assistant","mess'})
    assert counts(repo, "--usage", "talk.jsonl") == {DEPLOY: 1}
    assert "skipped 1 bad record; the first is at line 4" in repo.run("status", "--usage", "talk.jsonl").out


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_transcript_that_another_program_saved_again_reads_the_same(repo, talk, encoding):
    lines = [json.dumps(record) + "\r\n" for record in talk.read(DEPLOY).read(STYLE, fails=True).records]
    repo.write({"talk.jsonl": "".join(lines).encode(encoding)})
    assert counts(repo, "--usage", "talk.jsonl") == {DEPLOY: 1}


def test_its_folder_has_a_dash_for_each_utf16_unit_or_the_name_that_the_user_chose(home, monkeypatch):
    project = Path("/work/a🙂b")
    assert ClaudeCode().memory_folder(project) == home / ".claude/projects/-work-a--b/memory"
    monkeypatch.setenv("CLAUDE_CODE_PROJECT_DIR_NAME", "app")
    assert ClaudeCode().memory_folder(project).parent.name == "-work-a--b"
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "config"))
    assert ClaudeCode().memory_folder(project) == home / "config/projects/app/memory"
