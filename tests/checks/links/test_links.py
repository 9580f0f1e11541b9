import unicodedata

import pytest

from support import STORE, indexed, note, notes

INDEX, A, B = f"{STORE}/MEMORY.md", f"{STORE}/a.md", f"{STORE}/b.md"


def lines(count):
    return "".join(f"- [Note](note-{n:03}.md)\n" for n in range(count))


def test_an_index_of_201_lines_names_what_falls_off(repo):
    repo.commit(notes(201) | {INDEX: lines(201)})
    (finding,) = repo.check("load-limit").findings
    assert (finding["level"], finding["line"], finding["data"]["dropped"]) == ("error", 201, [f"{STORE}/note-200.md"])
    assert "note-200.md" in finding["message"]


@pytest.mark.parametrize(
    ("path", "text", "levels"),
    [
        (INDEX, ("漢" * 100 + "\n") * 100, []),
        (INDEX, ("😀" * 130 + "\n") * 100, ["error"]),
        (INDEX, "line\n" * 179, []),
        (INDEX, "line\n" * 180, ["warning"]),
        (INDEX, "---\na: b\n---\n<!--\nnot\nloaded\n-->\n" + "line\n" * 200, ["warning"]),
        (A, "line\n" * 300, []),
        ("MEMORY.md", "line\n" * 300, []),
        ("MEMORY.md", "line\n" * 4001, ["error"]),
    ],
    ids=range(8),
)
def test_each_agents_limit_is_in_its_own_unit(repo, path, text, levels):
    repo.commit({path: text, "memory/2026-05-01.md": note()})
    assert repo.check("load-limit").levels == levels


def test_lettas_limit_comes_from_its_config(repo):
    repo.commit({"system/me.md": note(description="me", lines=9), ".memfs.config.json": '{"maxFileCharacters": 200}'})
    assert repo.check("load-limit").levels == ["error"]


@pytest.mark.parametrize(("count", "code"), [(205, 0), (211, 1)])
def test_an_index_that_is_over_already_is_new_only_if_more_falls_off(repo, count, code):
    repo.commit(notes(211) | {INDEX: lines(210)})
    repo.stage({INDEX: lines(count)})
    outcome = repo.check("load-limit", "--staged")
    assert (outcome.code, outcome.json["summary"]["existing"]) == (code, 1 - code)


def test_a_dead_entry_is_an_error_and_a_dead_link_a_warning(repo):
    repo.commit(
        {
            INDEX: "- [A](a.md)\n- [Gone](gone.md)\n",
            A: "See [this](nothing.md).\n",
            ".serena/memories/s.md": "`mem:none`",
        }
    )
    assert [(f["path"], f["level"]) for f in repo.check("broken-link").findings] == [
        (INDEX, "error"),
        (A, "warning"),
        (".serena/memories/s.md", "warning"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "[[The Name]] [[my_note|alias]] [[My-Note#part]] [[tips]]",
        "`[[ -f x ]]` and `[a](b.md)`\n```\n[[ -f x ]]\n[a](b.md)\n```\n<!-- [a](b.md) -->",
        "[a](my%20note.md) [b](<my note.md#part>) [c](#here) [d](https://example.invalid/x.md)",
        "[a](private.md) [b](../../README.md) [c](/home/someone/else.md) [d](topics/<name>.md)",
        "[a](C:/Users/sam/plan.md) [b](e:\\work\\notes.md)",
        f"[a]({unicodedata.normalize('NFD', 'café.md')})",
    ],
)
def test_links_that_work_or_are_no_links(repo, text):
    files = {f"{STORE}/{name}.md": note(name) for name in ("feedback_tips", "café")}
    repo.commit(
        files | {A: text, f"{STORE}/my note.md": note(name="the-name"), ".gitignore": "private.md", "README.md": "Hi"}
    )
    assert repo.check("broken-link").findings == []


def test_an_index_that_is_mostly_dead_is_one_finding(repo):
    repo.commit(notes(3) | {INDEX: lines(193)})
    (finding,) = repo.check("broken-link").findings
    assert finding["message"].startswith("190 of its 193 entries")
    repo.stage({INDEX: lines(8)})
    assert repo.check("broken-link", "--staged").findings == []


def test_an_orphan_is_what_no_chain_from_the_index_reaches(repo):
    repo.commit(
        {
            INDEX: "- [Topics](topics/index.md)\n- see `b.md`\n",
            f"{STORE}/topics/index.md": "- [[deep]]\n",
            f"{STORE}/topics/deep.md": note("deep"),
            A: note("a"),
            B: note("b"),
            f"{STORE}/done.md": note("done", status="done"),
        }
        | notes(2, ".serena/memories")
    )
    assert repo.check("orphan").paths == [A]


