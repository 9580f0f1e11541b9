import pytest

from support import note, prose

TOKEN = "ghp_" + "Zk3vQ8rT1mWx7LpB4nYc9HdF2sJg6UaE5oRi"


def checked(repo):
    return sorted(repo.status())


@pytest.mark.parametrize(
    "path",
    [
        *("CLAUDE.md", ".claude/CLAUDE.md", "web/CLAUDE.md", "tests/CLAUDE.md", ".claude/rules/a/b.md"),
        *("AGENTS.md", "AGENTS.override.md", "GEMINI.md", ".cursorrules", "web/.cursor/rules/a.mdc"),
        *(".github/copilot-instructions.md", ".github/instructions/a.instructions.md", ".clinerules"),
        *(".clinerules/a.md", ".windsurfrules", ".windsurf/rules/a.md", ".kiro/steering/a.md"),
    ],
)
def test_an_instruction_file_alone_is_checked_and_never_stale(repo, path):
    repo.commit({path: note(), "README.md": "Hi."}, days_ago=400)
    outcome = repo.check()
    assert (outcome.code, outcome.findings) == (0, [])
    assert outcome.json["stores"] == [{"path": ".", "layout": "instructions", "count": 1}]


@pytest.mark.parametrize(
    "path",
    [
        "templates/CLAUDE.md",
        "go/pkg/mod/a/AGENTS.md",
        "tests/app/AGENTS.md",
        "docs/agents.md",
        ".claude/rules/claude_memory.generated.md",
    ],
)
def test_a_template_a_fixture_and_generated_output_are_no_instructions(repo, path):
    repo.commit({path: note()})
    assert repo.run("check").code == 5


def test_a_claude_md_that_cites_a_renamed_file(repo):
    repo.commit({"src/auth.js": prose("auth"), "CLAUDE.md": "Tokens are checked in `src/auth.js`.\n"}, days_ago=9)
    repo.move("src/auth.js", "src/auth.ts")
    outcome = repo.check()
    assert (outcome.code, outcome.verdicts) == (0, [("dead-path", "warning")])


def test_imports_are_followed_four_deep_and_not_in_code_or_comments(repo):
    chain = {f"docs/{n}.md": f"See @{n + 1}.md.\n" for n in range(1, 6)}
    text = "@docs/1.md `@a.md` <!-- @a.md --> me@a.md\n\n```\n@a.md\n```\n"
    repo.commit(chain | {"CLAUDE.md": text, "a.md": note()})
    assert checked(repo) == ["CLAUDE.md", *(f"docs/{n}.md" for n in range(1, 5))]


@pytest.mark.parametrize(
    ("path", "text", "levels"),
    [
        ("CLAUDE.md", "Read @docs/missing.md first.\n", ["warning"]),
        ("CLAUDE.md", "Ask @someone about @scope/package.\n", []),
        (".kiro/steering/a.md", "#[[file:docs/missing.md]]\n", ["warning"]),
        (".kiro/steering/a.md", "#[[file:docs/here.md]]\n", []),
        (".cursor/rules/a.mdc", "[Here](mdc:docs/here.md)\n", []),
    ],
)
def test_an_import_is_a_link(repo, path, text, levels):
    repo.commit({path: text, "docs/here.md": note()})
    assert repo.check("broken-link").levels == levels


@pytest.mark.parametrize("form", ["import", "link", "copy"])
def test_text_that_moves_to_agents_md_loses_nothing_and_is_judged_once(repo, form):
    text = prose("rules", 40) + "See [the guide](docs/missing.md).\n"
    repo.commit({"CLAUDE.md": text}, days_ago=2)
    repo.write({"AGENTS.md": text, "CLAUDE.md": {"import": "@AGENTS.md\n", "link": None, "copy": text}[form]})
    if form == "link":
        (repo.root / "CLAUDE.md").symlink_to("AGENTS.md")
    repo.commit()
    outcome = repo.check()
    assert (outcome.verdicts, outcome.paths) == ([("broken-link", "warning")], ["AGENTS.md"])


def test_a_copy_that_is_named_is_the_one_checked(repo):
    repo.commit(dict.fromkeys(("AGENTS.md", "CLAUDE.md"), "See [the guide](docs/missing.md).\n"), days_ago=400)
    assert repo.check("", "CLAUDE.md").paths == ["CLAUDE.md"]
    repo.write({"memlint.toml": 'stores = ["CLAUDE.md"]'})
    assert repo.check().paths == ["CLAUDE.md"]


def test_a_secret_in_any_file_that_loads_is_found_once(repo):
    text = f"@config.json\nUse {TOKEN}.\n"
    repo.commit({"CLAUDE.md": text, "AGENTS.md": text, "config.json": f'"{TOKEN}"', "other.json": f'"{TOKEN}"'})
    assert sorted(repo.check("secret").paths) == ["AGENTS.md", "config.json"]


