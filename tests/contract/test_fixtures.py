"""Every fixture, and every documented attribute of what it gives."""

import json
import sqlite3
from contextlib import closing
from datetime import date, timedelta
from operator import attrgetter

import pytest

import memlint
from support import NOW, STORE, ago, gone, indexed, note, notes, prose

A, B, INDEX = f"{STORE}/a.md", f"{STORE}/b.md", f"{STORE}/MEMORY.md"


def fields(value, kind, names):
    assert isinstance(value, kind)
    return attrgetter(*names.split())(value)


def before(days):
    return NOW - timedelta(days=days)


def usage(repo, *events):
    """Events are (path, days ago, event, query)."""
    records = [{"path": path, "time": ago(days), "event": kind, "query": query} for path, days, kind, query in events]
    repo.write({"log.jsonl": "".join(f"{json.dumps(record)}\n" for record in records)})
    return "--usage", "log.jsonl"


def test_the_clock(repo, ask):
    repo.commit({A: note()})
    assert ask(lambda now, today: (now, now.utcoffset(), today)) == {".": (NOW, timedelta(0), date(2026, 6, 1))}


@pytest.mark.parametrize(("flags", "text"), [([], b"disk"), (["--staged"], b"index"), (["--rev", "HEAD"], b"commit")])
def test_tree(repo, ask, flags, text):
    repo.commit({A: note(), "README.md": "Hello.\n", "code.py": "commit"})
    repo.stage({"code.py": "index"})
    repo.write({"code.py": "disk"})

    def question(tree):
        assert isinstance(tree, memlint.Tree)
        assert "code.py" in tree and "absent.py" not in tree
        assert list(tree.markdown(STORE)) == list(tree.markdown(folder=STORE)) == [A]
        return sorted(tree.paths), tree.read("code.py"), tree.read(path="code.py")

    assert ask(question, *flags) == {".": ([A, "README.md", "code.py"], text, text)}


def test_stores_and_memories(repo, ask):
    repo.commit({A: note("a"), ".serena/memories/b.md": note("b")})
    found = ask(lambda stores, memories: (sorted(s.path for s in stores), sorted(m.path for m in memories)))
    assert found == {".": ([STORE, ".serena/memories"], [A, ".serena/memories/b.md"])}


def test_store(repo, ask):
    brief, context = "memory-bank/projectbrief.md", "memory-bank/activeContext.md"
    repo.commit({**indexed({A: note()}), brief: note("brief"), context: note("context")})

    def question(store):
        files = (store.files, store.always_loaded, store.durable, store.guarded)
        held = [sorted(set(paths) & set(store.files)) for paths in files]
        return *fields(store, memlint.Store, "path layout count index"), *held

    found = ask(question)
    assert found[STORE] == (STORE, "claude", 2, INDEX, [INDEX, A], [INDEX], [], [INDEX])
    assert found["memory-bank"][:7] == ("memory-bank", "memory-bank", 2, None, *[[context, brief]] * 2, [brief])


def test_memory(repo, ask):
    text = "---\ntype: project\ncount: 3\nnothing:\ntags: [a, 1]\nowner: {name: x}\n---\nThe body.\n"
    journal = f"{STORE}/2026-05-01.md"
    repo.commit(indexed({A: text, B: note("b", status="archived"), journal: note("journal")}))
    found = ask(lambda memory: fields(memory, memlint.Memory, "path store.path text body body_line type"))
    assert found[A] == (A, STORE, text, "The body.\n", 8, "project")
    lines, meta, key_lines = ask(lambda memory: (memory.lines, memory.meta, memory.key_lines))[A]
    assert lines == text.split("\n")
    assert meta == {"type": "project", "count": "3", "nothing": None, "tags": ["a", "1"], "owner": {"name": "x"}}
    assert (key_lines["type"], key_lines["tags"]) == (2, 5)
    assert ask(lambda memory: (memory.is_index, memory.is_journal, memory.is_inactive)) == {
        A: (False, False, False),
        INDEX: (True, False, False),
        journal: (False, True, False),
        B: (False, False, True),
    }


def test_previous(repo, ask):
    base = repo.commit({A: "First.\n"})
    repo.commit({A: "Second.\n"})
    repo.commit({A: "Third.\n", B: note()})

    def question(previous):
        return previous and fields(previous, memlint.Memory, "path text")

    assert ask(question) == {A: (A, "Second.\n"), B: None}
    assert ask(question, "--base", base) == {A: (A, "First.\n"), B: None}


def test_age(repo, ask):
    first = repo.commit({A: note("first"), B: note("b")}, days_ago=50)
    last = repo.commit({A: note("last", last_verified=ago(5))}, days_ago=20)
    assert ask(lambda age: fields(age, memlint.Age, "created modified verified commit")) == {
        A: (before(50), before(20), before(5), last),
        B: (before(50), before(50), None, first),
    }


