"""What memlint says of Claude Code, held against the real one."""

import re
from datetime import UTC, datetime

import pytest

from clients.harness import edit, read, shell
from support import STORE, gone, indexed, note, notes

INDEX, DEPLOY, STYLE, UNREAD = (f"{STORE}/{name}.md" for name in ("MEMORY", "deploy", "style", "unread"))
MEMORIES = indexed({DEPLOY: note("deploy"), STYLE: note("style"), UNREAD: note("unread")})


def entries(count, filler=""):
    return "".join(f"- entry-{number:03} {filler}.\n" for number in range(count))


def index_of(characters):
    """The last line break is not counted."""
    rest = entries(100, "x" * 230)
    return "#" * (characters - len(rest)) + "\n" + rest


def entries_in(text):
    """The client sends the index as a block quote."""
    return re.findall(r"^(?:> )?(- entry-.*)", text, re.MULTILINE)


def recalls(repo):
    """The client dates its records by the clock, so they are counted at the real time."""
    memories = repo.status("--now", datetime.now(UTC).isoformat())
    return {path: memories[path]["recall_count"] for path in (DEPLOY, STYLE, UNREAD)}


@pytest.mark.parametrize(
    "index",
    [
        pytest.param(entries(201), id="lines"),
        pytest.param(entries(150, "x" * 200), id="characters"),
        pytest.param(entries(150, "é" * 200), id="an accent is one character"),
        pytest.param(entries(150, "🙂" * 100), id="an emoji is two"),
        pytest.param(index_of(25_001), id="one character over"),
        pytest.param("---\nname: index\n---\n\n" + entries(210), id="front matter"),
        pytest.param("# Index\n<!--\nunseen\n-->\n" + entries(210), id="a comment"),
    ],
)
def test_the_index_is_cut_at_the_line_that_load_limit_names(claude, repo, index):
    repo.commit({INDEX: index, DEPLOY: note()})
    claude.keep_memories_in(repo.root / STORE)
    [finding] = repo.check("load-limit").findings
    before_the_cut = "\n".join(index.split("\n")[: finding["line"] - 1])
    assert finding["level"] == "error"
    assert entries_in(claude.run(repo).loaded) == entries_in(before_the_cut) != entries_in(index)


@pytest.mark.parametrize("index", [entries(200), index_of(25_000)], ids=["lines", "characters"])
def test_an_index_that_just_fits_loads_whole(claude, repo, index):
    repo.commit({INDEX: index, DEPLOY: note()})
    claude.keep_memories_in(repo.root / STORE)
    assert repo.check("load-limit").levels == ["warning"]
    assert entries_in(claude.run(repo).loaded) == entries_in(index) != []


def test_reads_and_shell_reads_are_imported_from_the_transcript(claude, repo):
    repo.commit(MEMORIES, days_ago=10)
    claude.run(repo, [read(DEPLOY), shell(f"cat {STYLE}"), shell(f"ls {UNREAD}")])
    assert repo.attempt("memlint", "usage", "import").code == 0
    assert recalls(repo) == {DEPLOY: 1, STYLE: 1, UNREAD: 0}


def test_a_read_before_an_edit_is_not_imported(claude, repo):
    repo.commit({**MEMORIES, STYLE: "Use tabs.\n"}, days_ago=10)
    claude.keep_memories_in(repo.root / STORE)
    claude.run(repo, [read(DEPLOY), read(STYLE), edit(STYLE, "tabs", "spaces")])
    assert repo.read(STYLE) == "Use spaces.\n"
    assert repo.attempt("memlint", "usage", "import").code == 0
    assert recalls(repo) == {DEPLOY: 1, STYLE: 0, UNREAD: 0}


def test_a_read_that_the_hook_recorded_counts_once_after_an_import(claude, repo):
    repo.commit(MEMORIES, days_ago=10)
    assert repo.attempt("memlint", "init", "--agent-hook", "--no-import-usage").code == 0
    claude.run(repo, [read(DEPLOY)])
    assert recalls(repo) == {DEPLOY: 1, STYLE: 0, UNREAD: 0}
    assert repo.attempt("memlint", "usage", "import").code == 0
    assert recalls(repo) == {DEPLOY: 1, STYLE: 0, UNREAD: 0}


def test_the_hooks_note_on_an_old_memory_reaches_the_model(claude, repo):
    repo.commit({**MEMORIES, DEPLOY: note("deploy", expires="2026-05-01"), "README.md": note()}, days_ago=60)
    assert repo.attempt("memlint", "init", "--agent-hook", "--no-import-usage").code == 0
    by_tool, by_shell, no_memory = claude.run(repo, [read(DEPLOY), shell(f"cat {STYLE}"), read("README.md")]).results
    assert f"memlint: the memory {DEPLOY} was last changed" in by_tool
    assert "expired after 2026-05-01" in by_tool
    assert f"memlint: the memory {STYLE} was last changed" in by_shell
    assert "memlint" not in no_memory


def test_the_hook_tells_the_model_of_a_loss_as_it_starts(claude, repo):
    memories = notes(8)
    repo.commit(indexed(memories), days_ago=10)
    assert repo.attempt("memlint", "init", "--agent-hook", "--no-import-usage").code == 0
    assert "memlint restore" not in claude.run(repo).loaded
    repo.write(gone(list(memories)[:7]))
    assert "memlint restore" in claude.run(repo).loaded
