import json

import pytest

from agent_logs import DEPLOY, STYLE, TWO_MEMORIES, counts, jsonl, ledger_text
from support import ago, note

HANDBOOK = ".codex/memories/MEMORY.md"


def rollout(cwd, *payloads, source="cli"):
    records = [("session_meta", {"id": "s1", "cwd": str(cwd), "source": source})]
    records += [("event_msg" if "item" in payload else "response_item", payload) for payload in payloads]
    return jsonl({"timestamp": ago(1), "type": kind, "payload": payload} for kind, payload in records)


def call(name="exec_command", **arguments):
    return {"type": "function_call", "name": name, "arguments": json.dumps(arguments), "call_id": "c1"}


def output(text):
    return {"type": "function_call_output", "call_id": "c1", "output": text}


def ran(command, status="completed"):
    item = {"type": "CommandExecution", "id": "c1", "command": ["/bin/bash", "-lc", command], "status": status}
    return {"type": "item_completed", "item": item | {"cwd": "file:///elsewhere/my%20app"}}


def save(home, name, text):
    folder = home / ".codex/sessions/2026/05/31"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"rollout-{name}.jsonl").write_text(text)


@pytest.mark.parametrize(
    ("payloads", "expected"),
    [
        ([call(cmd=f"cat {DEPLOY}"), output("Process exited with code 0\nOutput:\nExit code: 1")], {DEPLOY: 1}),
        ([call(cmd=f"cat {DEPLOY}"), output("Process exited with code 1\nOutput:\n")], {}),
        ([call("shell", command=["bash", "-lc", "sed -n 1,9p style.md"], workdir=".claude/memory")], {STYLE: 1}),
        ([call("shell", command=["cat", DEPLOY]), output('{"output": "", "metadata": {"exit_code": 1}}')], {}),
        ([ran(f"cat {DEPLOY}")], {DEPLOY: 1}),
        ([ran(f"cat {DEPLOY}", "failed")], {}),
        ([call(cmd=f"cat {DEPLOY}"), ran(f"cat {DEPLOY}")], {DEPLOY: 1}),
        ([ran(f"cat {DEPLOY}"), {"name": "apply_patch", "call_id": "c2", "input": f"*** Update File: {DEPLOY}"}], {}),
    ],
)
def test_a_shell_read_counts_once_unless_it_failed_or_was_upkeep(repo, home, payloads, expected):
    repo.commit(TWO_MEMORIES, days_ago=10)
    save(home, "here", rollout(repo.root, *payloads))
    save(home, "neighbour", rollout(f"{repo.root}-web", call(cmd=f"cat {STYLE}")))
    assert "read 1 log (1 codex)" in repo.run("usage", "import").out
    assert counts(repo) == expected


@pytest.mark.parametrize("is_paginated", [True, False])
def test_a_citation_from_any_project_is_a_use_of_codexs_memories(repo, home, is_paginated):
    repo.commit({HANDBOOK: note(), ".codex/memories/memory_summary.md": note("summary")}, days_ago=10)
    message = {"type": "AgentMessage", "memory_citation": {"entries": [{"path": "MEMORY.md"}, {"path": "MEMORY.md"}]}}
    save(home, "other", rollout("/another/project", {"item": message} if is_paginated else message))
    upkeep = call(cmd="cat ~/.codex/memories/MEMORY.md")
    save(home, "upkeep", rollout(home, upkeep, source={"subagent": "memory_consolidation"}))
    repo.run("usage", "import")
    assert counts(repo) == {HANDBOOK: 1}
    assert " cited " in ledger_text(repo.root)
