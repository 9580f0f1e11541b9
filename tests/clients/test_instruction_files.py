"""Which instruction files memlint says that an agent loads, held against what the real one sends."""

import pytest

from clients.harness import read

NAMES = {"ClaudeCode": "Claude Code", "Codex": "Codex", "GeminiCli": "Gemini CLI"}
CHAIN = {f"docs/part{n}.md": f"@part{n + 1}.md" for n in range(1, 7)} | {"docs/part7.md": ""}
IMPORTS = "Read @docs/a.md. Not `@docs/b.md`.\n\n```\n@docs/c.md\n```"
IMPORTED = dict.fromkeys(["docs/a.md", "docs/b.md", "docs/c.md"], "")
SCOPED = '---\npaths: ["{}"]\n---'


def marker(path):
    return f"Marker of <{path}>."


def commit(repo, files):
    """Each file ends in a line that shows whether it was sent."""
    repo.commit({path: f"{text}\n\n{marker(path)}\nAlways run the tests of {path}.\n" for path, text in files.items()})


def said_to_load(repo, client):
    loads = repo.run("status", "--format", "json").json["start_loads"]
    return {path for load in loads if load["agent"] == NAMES[type(client).__name__] for path in load["files"]}


@pytest.mark.parametrize(
    "files",
    [
        pytest.param({"AGENTS.md": ""}, id="AGENTS.md alone"),
        pytest.param({"AGENTS.md": "", "CLAUDE.md": "", "GEMINI.md": ""}, id="one for each"),
        pytest.param({"AGENTS.md": "", "CLAUDE.md": "@AGENTS.md", "GEMINI.md": "@./AGENTS.md"}, id="imported"),
        pytest.param({"AGENTS.md": "", ".claude/CLAUDE.md": "", "CLAUDE.local.md": ""}, id="other places"),
        pytest.param({"AGENTS.md": "", "AGENTS.override.md": ""}, id="an override"),
        pytest.param({"AGENTS.md": "", "web/AGENTS.md": "", "web/CLAUDE.md": "", "web/GEMINI.md": ""}, id="nested"),
        pytest.param({"AGENTS.md": IMPORTS, "GEMINI.md": IMPORTS.replace("a.md.", "a.md")} | IMPORTED, id="imports"),
        pytest.param({"CLAUDE.md": "@docs/part1.md", "GEMINI.md": "@docs/part1.md"} | CHAIN, id="a chain of imports"),
        pytest.param(
            {
                ".claude/rules/deep/always.md": "",
                ".claude/rules/scoped.md": SCOPED.format("src/*.py"),
                ".claude/rules/cursors.mdc": "",
                ".cursorrules": "",
            },
            id="rules",
        ),
    ],
)
def test_an_agent_starts_with_the_files_that_status_names(client, repo, files):
    repo.write({".claude/settings.json": "{}"})  # without a sign of Claude Code, memlint says nothing of it
    commit(repo, files)
    loaded = client.run(repo).loaded
    assert {path for path in files if marker(path) in loaded} == said_to_load(repo, client)


@pytest.mark.parametrize(("claude_md", "is_sent"), [("", False), ("@AGENTS.md", True)])
def test_not_loaded_names_an_agents_md_only_if_claude_code_never_gets_it(claude, repo, claude_md, is_sent):
    commit(repo, {"AGENTS.md": "Deploy from the main branch, and never on a Friday.", "CLAUDE.md": claude_md})
    assert (marker("AGENTS.md") in claude.run(repo).loaded) == is_sent
    assert repo.check("not-loaded").paths == ([] if is_sent else ["AGENTS.md"])


def test_a_rule_arrives_with_a_file_that_it_matches_until_that_moves(claude, repo):
    rule = ".claude/rules/python.md"
    commit(repo, {rule: SCOPED.format("src/**/*.{py,pyi}"), "src/app.py": ""})
    assert marker(rule) in claude.run(repo, [read("src/app.py")]).sent
    assert repo.check("not-loaded").paths == []
    repo.move("src/app.py", "lib/app.py")
    assert marker(rule) not in claude.run(repo, [read("lib/app.py")]).sent
    assert repo.check("not-loaded").paths == [rule]


@pytest.mark.parametrize(("target", "is_sent"), [("docs/a.md", False), ("../docs/a.md", True)])
def test_an_import_starts_from_its_own_folder(claude, repo, target, is_sent):
    commit(repo, {".claude/CLAUDE.md": f"@{target}", "docs/a.md": ""})
    assert (marker("docs/a.md") in claude.run(repo).loaded) == is_sent
    assert repo.check("broken-link").levels == ([] if is_sent else ["warning"])


def test_claude_code_reads_a_rules_unquoted_paths(claude, repo):
    rule = ".claude/rules/python.md"
    commit(repo, {rule: "---\npaths: **/*.py\n---", "src/app.py": ""})
    talk = claude.run(repo, [read("src/app.py")])
    assert (marker(rule) in talk.loaded, marker(rule) in talk.sent) == (False, True)
    assert repo.check("front-matter or not-loaded").findings == []
