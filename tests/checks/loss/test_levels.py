"""The level that each kind of lost text gets."""

import pytest

from support import STORE, gone, indexed, note, notes, prose

LOSS = "wipe or overwrite"
INDEX = f"{STORE}/MEMORY.md"
ERROR, WARNING = [("overwrite", "error")], [("overwrite", "warning")]
WORKSPACE = {f"memory/2026-05-{day}.md": prose(day, 30) for day in range(10, 30)} | {
    "MEMORY.md": prose("memory", 60),
    "SOUL.md": prose("soul", 30),
    "IDENTITY.md": prose("identity", 5),
}


def long_notes(count, lines=20, store=STORE):
    return {path: prose(path, lines) for path in notes(count, store)}


def some(files, count, text):
    return dict.fromkeys(list(files)[:count], text)


def restated(text, step=2):
    """Some of its words, in another order."""
    words = text.replace(".", "").split()[::-step]
    return "".join(f"{' '.join(words[start : start + 8])}.\n" for start in range(0, len(words), 8))


def verdicts(repo, before, change, *flags):
    """Those of a staged change, which must be the same once it is committed, with a base and without."""
    repo.commit(before, days_ago=3)
    repo.stage(change)
    staged = repo.check(LOSS, "--staged", *flags).verdicts
    repo.commit(days_ago=1)
    assert repo.check(LOSS, "--base", "HEAD^", *flags).verdicts == staged
    assert repo.check(LOSS, *flags).verdicts == staged
    return staged


@pytest.mark.parametrize("text", [b"\0" * 900, "<p>502 Bad Gateway: the reply was not valid.</p>\n" * 40])
@pytest.mark.parametrize("lines", [3, 20])
def test_every_memory_zeroed_or_replaced_is_one_error(repo, text, lines):
    files = long_notes(10, lines)
    assert verdicts(repo, indexed(files), some(files, 10, text)) == ERROR


@pytest.mark.parametrize("option", ["wipe.threshold_percent=80", "wipe.level=off", "wipe.level=warning"])
@pytest.mark.parametrize("blanked", [4, 6])
def test_the_options_of_wipe_do_not_blind_overwrite(repo, option, blanked):
    files = long_notes(10)
    assert ERROR[0] in verdicts(repo, files, some(files, blanked, ""), "-o", option)


def test_a_rule_that_runs_alone_stands_down_for_no_other(repo):
    repo.commit(long_notes(10))
    repo.stage(some(notes(10), 8, ""))
    assert [repo.check(rule, "--staged").code for rule in ("wipe", "overwrite")] == [1, 1]


def test_the_threshold_of_wipe_still_allows_a_deletion(repo):
    assert verdicts(repo, notes(10), gone(notes(6)), "-o", "wipe.threshold_percent=80") == [("wipe", "warning")]


def test_deleting_the_two_memories_that_hold_most_of_the_text_is_an_error(repo):
    assert verdicts(repo, notes(10) | long_notes(2, 40), gone(notes(2))) == [("wipe", "error")]


@pytest.mark.parametrize("text", [prose("other", 10), prose("other", 90), prose("memory", 10)])
def test_most_of_a_file_that_always_loads_is_an_error(repo, text):
    assert verdicts(repo, WORKSPACE, {"MEMORY.md": text}) == ERROR


def test_each_guarded_file_that_is_reset_is_an_error(repo):
    reset = {path: prose(f"new {path}", 12) for path in ("MEMORY.md", "SOUL.md", "IDENTITY.md")}
    assert verdicts(repo, WORKSPACE, reset) == 3 * ERROR


def test_most_of_a_pinned_memory_is_an_error(repo):
    path = f"{STORE}/rules.md"
    assert verdicts(repo, long_notes(5) | {path: note("a", 6, pinned="true")}, {path: note("b", 6)}) == ERROR


@pytest.mark.parametrize("name", ["log.md", "deploys.md"])
def test_most_of_another_long_memory_is_a_warning(repo, name):
    path = f"{STORE}/{name}"
    assert verdicts(repo, long_notes(29, 8) | {path: prose("log", 80)}, {path: prose("new", 15)}) == WARNING


