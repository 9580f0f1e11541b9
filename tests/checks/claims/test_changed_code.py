import pytest

from support import STORE, prose

NOTE = f"{STORE}/sync.md"


@pytest.fixture
def cited(repo):
    files = {"src/sync.py": prose("sync", 60), "src/queue.py": prose("queue", 60)}
    repo.commit({NOTE: "`src/sync.py` drains `src/queue.py` in order.\n", **files}, days_ago=30)
    return repo


def grow(repo, days_ago=5, **lines):
    grown = {f"src/{name}.py": prose(name, 60) + prose((name, days_ago), count) for name, count in lines.items()}
    return repo.commit(grown, days_ago=days_ago)


def test_two_cited_files_changed_by_fifty_lines(cited):
    commit = grow(cited, sync=50, queue=70)
    [finding] = cited.check("code-changed").findings
    assert (finding["line"], finding["data"]["commit"]) == (None, commit)
    assert [(f["path"], f["lines"]) for f in finding["data"]["files"]] == [("src/queue.py", 70), ("src/sync.py", 50)]


@pytest.mark.parametrize("option", ["min_files = 1", "min_lines = 49"])
def test_less_is_enough_only_by_an_option(cited, option):
    grow(cited, sync=49, queue=70)
    assert cited.check("code-changed").findings == []
    cited.write({"memlint.toml": f"[rules.code-changed]\n{option}\n"})
    assert cited.check("code-changed").paths == [NOTE]


def test_it_is_a_note_and_with_a_base_stays_one(cited):
    base = cited.commit({"memlint.toml": '[rules.code-changed]\nlevel = "error"\n'}, days_ago=20)
    grow(cited, sync=50, queue=70)
    assert cited.check("code-changed").levels == ["error"]
    assert cited.check("code-changed", "--base", base).levels == ["note"]


def test_verify_clears_it_until_the_code_moves_again(cited):
    grow(cited, sync=50, queue=70)
    assert cited.run("verify", NOTE, "--now", "2026-05-29").code == 0
    assert cited.check("code-changed").findings == []
    grow(cited, days_ago=1, sync=50, queue=70)
    assert cited.check("code-changed").paths == [NOTE]
