import os
import select
import signal
import subprocess
from functools import partial

import pytest

from support import MEMLINT, STORE, ago, indexed, note

pty = pytest.importorskip("pty", reason="this system has no pseudo-terminals")
DRIFTED, EXPIRED, OLD = (f"{STORE}/{name}.md" for name in ("drifted", "expired", "old"))
QUESTION = "Is this still true? "


@pytest.fixture
def doubtful(repo):
    repo.commit({OLD: note("old")}, days_ago=300)
    files = {OLD: note("old"), EXPIRED: note("expired", ttl="7d"), DRIFTED: "Tokens are checked in `src/auth.js`.\n"}
    repo.commit(indexed(files) | {"src/auth.js": "export const check = 1;\n"}, days_ago=20)
    repo.move("src/auth.js", "src/auth.ts", days_ago=2)
    return repo


class Terminal:
    def __init__(self, repo):
        self._screen, own = pty.openpty()
        # Only a controlling terminal turns Ctrl-C into a signal; a session leader gets one by opening it.
        command = ["sh", "-c", 'exec "$@" <"$0" >"$0" 2>&1', os.ttyname(own), *MEMLINT, "review", "--now", ago(0)]
        # Tests that were started in the background would pass on their deafness to Ctrl-C.
        listening = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
        self._own = own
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
    assert f"[2/3] {EXPIRED}" in terminal.press("f")
    assert "[f]ix" not in terminal.shown
    terminal.press("y")
    terminal.press("a", "last one")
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
    terminal.press("p", "last one")
    for number in (3, 2, 1):
        assert f"[{number}/3]" in terminal.press("u")
    terminal.press("q", "Nothing was changed")
    assert terminal.close() == 0
    assert doubtful.git("status", "--porcelain") == ""


def test_without_a_terminal_the_queue_is_printed_most_harmful_first(doubtful):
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
