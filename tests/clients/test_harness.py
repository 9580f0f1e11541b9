"""What the other tests here rely on."""

import json
import sys
from pathlib import Path

import pytest

from clients.codex import citing, patch
from clients.harness import edit, read, shell, write


def test_a_client_carries_out_each_step_and_returns_its_result(client, repo):
    steps = [write("a.md", "first\nsecond\n"), read("a.md"), edit("a.md", "second", "third"), shell("tail -1 a.md")]
    results = client.run(repo, steps).results
    assert repo.read("a.md") == "first\nthird\n"
    assert "second" in results[1]
    assert "third" in results[3] and "first" not in results[3]
    assert len(client.transcripts) == 1


def test_a_client_has_only_loopback_a_scratch_home_and_the_memlint_under_test(client, repo, home, monkeypatch):
    monkeypatch.setenv("OF_THE_USER", "inherited")
    client.run(repo, [shell("ip -json link > links"), shell("env > variables"), shell("command -v memlint > program")])
    assert [link["ifname"] for link in json.loads(repo.read("links")) if "UP" in link["flags"]] == ["lo"]
    assert f"HOME={home}" in repo.read("variables").splitlines()
    assert "OF_THE_USER" not in repo.read("variables")
    assert Path(repo.read("program").strip()).parent == Path(sys.executable).parent


@pytest.mark.parametrize("code_mode", [True, False])
def test_codex_runs_a_projects_hooks_once_they_are_trusted(codex, repo, code_mode):
    refusal = {"type": "command", "command": "echo keep-it >&2; exit 2"}
    repo.write({".codex/hooks.json": json.dumps({"hooks": {"PreToolUse": [{"hooks": [refusal]}]}}), "a.md": "text\n"})
    codex.code_mode = code_mode
    codex.trust_hooks()
    assert "keep-it" in codex.run(repo, [patch("*** Delete File: a.md\n")]).results[0]
    assert repo.read("a.md") == "text\n"


def test_codex_loads_its_memory_summary_and_logs_a_citation(codex, repo):
    codex.use_memories()
    codex.memory_folder.mkdir(parents=True)
    (codex.memory_folder / "memory_summary.md").write_text("v1\nDeploys are on Tuesdays.\n")
    assert "Deploys are on Tuesdays." in codex.run(repo, answer=citing("MEMORY.md")).loaded
    assert '"memory_citation":{"entries":[{"path":"MEMORY.md"' in codex.transcripts[0].read_text()