def test_twenty_memories_are_a_warning_that_names_them(repo):
    assert verdicts(repo, notes(140), gone(notes(23))) == [("wipe", "warning")]
    assert repo.check(LOSS).findings[0]["data"]["lost"] == list(notes(23))


def test_half_of_a_small_store_may_go_with_its_entries(repo):
    files = long_notes(8)
    assert verdicts(repo, indexed(files), indexed(dict(list(files.items())[4:])) | some(files, 4, None)) == []


def test_an_index_that_is_cut_short_is_an_error_and_one_that_is_reworded_is_nothing(repo):
    files = indexed(notes(20))
    reworded = "".join(f"- [{prose(path, 1)[:-2]}]({path.rpartition('/')[2]})\n" for path in notes(20))
    assert verdicts(repo, files, {INDEX: reworded}) == []
    assert verdicts(repo, {}, {INDEX: "".join(reworded.splitlines(keepends=True)[:2])}) == ERROR


def test_notes_restated_in_a_new_store_are_a_warning(repo):
    files = long_notes(3)
    new = {f".serena/memories/topic-{n}.md": restated(text) for n, text in enumerate(files.values())}
    assert verdicts(repo, files, gone(files) | new) == [("wipe", "warning")]
    assert "rewrite" in repo.check(LOSS).findings[0]["message"]


@pytest.mark.parametrize("store", [STORE, ".serena/memories"])
def test_a_rewrite_never_softens_the_count_alarm(repo, store):
    texts = list(notes(30).values())
    condensed = {f"{store}/part-{n}.md": restated("".join(texts[n::5])) for n in range(5)}
    assert verdicts(repo, notes(30), gone(notes(30)) | condensed) == [("wipe", "error")]


@pytest.mark.parametrize(("path", "level"), [("MEMORY.md", "warning"), ("memory/topic.md", "note")])
def test_a_condensed_file_is_one_level_milder(repo, path, level):
    text = prose("topic", 60)
    assert verdicts(repo, WORKSPACE | {path: text}, {path: restated(text, 6)}) == [("overwrite", level)]


def test_a_translation_is_known_by_its_names(repo):
    english, other = (
        "".join(f"{prose((language, n), 1)[:-2]} `retry_{n}`\n" for n in range(20)) for language in ("en", "xx")
    )
    assert verdicts(repo, WORKSPACE | {"MEMORY.md": english}, {"MEMORY.md": other}) == WARNING


def test_lines_that_are_cut_short_are_no_rewrite(repo):
    files = long_notes(5)
    cut = {path: "".join(f"{line[:20]}\n" for line in text.splitlines()) for path, text in files.items()}
    assert verdicts(repo, files, cut) == ERROR


def test_text_that_another_memory_holds_already_is_not_lost(repo):
    path, text = f"{STORE}/part.md", prose("part", 40)
    assert verdicts(repo, long_notes(3) | {path: text, f"{STORE}/all.md": text + prose("b")}, {path: "Moved.\n"}) == []


def test_a_word_changed_in_each_chinese_line_loses_little(repo):
    lines = ["".join(chr(0x4E00 + 40 * line + place) for place in range(40)) for line in range(60)]
    files = {f"{STORE}/{n}.md": "\n".join(lines[n::3]) for n in range(3)}
    assert verdicts(repo, files, {path: text.replace("\n", "了\n") for path, text in files.items()}) == []


@pytest.mark.parametrize("name", ["activeContext.md", "today.md", "backups/2026-05-01.md"])
@pytest.mark.parametrize("text", ["", None, prose("other", 5)])
def test_a_file_that_is_rewritten_by_design_raises_nothing(repo, name, text):
    path = f"{STORE}/{name}"
    assert verdicts(repo, notes(3) | {path: prose("old", 80)}, {path: text}) == []


