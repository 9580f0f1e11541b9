import pytest

from support import STORE, notes

NOTE = f"{STORE}/auth.md"
TEXT = "Tokens are checked in `src/auth.js:49`, as [the guide](guide.md) says.\nIt stops at `MAX_TRIES = 3`.\n"


@pytest.fixture
def old(repo):
    code = {"src/auth.js": "export const check = 1;\n", "src/other.js": "export const other = 2;\n"}
    repo.commit({NOTE: TEXT, **notes(5), **code}, days_ago=200)
    return repo


def is_stale_committed_or_not(repo):
    uncommitted = NOTE in repo.check("stale").paths
    repo.commit(days_ago=1)
    assert (NOTE in repo.check("stale").paths) == uncommitted
    return uncommitted


@pytest.mark.parametrize("member", ["", ".check()"])
def test_a_repointed_path_does_not_make_a_memory_fresh(old, member):
    old.write({NOTE: TEXT.replace(":49", member)})
    old.commit(days_ago=200)
    old.move("src/auth.js", "lib/session.js", days_ago=2)
    old.run("check", "--fix")
    assert "lib/session.js" in old.read(NOTE)
    assert is_stale_committed_or_not(old)


@pytest.mark.parametrize(
    ("before", "after", "is_upkeep"),
    [
        (":49", ":79", True),
        ("guide.md", "guides/tokens.md", True),
        ("= 3", "= 5", True),
        ("says.", "says. <!-- memlint: ignore dead-path -->", True),
        ("Tokens", "<!-- memlint: ignore-file dead-path -->\nTokens", True),
        ("checked", "signed", False),
        ("src/auth.js", "src/other.js", False),
        (":49`, as", ":79`, but not as", False),
    ],
)
def test_only_an_edit_that_someone_meant_makes_it_fresh(old, before, after, is_upkeep):
    old.write({NOTE: TEXT.replace(before, after)})
    assert is_stale_committed_or_not(old) == is_upkeep


@pytest.mark.parametrize(("own_words", "is_upkeep"), [("", True), ("They expire in an hour.\n", False)])
def test_a_sweep_counts_only_where_it_did_more(old, own_words, is_upkeep):
    old.write({path: f"Licensed under MIT.\n\n{text}" for path, text in {NOTE: TEXT + own_words, **notes(5)}.items()})
    assert is_stale_committed_or_not(old) == is_upkeep


def test_an_instruction_file_is_never_stale(repo):
    repo.commit({"AGENTS.md": TEXT, NOTE: TEXT}, days_ago=200)
    assert repo.check("stale").paths == [NOTE]
