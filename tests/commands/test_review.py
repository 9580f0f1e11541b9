import os
import select
import signal
import subprocess
from functools import partial

import pytest

from support import MEMLINT, STORE, ago, indexed, note

pty = pytest.importorskip("pty", reason="this system has no pseudo-terminals")
DRIFTED, EXPIRED, OLD = (f"{STORE}/{name}.md" for name in ("drifted", "expired", "old"))
QUESTION = "? "


@pytest.fixture
def doubtful(repo):
    repo.commit({OLD: note("old")}, days_ago=300)
    files = {OLD: note("old"), EXPIRED: note("expired", ttl="7d"), DRIFTED: "Tokens are checked in `src/auth.js`.\n"}
    repo.commit(indexed(files) | {"src/auth.js": "export const check = 1;\n"}, days_ago=20)
    repo.move("src/auth.js", "src/auth.ts", days_ago=2)
    return repo


class Terminal:
    def __init__(self, repo, typed_ahead=""):
        self._screen, own = pty.openpty()
        # Only a controlling terminal turns Ctrl-C into a signal; a session leader gets one by opening it.
        command = ["sh", "-c", 'exec "$@" <"$0" >"$0" 2>&1', os.ttyname(own), *MEMLINT, "review", "--now", ago(0)]
        # Tests that were started in the background would pass on their deafness to Ctrl-C.
        listening = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
        self._own = own
        os.write(self._screen, typed_ahead.encode())
        self._process = subprocess.Popen(command, cwd=repo.root, start_new_session=True, preexec_fn=listening)
        self.shown = self._read_to(QUESTION)

    def press(self, key, until=QUESTION):
        os.write(self._screen, key.encode())
        self.shown = self._read_to(until)
        return self.shown

    def _read_to(self, text):
        shown = b""
        while text.encode() not in shown:
            assert select.select([self._screen], [], [], 60)[0], shown.decode()
            shown += os.read(self._screen, 4096)
        return shown.decode()

    def close(self):
        code = self._process.wait(60)
        os.close(self._own)
        os.close(self._screen)
        return code


def test_a_review_takes_a_store_from_warnings_to_clean(doubtful):
    terminal = Terminal(doubtful)
    assert all(text in terminal.shown for text in (f"[1/3] {DRIFTED}", "Tokens are", "was renamed to", "20 days old"))
    assert all(text in terminal.shown for text in ("+ Tokens are checked in `src/auth.ts`.", "Apply this fix?"))
    assert f"[2/3] {EXPIRED}" in terminal.press("y")
    assert ("[f]ix" in terminal.shown, "Is this still true?" in terminal.shown) == (False, True)
    terminal.press("y")
    terminal.press("a", "[q]uit? ")
    assert "1 fixed, 1 verified, 1 archived" in terminal.press("q", "saved")
    assert terminal.close() == 0
    assert doubtful.check("", "--strict").code == 0


def test_ctrl_c_midway_loses_nothing(doubtful):
    terminal = Terminal(doubtful)
    terminal.press("s")
    terminal.press("z")
    assert "1 snoozed" in terminal.press("\x03", "saved")
    assert terminal.close() == 130
    assert doubtful.check().paths == [DRIFTED, OLD]


def test_every_answer_can_be_undone(doubtful, monkeypatch):
    monkeypatch.setenv("EDITOR", "sh -c 'echo Rewritten. > \"$0\"'")
    terminal = Terminal(doubtful)
    terminal.press("e")
    assert doubtful.read(DRIFTED) == "Rewritten.\n"
    terminal.press("a")
    terminal.press("p", "[q]uit? ")
    for number in (3, 2, 1):
        assert f"[{number}/3]" in terminal.press("u")
    terminal.press("q", "Nothing was changed")
    assert terminal.close() == 0
    assert doubtful.git("status", "--porcelain") == ""


def test_without_a_terminal_the_queue_is_printed(doubtful):
    queue = doubtful.run("review", "--format", "json").json["queue"]
    assert [(entry["path"], entry["findings"][0]["rule"]) for entry in queue] == [
        (DRIFTED, "dead-path"),
        (EXPIRED, "expired"),
        (OLD, "stale"),
    ]
    assert doubtful.run("review").out.startswith(f"1. {DRIFTED} (20 days old")


def test_use_moves_a_memory_up_the_queue(doubtful):
    doubtful.write({"log.csv": "path,time\n" + "".join(f"{EXPIRED},{ago(days)}\n" for days in range(9))})
    assert doubtful.run("review", "--usage", "log.csv").out.startswith(f"1. {EXPIRED}")


def test_no_amount_of_use_puts_age_before_evidence(doubtful):
    doubtful.write({"log.csv": "path,time\n" + "".join(f"{OLD},{ago(100 + n / 9)}\n" for n in range(300))})
    queue = doubtful.run("review", "--usage", "log.csv", "-k", "stale or dead-path", "--format", "json").json["queue"]
    assert [entry["path"] for entry in queue] == [DRIFTED, OLD]