def test_a_store_that_is_moved_to_another_agent_loses_nothing(repo):
    moved = indexed(notes(10))
    new = {path.replace(STORE, ".serena/memories"): text for path, text in moved.items()}
    assert verdicts(repo, moved, gone(moved) | new) == []


def test_cuts_that_add_up_to_over_half_fail_once(repo):
    files, codes = long_notes(10, 40), []
    repo.commit(files, days_ago=5)
    for lines in (30, 22, 15, 12):
        repo.commit({path: prose(path, lines) for path in files})
        codes.append(repo.check(LOSS, "--base", "HEAD^").code)
    assert codes == [0, 0, 1, 0]
    (finding,) = repo.check(LOSS).findings
    assert (finding["level"], finding["data"]["drop_percent"]) == ("error", 70)
    assert [loss["level"] for loss in repo.run("history", "--format", "json").json["losses"]] == ["error"]
    repo.run("restore")
    assert repo.check(LOSS).findings == []


def test_a_store_that_is_replaced_a_little_at_a_time_fails(repo):
    repo.commit(long_notes(10, 8), days_ago=5)
    for count in (2, 4, 6):
        repo.commit(some(notes(10), count, prose("error page", 12)))
    assert repo.check(LOSS).verdicts == repo.check(LOSS, "--base", "HEAD^").verdicts == ERROR


def test_a_file_that_always_loads_cannot_be_cut_a_little_at_a_time(repo):
    repo.commit(WORKSPACE, days_ago=5)
    for lines in (36, 20, 12):
        repo.commit({"MEMORY.md": prose("memory", lines)})
    assert repo.check(LOSS).verdicts == repo.check(LOSS, "--base", "HEAD^").verdicts == ERROR


def test_an_overwrite_among_many_appends_is_found(repo):
    path, text = f"{STORE}/2026-05-01.md", ""
    repo.commit(long_notes(5, 40))
    for turn in range(24):
        text = prose("anew", 13) if turn == 12 else text + prose(turn, 1)
        repo.commit({path: text})
    assert repo.check(LOSS).paths == [path]


@pytest.mark.parametrize("way_out", [["restore"], ["accept", "--reason", "Obsolete"]])
def test_deleting_the_only_copies_is_as_if_the_memories_went_now(repo, way_out):
    repo.commit(notes(10), days_ago=200)
    repo.run("archive", *notes(9))
    repo.commit(days_ago=190)
    for turn in range(13):
        repo.commit({f"{STORE}/note-009.md": prose("kept", turn + 1)}, days_ago=100)
    repo.git("rm", "-rq", ".memlint/archive")
    for flags in ([], ["--staged"]):
        (finding,) = repo.check(LOSS, *flags).findings
        assert (finding["level"], finding["data"]["lost"]) == ("error", list(notes(9)))
    repo.run(*way_out, "--staged")
    assert repo.check(LOSS, "--staged").code == 0


INSTRUCTIONS = prose("instructions", 100)


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"CLAUDE.md": ""}, ERROR),
        ({"CLAUDE.md": prose("instructions", 15) + "[Rest of the file stays the same...]\n"}, ERROR),
        ({"CLAUDE.md": prose("other", 100)}, WARNING),
        ({"CLAUDE.md": None}, [("wipe", "warning")]),
        ({"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": INSTRUCTIONS}, []),
        ({"CLAUDE.md": None, "AGENTS.md": INSTRUCTIONS}, []),
    ],
)
@pytest.mark.parametrize(
    "others", [{}, {"MEMORY.md": note("index"), "a.md": note("a", name="a", description="d", type="user")}]
)
def test_an_instruction_file(repo, change, expected, others):
    assert verdicts(repo, others | {"CLAUDE.md": INSTRUCTIONS}, change) == expected


def test_an_instruction_file_may_become_a_link(repo):
    repo.commit({"CLAUDE.md": INSTRUCTIONS})
    repo.git("mv", "CLAUDE.md", "AGENTS.md")
    (repo.root / "CLAUDE.md").symlink_to("AGENTS.md")
    repo.stage({})
    assert repo.check(LOSS, "--staged").findings == repo.check(LOSS).findings == []