def test_fix_follows_a_rename_in_each_style_of_link(repo):
    serena = ".serena/memories"
    repo.commit(indexed({A: note("a"), B: "[[a]], [x](./a.md#top), [[ab]]\n"}) | {f"{STORE}/ab.md": note("ab")})
    repo.commit({f"{serena}/one.md": note("one"), f"{serena}/two.md": "Read `mem:one`.\n"})
    repo.move(A, f"{STORE}/topics/new name.md")
    repo.move(f"{serena}/one.md", f"{serena}/x/first.md")
    assert repo.check("broken-link", "--fix").findings == []
    assert "(topics/new%20name.md)" in repo.read(INDEX)
    assert repo.read(B) == "[[new name]], [x](./topics/new%20name.md#top), [[ab]]\n"
    assert repo.read(f"{serena}/two.md") == "Read `mem:x/first`.\n"


def test_one_run_fixes_links_that_repeat_and_interleave(repo):
    repo.commit({A: note("a"), B: note("b"), f"{STORE}/c.md": "[1](a.md) [2](b.md) [3](a.md) [4](b.md)\n"})
    repo.move(A, f"{STORE}/x.md")
    repo.move(B, f"{STORE}/y.md")
    assert repo.check("broken-link", "--fix").findings == []
    assert repo.read(f"{STORE}/c.md") == "[1](x.md) [2](y.md) [3](x.md) [4](y.md)\n"


def test_fix_mends_the_links_of_a_memory_that_moved(repo):
    repo.commit({A: note("a") + "[b](b.md)\n", f"{STORE}/x/keep.md": "[b](b.md) and more\n", f"{STORE}/x/b.md": note()})
    repo.move(f"{STORE}/x/keep.md", f"{STORE}/y/keep.md")
    assert repo.check("broken-link", "--fix").paths == [A]
    assert repo.read(f"{STORE}/y/keep.md") == "[b](../x/b.md) and more\n"


def test_a_staged_fix_is_staged_and_leaves_older_faults_alone(repo):
    repo.commit({B: note("b", description="PR #1")})
    repo.stage({A: note("a", description="PR #2")})
    assert repo.check("", "--staged", "--fix").findings == []
    assert repo.git("status", "--porcelain") == f"A  {A}"
    assert '"PR #2"' in repo.read(A)


def test_fix_drops_only_an_entry_that_repeats_another_exactly(repo):
    repo.commit({A: note(), INDEX: "- [A](a.md)\r\n- [A](a.md)\r\n- [A](a.md): more\r\n"})
    assert len(repo.check("duplicate").findings) == 2
    assert len(repo.check("duplicate", "--fix").findings) == 1
    assert repo.read(INDEX) == "- [A](a.md)\r\n- [A](a.md): more\r\n"


@pytest.mark.parametrize(
    ("log", "text"), [("2026-05-01.md", note()), ("decisions.md", f"## Queues\n{note(1)}## Caches\n{note(2)}")]
)
def test_entries_that_say_different_things_may_lead_to_one_log(repo, log, text):
    entries = f"- [Queues]({log})\n- [Caches]({log})\n"
    repo.commit({f"{STORE}/{log}": text, INDEX: entries})
    assert repo.check("duplicate").findings == []
    repo.commit({INDEX: f"{entries}- [Caches]({log})\n"})
    assert "on line 2" in repo.check("duplicate").findings[0]["message"]


@pytest.mark.parametrize(
    "text",
    [
        "- [Title](file.md) - one line about it",
        "- Add entries, e.g. [Deploys](deploys.md)",
        "- [A](a.md): redone in [[v1.2 recount]]",
        "Still to write: [[v1.2 recount]]",
    ],
)
def test_an_example_and_a_name_that_never_was_are_notes(repo, text):
    repo.commit({A: note(), INDEX: f"- [A](a.md)\n{text}\n"})
    assert repo.check("broken-link").levels == ["note"]


@pytest.mark.parametrize("name", ["b", "Old Title", "tips"])
def test_a_wikilink_that_once_led_to_a_memory_is_a_warning(repo, name):
    tips = f"{STORE}/feedback_tips.md"
    repo.commit({A: f"See [[{name}]].\n", B: note("b"), tips: note("t"), f"{STORE}/c.md": note(name="old-title")})
    repo.stage({B: None, tips: None, f"{STORE}/c.md": note(name="new-title")})
    assert repo.check("broken-link", "--staged").levels == ["warning"]
    repo.commit()
    assert repo.check("broken-link").levels == ["warning"]


def test_a_wikilink_that_is_an_entry_is_an_error(repo):
    repo.commit({A: note(), INDEX: "- [[a]]\n- [[deploys]]: how we ship\n"})
    assert repo.check("broken-link").levels == ["error"]


def test_serenas_global_memories_are_outside_the_project(repo):
    repo.commit({".serena/memories/s.md": "Follow `mem:global/style`.\n"})
    assert set(repo.check("broken-link").levels) <= {"note"}


def test_a_fact_that_points_to_a_listed_memory_is_no_second_entry(repo):
    repo.commit({A: note(), INDEX: "- Never deploy on Friday. See [why](a.md).\n- [Deploys](a.md)\n"})
    assert repo.check("duplicate").findings == []


def test_the_memory_that_serena_seeds_may_name_one_that_was_never_written(repo):
    repo.commit({".serena/memories/memory_maintenance.md": "# Memory Maintenance\n\nStart from `mem:core`.\n"})
    assert repo.check("broken-link").findings == []
