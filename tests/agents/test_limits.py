import json

import pytest

from memlint.checks.loading.startup import loaded_at_start
from memlint.engine.session import open_session
from memlint.engine.target import Request
from support import STORE, indexed, note, notes, prose

TOKEN = "ghp_" + "Zk3vQ8rT1mWx7LpB4nYc9HdF2sJg6UaE5oRi"
WORKSPACE = {"SOUL.md": note("soul"), "MEMORY.md": note("memory")}


def lines(count, width=100):
    """Each is `width` long with its line break, and unlike the others."""
    return "".join(f"{n} ".ljust(width - 1, "x") + "\n" for n in range(count))


def entries(count, seed="memory"):
    return "\n§\n".join(prose(f"{seed}{n}", 1).strip() for n in range(count))


def letta(**files):
    core = {f"{name}.md": note(name, 25, name=name, description="d") for name in ("persona", "human")}
    return core | {"MEMORY.md": "What I know.\n"} | files


def cuts(repo, *args):
    return [(f["path"], f["level"], f["line"]) for f in repo.check("load-limit", *args).findings]


def test_a_folder_of_no_known_agent_has_no_limit_but_keeps_its_index_checks(repo):
    repo.commit({"MEMORY.md": prose("long", 230)})
    assert repo.check().findings == []
    repo.commit(indexed(notes(230, "brain"), "brain") | {"brain/unlisted.md": note()})
    assert repo.check().verdicts == [("orphan", "warning")]


def test_claude_codes_own_folder_has_its_limit_whatever_it_holds(repo, home):
    (home / ".claude").mkdir()
    (home / ".claude/settings.json").write_text('{"autoMemoryDirectory": "~/brain"}')
    (home / "brain").mkdir()
    (home / "brain/MEMORY.md").write_text(prose("long", 230))
    assert cuts(repo, "--claude") == [("MEMORY.md", "error", 201)]


def test_a_link_from_claude_codes_folder_shows_whose_a_store_is(repo):
    (repo.root / ".claude").mkdir()
    (repo.root / STORE).symlink_to("../brain")
    repo.commit({"brain/MEMORY.md": prose("long", 230)})
    assert cuts(repo) == [("brain/MEMORY.md", "error", 201)]


@pytest.mark.parametrize("folder", [".codex/memories/", ""])
def test_a_codex_folder_is_counted_whole_and_only_its_summary_has_a_limit(repo, folder):
    files = {f"rollout_summaries/2026-05-{day:02}-work.md": note(day) for day in range(1, 25)}
    files |= {"MEMORY.md": prose("handbook", 2450), "memory_summary.md": note(), "skills/a/SKILL.md": note("skill")}
    repo.commit({folder + name: text for name, text in files.items()}, days_ago=200)
    outcome = repo.check()
    assert outcome.json["stores"] == [{"path": folder[:-1] or ".", "layout": "codex", "count": 26}]
    assert outcome.findings == []
    repo.commit({f"{folder}memory_summary.md": lines(120)})
    assert cuts(repo) == [(f"{folder}memory_summary.md", "note", 51)]


def test_codexs_instructions_share_one_limit_from_the_root_down(repo):
    repo.commit({"AGENTS.md": lines(200), "web/AGENTS.md": lines(150), "api/AGENTS.md": lines(10)})
    assert cuts(repo) == [("web/AGENTS.md", "warning", 128)]
    repo.commit({".codex/config.toml": "project_doc_max_bytes = 65_536\n"})
    assert cuts(repo) == []


def test_hermes_soul_is_guarded_before_there_are_memories(repo):
    repo.commit({".hermes/SOUL.md": entries(12)})
    repo.stage({".hermes/SOUL.md": ""})
    assert repo.check("", "--staged").verdicts == [("overwrite", "error")]


def test_hermes(repo):
    repo.commit({"memories/MEMORY.md": entries(28), "memories/USER.md": entries(5, "user")}, days_ago=200)
    outcome = repo.check()
    assert (outcome.json["stores"][0]["layout"], outcome.findings) == ("hermes", [])
    repo.stage({"memories/MEMORY.md": entries(5)})
    assert repo.check("", "--staged").code == 1
    repo.stage({"memories/MEMORY.md": (entries(28) + "\n§\n").ljust(2150, "x")})
    assert cuts(repo) == [("memories/MEMORY.md", "note", None)]
    repo.stage({"memories/MEMORY.md": (entries(28) + "\n§\n").ljust(2198, "😀")})
    assert cuts(repo) == [("memories/MEMORY.md", "warning", None)]
    repo.stage({"config.yaml": "memory:\n  memory_char_limit: 4000\n"})
    assert cuts(repo) == []
    repo.stage({"memories/USER.md": "Café".encode("cp1252")})
    assert repo.check("not-loaded").paths == ["memories/USER.md"]


@pytest.mark.parametrize("persona", [None, "", note(name="persona", description="d") + TOKEN])
def test_lettas_persona_is_guarded_in_its_current_layout(repo, persona):
    repo.commit(letta(), days_ago=2)
    assert repo.check().findings == []
    repo.stage({"persona.md": persona})
    assert repo.check("", "--staged").code == 1