def test_keys_typed_before_a_card_is_shown_are_dropped(doubtful):
    terminal = Terminal(doubtful, typed_ahead="a\n")
    assert "Nothing was changed" in terminal.press("q", "changed")
    assert terminal.close() == 0
    assert doubtful.git("status", "--porcelain") == ""


def test_a_key_typed_while_an_answer_is_carried_out_is_dropped(doubtful, monkeypatch):
    monkeypatch.setenv("EDITOR", "sh -c 'echo editing; until test -e ../go; do sleep 0.05; done'")
    terminal = Terminal(doubtful)
    terminal.press("e", "editing")
    terminal.press("a", "a")
    doubtful.write({"../go": ""})
    terminal.press("")
    terminal.press("q", "saved")
    assert terminal.close() == 0
    assert doubtful.git("status", "--porcelain") == ""


@pytest.mark.parametrize(("editor", "place"), [("nano", "+3 {}"), ("code", "--goto {}:3"), ("unheard-of", "{}")])
def test_the_editor_opens_at_the_line(repo, tmp_path, monkeypatch, editor, place):
    repo.commit({DRIFTED: "# Auth\n\nTokens are checked in `src/auth.js`.\n", "src/auth.js": "x", "src/b.js": "y"}, 9)
    repo.commit({"src/auth.js": None})
    (tmp_path / editor).write_text('#!/bin/sh\necho "opened $*."\n')
    (tmp_path / editor).chmod(0o755)
    monkeypatch.setenv("VISUAL", str(tmp_path / editor))
    terminal = Terminal(repo)
    assert ("Edit line 3?" in terminal.shown, "erify" in terminal.shown) == (True, False)
    assert f"opened {place.format(repo.root / DRIFTED)}." in terminal.press("y")
    terminal.press("q", "saved")
    terminal.close()


@pytest.mark.parametrize(
    ("text", "ignored"),
    [
        ("Use `src/auth.js`.\r\nMore.\r\n", "Use `src/auth.js`. <!-- memlint: ignore dead-path -->\r\nMore.\r\n"),
        ("| Use `src/auth.js` |\n", "| Use `src/auth.js` <!-- memlint: ignore dead-path --> |\n"),
        (
            "Run:\n```sh\nnode src/auth.js\n```\n",
            "Run: <!-- memlint: ignore-file dead-path -->\n```sh\nnode src/auth.js\n```\n",
        ),
    ],
)
def test_an_ignore_goes_where_it_works_and_breaks_nothing(repo, text, ignored):
    repo.commit({DRIFTED: text, "src/auth.js": "x", "src/b.js": "y"}, days_ago=9)
    repo.commit({"src/auth.js": None})
    terminal = Terminal(repo)
    assert ("in the whole file" in terminal.shown) == ("ignore-file" in ignored)
    terminal.press("i", "[q]uit? ")
    terminal.press("q", "saved")
    assert (terminal.close(), repo.read(DRIFTED), repo.check().findings) == (0, ignored, [])


def test_the_menu_says_when_an_ignore_would_hide_another_finding(repo):
    repo.commit({DRIFTED: "Use `src/a.js`.\nUse `src/b.js`.\n"} | {f"src/{n}.js": n for n in "abc"}, days_ago=9)
    repo.commit({"src/a.js": None}, days_ago=1)
    repo.commit({"src/b.js": None})
    terminal = Terminal(repo)
    assert "[i]gnore (also hides a finding on line 2)" in terminal.shown
    terminal.press("q", "changed")
    terminal.close()


@pytest.fixture
def moved(repo):
    """One commit moved a folder that five memories cite."""
    files = {f"{STORE}/m{n}.md": f"{note(n)}Use `lib/core/f{n}.py`.\n" for n in range(5)}
    repo.commit(files | {f"lib/core/f{n}.py": f"value = {n}\n" for n in range(5)}, days_ago=9)
    repo.move("lib/core", "src/core")
    return repo


@pytest.mark.parametrize("key", ["F", "I"])
def test_one_key_answers_a_whole_cause_and_one_undoes_it(moved, key):
    terminal = Terminal(moved)
    assert "The same cause is in 4 other memories" in terminal.shown
    assert "changed 5 memories" in terminal.press(key, "[q]uit? ")
    assert moved.check().findings == []
    assert "[1/5]" in terminal.press("u")
    assert moved.git("status", "--porcelain") == ""
    assert "[2/5]" in terminal.press("s")
    terminal.press("q", "Nothing was changed")
    assert terminal.close() == 0


def test_the_printed_queue_tells_of_a_shared_cause_once(moved):
    printed = moved.run("review").out
    assert printed.startswith("1. 5 findings in 5 memories have one cause")
    assert (printed.count("was renamed"), printed.count(f"in {STORE}/m")) == (1, 5)
