from support import STORE, indexed, memlint, note, notes, prose


def loads(repo):
    return {load["agent"]: load for load in repo.run("status", "--format", "json").json["start_loads"]}


def test_status_shows_what_each_agent_loads_and_how_it_grew(repo):
    repo.commit({"CLAUDE.md": "é" * 1000, "web/CLAUDE.md": note(), "AGENTS.md": "a" * 70}, days_ago=90)
    repo.commit({"CLAUDE.md": "é" * 1500}, days_ago=40)
    repo.commit({"CLAUDE.md": "é" * 1500 + "\n@style.md", "style.md": "s" * 490}, days_ago=5)
    claude, codex = loads(repo)["Claude Code"], loads(repo)["Codex"]
    assert (claude["files"], claude["characters"]) == ({"CLAUDE.md": 1510, "style.md": 490}, 2000)
    assert [sample["characters"] for sample in claude["history"]] == [1000, 1500, 2000]
    assert (claude["growth_30_days"], codex["characters"], codex["growth_30_days"]) == (500, 70, 0)
    row = next(line for line in repo.run("status").out.splitlines() if line.startswith("Claude Code"))
    assert row.split()[2:] == ["2,000", "2", "▄▆█", "+500", "1,000", "on", "2026-03-03"]
    assert "2,000 in 2 files, +500 in 30 days" in repo.run("check", "--format", "html").out


def test_a_long_history_is_sampled_from_end_to_end(repo):
    for size in range(1, 26):
        repo.commit({"AGENTS.md": "a" * size}, days_ago=26 - size)
    sizes = [sample["characters"] for sample in loads(repo)["Codex"]["history"]]
    assert (len(sizes), sizes[0], sizes[-1]) == (10, 1, 25)


def test_a_shallow_clone_claims_no_growth(repo, tmp_path):
    repo.commit({"AGENTS.md": note()}, days_ago=90)
    repo.commit({"AGENTS.md": note(lines=4)}, days_ago=1)
    assert loads(repo.clone(tmp_path / "shallow", "--depth=1"))["Codex"]["growth_30_days"] is None


def test_a_folder_outside_git_has_a_size_and_no_trend(tmp_path):
    (tmp_path / "AGENTS.md").write_text("Use tabs.")
    [load, *_] = memlint("status", "--format", "json", ".", cwd=tmp_path).json["start_loads"]
    assert (load["characters"], load["history"], load["growth_30_days"]) == (9, [], None)


def test_blanked_instructions_raise_the_alarm_of_their_own_store_alone(repo):
    repo.commit(notes(3) | {"AGENTS.md": note("a", 40), "web/AGENTS.md": note("web", 400)}, days_ago=5)
    repo.commit({"AGENTS.md": ""})
    stores = repo.run("status", "--format", "json").json["stores"]
    assert {store["path"]: store["alarm"] for store in stores} == {".": True, STORE: False}


def test_status_says_what_kind_of_file_never_goes_stale(repo):
    repo.commit({"AGENTS.md": prose("rules"), **indexed({f"{STORE}/2026-01-02.md": prose("day")})}, days_ago=200)
    rows = [line.partition("200d")[2].strip() for line in repo.run("status").out.splitlines() if "200d" in line]
    assert sorted(rows) == ["index", "instruction file", "journal"]