def test_lettas_older_layout_has_no_limit_without_a_config(repo):
    repo.commit({"system/persona.md": note(description="d") + lines(300)})
    assert cuts(repo) == []


def test_lettas_limits_are_by_file_by_pattern_and_for_all_core_memory(repo):
    repo.commit(letta(**{"topic/MEMORY.md": "A.", "topic/a.md": lines(201), "b.md": lines(201)}))
    assert cuts(repo) == [("b.md", "error", 201), ("topic/a.md", "error", 201)]
    config = {"version": 1, "fileCharacterLimits": [{"pattern": "**/*.md", "maxCharacters": None}]}
    repo.commit({".memfs.config.json": json.dumps(config)})
    assert cuts(repo) == []
    repo.commit({"c.md": lines(450)})
    assert repo.check("load-limit").paths == ["c.md"]


def test_a_letta_limit_written_as_text_lifts_no_limit(repo):
    config = {"fileCharacterLimits": [{"pattern": "*.md", "maxCharacters": "5000"}]}
    repo.commit(letta(**{"b.md": lines(201), ".memfs.config.json": json.dumps(config)}))
    assert cuts(repo) == [("b.md", "error", 201)]
    (notice,) = repo.check().json["notices"]
    assert "maxCharacters is no whole number" in notice


@pytest.mark.parametrize(
    ("path", "text", "cause"),
    [
        (".memfs.config.json", '{"maxFileCharacters": 20,}', "does not parse"),
        (".memfs.config.json", '{"maxFileCharacters": NaN}', "no whole number"),
        (".codex/config.toml", 'project_doc_max_bytes = "big"', "no whole number"),
        ("config.yaml", "memory:\n\tmemory_char_limit: 20", "does not parse"),
    ],
)
def test_an_agents_config_that_cannot_be_used_is_named(repo, path, text, cause):
    repo.commit({path: text, "memories/MEMORY.md": entries(2)})
    (notice,) = repo.check().json["notices"]
    assert path in notice and cause in notice


def test_letta_shows_no_folder_without_an_index(repo):
    repo.commit(letta(**{"topic/a.md": note(name="a", description="d")}))
    assert repo.check("not-loaded").paths == ["topic"]


@pytest.mark.parametrize(
    ("path", "text", "level", "line"),
    [
        ("MEMORY.md", lines(230), "error", 150),
        ("SOUL.md", lines(330), "warning", 150),
        ("USER.md", lines(50), "warning", 30),
    ],
    ids=["memory", "soul", "user"],
)
def test_openclaw_cuts_the_middle(repo, path, text, level, line):
    repo.commit(WORKSPACE | {path: text})
    assert cuts(repo) == [(path, level, line)]


def test_openclaws_memory_gets_what_the_other_files_leave(repo):
    repo.commit({name: name + lines(170) for name in ("AGENTS.md", "SOUL.md", "IDENTITY.md", "MEMORY.md")})
    assert repo.check("load-limit").paths == ["MEMORY.md"]
    assert cuts(repo, "-o", "load-limit.openclaw_total_chars=90000") == []


@pytest.mark.parametrize("path", ["USER.md", "TOOLS.md"])
def test_a_token_in_an_openclaw_workspace_file(repo, path):
    repo.commit(WORKSPACE | {path: f"Use {TOKEN}.\n"})
    assert repo.check("secret").paths == [path]


def test_what_each_agent_is_given_at_the_start(repo):
    repo.commit(
        {
            "CLAUDE.md": "@AGENTS.md\n",
            "AGENTS.md": lines(400),
            "web/CLAUDE.md": note("web"),
            ".claude/rules/scoped.md": note("scoped", paths="web/**"),
            f"{STORE}/MEMORY.md": lines(250, 10),
        }
    )
    session = open_session(Request(paths=[str(repo.root)]))
    assert loaded_at_start(session, session.tree) == {
        "Claude Code": {"CLAUDE.md": 11, "AGENTS.md": 40_000, f"{STORE}/MEMORY.md": 1999},
        "Codex": {"AGENTS.md": pytest.approx(32_768, abs=1)},
    }


@pytest.mark.parametrize(("folder", "count"), [("", 0), (".hermes/", 1)])
def test_titled_pages_that_only_borrow_hermes_names_have_no_limit(repo, folder, count):
    repo.commit({f"{folder}memories/MEMORY.md": f"# Memory\n\n{'word ' * 600}", f"{folder}memories/USER.md": "# Ann\n"})
    assert len(cuts(repo)) == count


@pytest.mark.parametrize(("keys", "count"), [({}, 0), ({"memory": "project"}, 1)])
def test_a_subagent_with_no_memory_key_has_no_index_to_cut(repo, keys, count):
    definition = note("r", name="reviewer", description="Reviews", **keys)
    repo.commit({".claude/agents/reviewer.md": definition, ".claude/agent-memory/reviewer/MEMORY.md": lines(300, 20)})
    assert len(cuts(repo)) == count


@pytest.mark.parametrize(("live", "count"), [({}, 1), ({"memories/USER.md": entries(2, "user")}, 0)])
def test_a_leftover_beside_hermes_own_folder_has_no_limit(repo, live, count):
    repo.commit({"USER.md": entries(60, "old")} | live)
    assert len(cuts(repo)) == count