@pytest.mark.parametrize(
    ("claude", "agents", "levels"),
    [
        (prose("c"), prose("a"), ["warning"]),
        (prose("c") + "Read AGENTS.md too.\n", prose("a"), ["note"]),
        (prose("c") + "@AGENTS.md\n", prose("a"), []),
        (prose("c"), prose("c"), []),
        ("# CLAUDE.md\nFor Claude Code.\n" + prose("c"), "# AGENTS.md\nFor Codex.\n" + prose("c"), []),
        (prose("c"), "Follow CLAUDE.md.\n", []),
        (prose("c"), "# Notes for Codex\n" + prose("a"), ["note"]),
        (prose("c", 40), prose("a", 30), ["note"]),
        (prose("c", 25), prose("a", 90), ["warning"]),
    ],
    ids=[
        "hidden",
        "mentioned",
        "imported",
        "same",
        "renamed copy",
        "pointer",
        "addressed",
        "two guides",
        "the real guide",
    ],
)
def test_a_claude_md_hides_an_agents_md(repo, claude, agents, levels):
    repo.commit({"CLAUDE.md": claude, "AGENTS.md": agents})
    assert repo.check("not-loaded").levels == levels


@pytest.mark.parametrize(
    ("path", "keys"),
    [
        (".cursor/rules/a.mdc", {"description": "Types", "globs": "*.ts,src/old/**", "alwaysApply": "false"}),
        (".claude/rules/a.md", {"paths": '["src/**/*.{ts,tsx}"]'}),
        (".github/instructions/a.instructions.md", {"applyTo": '"src/old/**,lib/**"'}),
        (".clinerules/a.md", {"paths": '["src/old/**"]'}),
        (".windsurf/rules/a.md", {"trigger": "glob", "globs": "**/*.ts"}),
        (".kiro/steering/a.md", {"inclusion": "fileMatch", "fileMatchPattern": '"src/old/*"'}),
    ],
)
def test_a_rule_whose_matches_all_moved_is_not_loaded(repo, path, keys):
    repo.commit({path: note(**keys), "src/old/a.ts": prose("code")}, days_ago=2)
    assert repo.check().findings == []
    repo.stage({"src/old/a.ts": None, "src/new/a.js": prose("code")})
    assert repo.check("", "--staged").verdicts == [("not-loaded", "warning")]


@pytest.mark.parametrize(
    ("keys", "levels"),
    [
        ({"globs": "*.rs"}, ["note"]),
        ({"globs": "*.rs", "alwaysApply": "true"}, []),
        ({"globs": "dist/**"}, []),
        ({"globs": "app/[id]/*.tsx"}, []),
        ({"globs": "app/**/*.@(ts|tsx)"}, []),
        ({"globs": "[]"}, []),
    ],
)
def test_globs_that_may_yet_match_are_no_warning(repo, keys, levels):
    repo.commit({".cursor/rules/a.mdc": note(**keys), ".gitignore": "dist/", "app/[id]/page.tsx": ""})
    assert repo.check("not-loaded").levels == levels


@pytest.mark.parametrize(
    ("path", "keys"),
    [
        (".cursor/rules/a.md", {"alwaysApply": "true"}),
        (".claude/rules/a.mdc", {}),
        (".gemini/GEMINI.md", {}),
        (".github/instructions/a.md", {"applyTo": '"**"'}),
    ],
)
def test_a_file_with_the_wrong_ending_or_place_is_not_loaded(repo, path, keys):
    repo.commit({path: note(**keys), "CLAUDE.md": note()})
    assert repo.check("not-loaded").paths == [path]
    repo.commit({"memlint.toml": f'exclude = ["{path}"]'})
    assert repo.check("not-loaded").paths == []


def test_a_subagents_store_that_nothing_reads(repo):
    store, second = ".claude/agent-memory/reviewer", "web/.claude/agent-memory/reviewer"
    repo.commit({f"{store}/a.md": note("a"), f"{second}/b.md": note("b"), ".claude/agents/reviewer.md": note("r")})
    assert repo.check("not-loaded").paths == [second]
    repo.stage({".claude/agents/reviewer.md": None})
    outcome = repo.check("not-loaded", "--staged")
    assert (outcome.paths, outcome.levels) == ([store], ["warning"])


def test_what_is_meant_for_one_machine_is_found_until_git_leaves_it_out(repo):
    local = [".claude/agent-memory-local", "CLAUDE.local.md"]
    repo.commit({f"{local[0]}/reviewer/a.md": note("a"), local[1]: note("b"), "CLAUDE.md": note("c")})
    assert repo.check("local-only").paths == local
    repo.git("rm", "-rq", "--cached", *local)
    repo.commit({".gitignore": "\n".join(local)})
    assert repo.check("local-only").paths == []


def test_a_rule_of_clines_in_plain_text_is_checked_for_secrets(repo):
    repo.commit({".clinerules/a.md": note(), ".clinerules/keys.txt": f"Use {TOKEN}.\n"})
    assert repo.check("secret").paths == [".clinerules/keys.txt"]


def test_a_copy_of_another_project_holds_no_instructions_in_an_agents_home_alone(repo):
    copy = {f"tool/{name}": note(name) for name in ("LICENSE", "CONTRIBUTING.md", "AGENTS.md", "web/AGENTS.md")}
    repo.commit(copy | {"AGENTS.md": note()})
    assert checked(repo) == ["AGENTS.md", "tool/AGENTS.md", "tool/web/AGENTS.md"]
    repo.commit({"SOUL.md": note("soul")})
    assert [path for path in checked(repo) if "AGENTS" in path] == ["AGENTS.md"]