def test_instruction_files_are_in_no_count(repo):
    rules = {f".claude/rules/{n}.md": prose(n, 5) for n in range(8)}
    assert verdicts(repo, notes(3) | rules, gone(rules)) == 8 * [("wipe", "warning")]


HERMES = {".hermes/memories/USER.md": "Likes tea.\n§\nWorks at night.\n"}
ENTRIES = prose("entries", 28).splitlines()


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        (ENTRIES[:5], ERROR),
        (restated("\n".join(ENTRIES), 6).splitlines(), ERROR),
        (ENTRIES[:20], []),
        ([" ".join(ENTRIES[n::5]) for n in range(5)], []),
    ],
)
def test_entries_are_counted_as_memories(repo, entries, expected):
    path = ".hermes/memories/MEMORY.md"
    assert verdicts(repo, HERMES | {path: "\n§\n".join(ENTRIES)}, {path: "\n§\n".join(entries)}) == expected


def test_codex_may_prune_its_summaries(repo):
    core = {f".codex/memories/{name}.md": prose(name, 30) for name in ("MEMORY", "memory_summary", "raw_memories")}
    summaries = long_notes(24, store=".codex/memories/rollout_summaries")
    assert verdicts(repo, core | summaries, gone(summaries) | {".codex/memories/raw_memories.md": ""}) == []


@pytest.mark.parametrize("text", [None, ""])
def test_a_core_file_of_letta_may_not_go(repo, text):
    core = {f"{name}.md": note(name, 4, name=name, description="d") for name in ("persona", "human", "project")}
    files = core | {"MEMORY.md": "# Memory\n\n- [Persona](persona.md)\n", ".memfs.config.json": "{}"}
    assert [level for _, level in verdicts(repo, files, {"persona.md": text})] == ["error"]


def test_a_memory_that_is_replaced_every_time_is_a_note(repo):
    repo.commit(long_notes(5))
    for turn in range(4):
        repo.commit({f"{STORE}/last-session.md": prose(turn, 20)})
    assert repo.check(LOSS).levels == ["note"]


def test_a_store_whose_text_and_files_went_long_ago_is_only_a_note(repo):
    repo.commit(indexed(long_notes(5)), days_ago=400)
    repo.commit(gone(notes(2)), days_ago=390)
    repo.commit(gone(list(indexed(notes(5)))[2:]), days_ago=380)
    assert repo.check(LOSS).levels == ["note"]


@pytest.mark.parametrize("path", ["CLAUDE.md", "AGENTS.md"])
def test_blanking_one_of_two_equal_instruction_files_is_an_error(repo, path):
    assert verdicts(repo, {"CLAUDE.md": INSTRUCTIONS, "AGENTS.md": INSTRUCTIONS}, {path: ""}) == ERROR


def test_filling_in_a_short_starter_text_is_no_error(repo):
    files = {f"system/{name}.md": note(name, 3, description="d") for name in ("persona", "human", "project")}
    assert verdicts(repo, files, {"system/human.md": note("real", 2, description="d")}) == WARNING


def test_a_staged_change_that_removes_no_text_reads_no_history(repo, tmp_path, monkeypatch):
    repo.commit(notes(101))
    for text, reads in ((notes(1)[f"{STORE}/note-000.md"] + "More.\n", False), ("Less.\n", True)):
        repo.stage({f"{STORE}/note-000.md": text})
        monkeypatch.setenv("GIT_TRACE", str(trace := tmp_path / f"trace-{reads}"))
        assert repo.check(LOSS, "--staged").code == 0
        assert ("git log " in trace.read_text()) == reads


@pytest.mark.parametrize("text", ["", b"\0" * 400])
def test_blanking_the_only_copies_is_as_if_they_were_deleted(repo, text):
    repo.commit(notes(10), days_ago=9)
    repo.run("archive", *notes(9))
    copies = {f".memlint/archive/{path}.archived": text for path in notes(9)}
    assert verdicts(repo, {}, copies) == [("wipe", "error")]
