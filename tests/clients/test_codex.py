"""What memlint says of Codex, held against the real one."""

import shutil
from datetime import UTC, datetime

import pytest

from clients.codex import citing
from clients.harness import read, shell
from support import note

STORE = ".codex/memories"
SUMMARY = f"{STORE}/memory_summary.md"
MEMORIES = {SUMMARY: note("summary"), f"{STORE}/MEMORY.md": note("memory")}


def lines(size, filler="x", name="entry"):
    """Numbered lines of exactly this many bytes."""
    text, number = "", 0
    while len(text.encode()) < size - 300:
        text, number = f"{text}- {name}-{number:04} {filler * 40}.\n", number + 1
    return f"{text}- {name}-last ".ljust(size - 2 - len(text.encode()) + len(text), "y") + ".\n"


def unsent(text, sent):
    """The numbers of the lines that did not arrive whole."""
    return [number for number, line in enumerate(text.splitlines(), 1) if line not in sent]


def cuts(repo):
    return {f["path"]: f["line"] for f in repo.check("load-limit").findings if f["line"]}


def at_home(codex, repo):
    """People commit a copy of the folder that Codex keeps in their home."""
    shutil.copytree(repo.root / STORE, codex.memory_folder)
    codex.use_memories()


@pytest.mark.parametrize(("size", "filler"), [(32_770, "x"), (40_000, "x"), (40_000, "é"), (40_000, "🙂")])
def test_agents_md_is_cut_at_the_line_that_load_limit_names(codex, repo, size, filler):
    text = lines(size, filler)
    repo.commit({"AGENTS.md": text})
    assert cuts(repo) == {"AGENTS.md": unsent(text, codex.run(repo).loaded)[0]}


def test_an_agents_md_that_just_fits_loads_whole(codex, repo):
    repo.commit({"AGENTS.md": lines(32_768)})
    assert (cuts(repo), unsent(lines(32_768), codex.run(repo).loaded)) == ({}, [])


def test_a_nested_agents_md_gets_what_the_root_leaves(codex, repo):
    root, nested = lines(20_000), lines(20_000, name="web")
    repo.commit({"AGENTS.md": root, "web/AGENTS.md": nested})
    loaded = codex.run(repo, folder="web").loaded
    assert unsent(root, loaded) == []
    assert cuts(repo) == {"web/AGENTS.md": unsent(nested, loaded)[0]}


@pytest.mark.parametrize("filler", ["x", "é"])
def test_the_summary_loses_its_middle_from_the_line_that_load_limit_names(codex, repo, filler):
    text = lines(16_000, filler)
    repo.commit(MEMORIES | {SUMMARY: text})
    at_home(codex, repo)
    lost = unsent(text, codex.run(repo).loaded)
    assert cuts(repo) == {SUMMARY: lost[0]}
    assert lost[-1] < text.count("\n")


def test_a_summary_that_just_fits_loads_whole_and_memory_md_not_at_all(codex, repo):
    summary, searched = lines(10_001), lines(60_000, name="searched")
    repo.commit({SUMMARY: summary, f"{STORE}/MEMORY.md": searched})
    at_home(codex, repo)
    loaded = codex.run(repo).loaded
    assert (cuts(repo), unsent(summary, loaded)) == ({}, [])
    assert "searched-0000" not in loaded


@pytest.mark.parametrize("code_mode", [True, False])
def test_reads_and_citations_are_imported_from_the_rollout(codex, repo, code_mode):
    at_project, at_codex, cited, listed = (f"rollout_summaries/{name}.md" for name in ("a", "b", "c", "d"))
    names = (at_project, at_codex, cited, listed)
    repo.commit(MEMORIES | {f"{STORE}/{name}": note(name) for name in names}, days_ago=10)
    at_home(codex, repo)
    codex.code_mode = code_mode
    # Codex has pruned the summaries that it did not write, so one is put back before it is read.
    steps = [
        read(f"{STORE}/{at_project}"),
        shell(f"cd {STORE} && install -D {at_codex} {codex.memory_folder / at_codex}"),
        read(f"{codex.memory_folder / at_codex}"),
        shell(f"ls {STORE}/{listed}"),
    ]
    codex.run(repo, steps, answer=citing(cited))
    for _ in range(2):
        assert repo.attempt("memlint", "usage", "import").code == 0
        memories = repo.status("--now", datetime.now(UTC).isoformat())
        assert [memories[f"{STORE}/{name}"]["recall_count"] for name in names] == [1, 1, 1, 0]