def test_expiry_and_stale_after_days(repo, ask):
    repo.commit(indexed({A: note("a", expires="2026-05-01"), B: note("b", stale_after_days=7, ttl_days=10)}))
    found = ask(lambda expiry: expiry and fields(expiry, memlint.Expiry, "date line is_fixed reason"))
    assert found[A][:3] == (date(2026, 5, 1), 2, True) and "expires" in found[A][3]
    assert (found[B][:3], found[INDEX]) == ((date(2026, 6, 11), 3, False), None)
    assert ask(lambda stale_after_days: stale_after_days) == {A: None, B: 7, INDEX: None}


def test_standing(repo, ask):
    keys = {"plain": {}, "pin": {"pinned": "true"}, "snooze": {"snoozed_until": "2026-07-01"}, "user": {"type": "user"}}
    repo.commit({f"{STORE}/{name}.md": note(name, **header) for name, header in keys.items()})
    assert ask(lambda standing: fields(standing, memlint.Standing, "pinned snoozed_until durable exemption")) == {
        f"{STORE}/plain.md": (False, None, False, None),
        f"{STORE}/pin.md": (True, None, False, "pinned"),
        f"{STORE}/snooze.md": (False, date(2026, 7, 1), False, "snoozed"),
        f"{STORE}/user.md": (False, None, True, "durable"),
    }


def test_recall_and_times_ignored(repo, ask):
    repo.commit({A: note()}, days_ago=50)
    log = usage(repo, (A, 9, "read", ""), (A, 9, "cited", "x"), (A, 5, "surfaced", "y"), (A, 2, "ignored", "y"))
    numbers = ask(lambda recall: fields(recall, memlint.Recall, "count shown ignored queries diversity spacing"), *log)
    assert numbers[A] == pytest.approx((4, 3, 1, 2, 0.6, 0.8254), abs=1e-4)
    last, uses, days, covered = ask(lambda recall: (recall.last, recall.uses, recall.days, recall.covered), *log)[A]
    assert last.date() == before(2).date()
    assert [use.date() for use in uses] == [before(n).date() for n in (9, 9, 5)]
    assert list(days) == [before(n).date() for n in (9, 5, 2)]
    assert list(covered) == [before(n).date() for n in range(9, 1, -1)]
    assert ask(lambda times_ignored: times_ignored, *log) == {A: 1}
    assert ask(lambda times_ignored: times_ignored, *usage(repo, (A, 9, "read", ""))) == {}


def test_salience(repo, ask):
    repo.commit({A: note("a", type="project"), B: note("b")}, days_ago=30)

    def question(salience):
        return fields(salience, memlint.Salience, "value half_life_days reason")

    assert ask(question) == {}
    value, half_life, reason = ask(question, *usage(repo, (B, 30, "read", ""), (B, 0, "read", "")))[A]
    assert (value, half_life) == (0.5, 30) and "30" in reason


def test_facts(repo, ask):
    repo.commit({A: note()})
    with closing(sqlite3.connect(repo.root / "facts.db")) as database, database:
        database.execute(
            "CREATE TABLE facts (id, predicate, object_literal, status, scope, created_at, last_recalled_at)"
        )
        database.execute("INSERT INTO facts VALUES (7, 'uses', 'make', 'active', 'global', ?, ?)", (ago(40), ago(3)))
    names = "id scope text created last_recalled"
    found = ask(lambda facts: [fields(fact, memlint.Fact, names) for fact in facts], "--usage", "facts.db")
    assert found == {".": [(7, "global", "uses make", before(40), before(3))]}


def test_links(repo, ask):
    repo.commit({A: note("a"), B: note("b"), INDEX: "- [A](a.md)\n- [B](b.md)\nSee [this](never.md).\n"})
    repo.move(B, f"{STORE}/c.md")
    names = "line target path is_entry is_broken was_broken renamed_to"
    assert ask(lambda links: [fields(link, memlint.Link, names) for link in links], "--base", "HEAD~")[INDEX] == [
        (1, "a.md", A, True, False, False, None),
        (2, "b.md", B, True, True, False, f"{STORE}/c.md"),
        (3, "never.md", f"{STORE}/never.md", False, True, True, None),
    ]
    whole, renamed, absent = ask(lambda links: [link.fix for link in links])[INDEX]
    line, old, new = fields(renamed, memlint.Fix, "line old new")
    assert (whole, absent, line, "- [B](b.md)".replace(old, new)) == (None, None, 2, "- [B](c.md)")


