import pytest

from support import STORE, notes, prose

MEMORY = f"{STORE}/retries.md"
APP = prose("app", lines=70)


def remember(repo, text, others=0):
    repo.commit({"src/app.py": APP, **notes(others)}, days_ago=30)
    repo.commit({MEMORY: f"{text}\n"}, days_ago=20)


@pytest.mark.parametrize(
    ("written", "fixed"),
    [
        ("`app.py:49`", "`app.py:79`"),
        ("src/app.py:49-53", "src/app.py:79-83"),
        ("[here](../../src/app.py#L49-L53)", "[here](../../src/app.py#L79-L83)"),
        ("`app.py` (lines 49-53)", "`app.py` (lines 79-83)"),
        ("line 49 of `app.py`", "line 79 of `app.py`"),
    ],
)
def test_text_that_moved_far_is_reported_and_renumbered(repo, written, fixed):
    remember(repo, f"Retries: {written}.")
    commit = repo.commit({"src/app.py": prose("top", lines=30) + APP}, days_ago=10)
    repo.commit({"src/app.py": repo.read("src/app.py") + prose("end")}, days_ago=5)
    (finding,) = repo.check("moved-line").findings
    assert (finding["level"], finding["data"]["commit"], finding["data"]["now"][:2]) == ("warning", commit, "79")
    repo.run("check", "--fix")
    assert repo.read(MEMORY) == f"Retries: {fixed}.\n"
    assert repo.check("moved-line").findings == []


@pytest.mark.parametrize("text", [prose("top") + APP, APP.replace(APP.split("\n")[48], "edited in place")])
def test_a_small_move_or_an_edit_in_place_is_nothing(repo, text):
    remember(repo, "Retries: `app.py:49`.")
    repo.commit({"src/app.py": text})
    assert repo.check("moved-line").findings == []


def test_text_that_is_gone_has_no_fix(repo):
    remember(repo, "Retries: `app.py:49`.")
    repo.commit({"src/app.py": prose("app", lines=20)})
    assert "was rewritten or removed" in repo.check("moved-line").findings[0]["message"]
    repo.run("check", "--fix")
    assert repo.git("status", "--short") == ""


def test_rewording_the_line_does_not_make_its_number_right(repo):
    remember(repo, "Retries: `app.py:49`.")
    repo.commit({"src/app.py": prose("top", lines=30) + APP}, days_ago=10)
    repo.commit({MEMORY: "Retries are set at `app.py:49`.\n"})
    assert repo.check("moved-line").levels == ["warning"]


def test_a_deleted_file_is_dead_path_s_alone(repo):
    remember(repo, "Retries: `src/app.py:49`.")
    repo.commit({"src/app.py": None})
    assert repo.check("moved-line or dead-path").verdicts == [("dead-path", "warning")]


@pytest.mark.parametrize("others", [0, 120], ids=["small", "large"])
def test_the_staged_change_that_moves_it_is_told(repo, others):
    remember(repo, "Retries: `app.py:49`.", others)
    repo.stage({"src/app.py": prose("top", lines=30) + APP})
    assert repo.check("moved-line", "--staged").levels == ["warning"]


@pytest.mark.parametrize(("flag", "reason"), [("--depth=1", "shallow"), ("--filter=blob:none", "lacks old versions")])
def test_a_clone_without_the_old_text_skips(repo, tmp_path, flag, reason):
    remember(repo, "Retries: `app.py:49`.")
    repo.commit({"src/app.py": prose("top", lines=30) + APP})
    repo.git("config", "uploadpack.allowFilter", "true")
    assert reason in repo.clone(tmp_path / "clone", flag).check("moved-line").skipped["moved-line"]


@pytest.mark.parametrize(("lines", "levels"), [("1", []), ("1-9", ["warning"])])
def test_line_one_stands_for_the_whole_file(repo, lines, levels):
    remember(repo, f"Retries: `app.py:{lines}`.")
    repo.commit({"src/app.py": prose("top", lines=30) + APP})
    assert repo.check("moved-line").levels == levels


@pytest.mark.parametrize(("label", "level"), [("**Example**:", "note"), ("**The retry**:", "warning")])
def test_a_line_in_an_example_may_be_made_up(repo, label, level):
    remember(repo, f"{label}\n```\nIt is at src/app.py:49\n```")
    repo.commit({"src/app.py": prose("new", lines=30) + APP})
    assert repo.check("moved-line").levels == [level]


def test_a_number_that_never_led_to_what_the_line_names_is_a_note(repo):
    remember(repo, "`retry_later` is at `app.py:49`.")
    repo.commit({"src/app.py": prose("top", lines=30) + APP})
    assert repo.check("moved-line").levels == ["note"]