def test_header_faults(repo, ask):
    repo.commit({A: note("a", description="Deploy: use staging"), B: note("b", name="b", expires="whenever")})
    names = "line key is_fatal cause fix"
    found = ask(lambda header_faults: [fields(fault, memlint.HeaderFault, names) for fault in header_faults])
    (fatal,), (lesser,) = found[A], found[B]
    assert fatal[:3] == (2, "description", True) and '"Deploy: use staging"' in fatal[4].new
    assert lesser[:3] == (3, "expires", False) and "expires" in lesser[3] and lesser[4] is None


def test_orphans(repo, ask):
    repo.commit({**indexed({A: note("a")}), B: note("b")})
    found = ask(lambda orphans: [fields(memory, memlint.Memory, "path text") for memory in orphans])
    assert found == {STORE: [(B, note("b"))]}


def test_twins(repo, ask):
    repo.commit({A: note(), f"{STORE}/a-copy.md": note()})
    assert ask(lambda twins: list(map(tuple, twins))) == {STORE: [(f"{STORE}/a-copy.md", A, 1)]}


def test_unreadable_files(repo, ask):
    repo.commit({A: note(), B: b"\0\1\2 binary"})
    causes = ask(lambda unreadable_files: dict(unreadable_files))[STORE]
    assert list(causes) == [B] and causes[B].strip()


def test_secrets(repo, ask, token):
    repo.commit({A: f"Release with\n{token}\nand again {token}\nor {token[:-4]}Zq7x\n"})
    lines, kinds, hashes = zip(*ask(lambda secrets: list(secrets))[A], strict=True)
    assert lines == (2, 3, 4) and all("GitHub" in kind for kind in kinds)
    assert hashes[0] == hashes[1] != hashes[2] and token not in hashes[0]


def test_dead_paths_and_dead_symbols(repo, ask):
    code = {"src/auth.js": prose("auth"), "src/util.py": "def quick_sort(items):\n    return sorted(items)\n"}
    repo.commit(code, days_ago=30)
    repo.commit({A: "Tokens are checked in `src/auth.js`.\n\nSort with `quick_sort()`.\n"}, days_ago=20)
    changed = {"src/auth.js": None, "src/auth.ts": prose("auth"), "src/util.py": "LIMIT = 1\n"}
    commit = repo.commit(changed, days_ago=10)
    repo.commit({B: "Tokens are checked in `src/auth.js`.\n"})

    def described(citations):
        names = "cited line target commit renamed_to doubt fate fix"
        return [fields(citation, memlint.DeadCitation, names) for citation in citations]

    paths = ask(lambda dead_paths: described(dead_paths))
    ((*path, fate, fix),), ((*_, doubt, _, _),) = paths[A], paths[B]
    assert path == ["src/auth.js", 1, "src/auth.js", commit, "src/auth.ts", None]
    assert commit[:7] in fate and doubt.strip()
    assert (fix.line, "`src/auth.js`".replace(fix.old, fix.new)) == (1, "`src/auth.ts`")
    ((*symbol, fate, fix),) = ask(lambda dead_symbols: described(dead_symbols))[A]
    assert (symbol, fix) == (["quick_sort()", 3, "quick_sort", commit, None, None], None) and commit[:7] in fate


def described_losses(losses):
    names = "path kind is_error previous current percent lost commit_id existing"
    return [fields(loss, memlint.Loss, names) for loss in losses]


def test_wipes(repo, ask):
    repo.commit(notes(10), days_ago=9)
    commit = repo.commit(gone(notes(8)), days_ago=8)
    repo.commit({f"{STORE}/note-009.md": note("edited")}, days_ago=1)

    def question(losses):
        assert isinstance(losses, memlint.Losses)
        assert not losses.wipes(window=1, window_days=1)
        assert not losses.wipes(threshold_percent=90, warn_percent=90)
        assert not losses.wipes(threshold_percent=90, warn_files=9)
        assert [loss.is_error for loss in losses.wipes(min_files=11)] == [False]
        return described_losses(losses.wipes())

    assert ask(question) == {".": [(STORE, "drop", True, 10, 2, 80, list(notes(8)), commit, False)]}
    assert ask(lambda losses: [loss.existing for loss in losses.wipes()], "--base", "HEAD~") == {".": [True]}


def test_overwrites(repo, ask):
    repo.commit({**notes(10), A: note("a", lines=12)}, days_ago=9)
    commit = repo.commit({A: "TODO\n"}, days_ago=8)
    repo.commit({B: note("b")}, days_ago=1)

    def question(losses):
        assert not losses.overwrites(window=1, window_days=1)
        return described_losses(losses.overwrites())

    assert ask(question) == {".": [(A, "stub", True, 12, 1, pytest.approx(100, abs=1), [A], commit, False)]}
