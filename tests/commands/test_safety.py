"""What holds for every command: it runs no stranger's code, prints no secret or traceback, and tramples no writer."""

import json
import os
import subprocess
import sys

import pytest

from memlint import redact
from support import MEMLINT, STORE, Repo, gone, indexed, memlint, note, notes

A = f"{STORE}/note-000.md"
TAIL = "Zq7Lm2Xc9Vb4Nn8Kd3" * 2
TOKEN, PASSWORD = f"ghp_{TAIL}", "Vq7mZt2kLw9x"


@pytest.mark.parametrize("is_cloned", [True, False], ids=["clone", "unpacked"])
def test_a_committed_git_folder_is_never_taken_for_a_repository(repo, tmp_path, is_cloned):
    mark = tmp_path / "ran"
    inner = {
        "HEAD": "ref: refs/heads/main\n",
        "objects/k": "",
        "refs/k": "",
        "config": "[core]\nrepositoryformatversion=0\nbare=false\nworktree=.\n",
    }
    repo.write(notes(3) | {f"{STORE}/{name}": text for name, text in inner.items()})
    repo.git("-C", STORE, "--git-dir=.", "add", "note-000.md")
    config = f'{inner["config"]}[filter "x"]\nclean="touch {mark}; cat"\n'
    repo.commit({f"{STORE}/config": config, f"{STORE}/.gitattributes": "*.md filter=x\n"})
    clone = repo.clone(tmp_path / "clone")
    if not is_cloned:
        (clone.root / ".git").rename(tmp_path / "elsewhere")
    assert clone.check("", STORE).json["stores"][0]["count"] == 3
    for command in (["check"], ["status"], ["restore"], ["check", "--code", "."]):
        memlint(*command, cwd=clone.root / STORE)
    call = {"cwd": str(clone.root), "tool_name": "Read", "tool_input": {"file_path": str(clone.root / A)}}
    subprocess.run([*MEMLINT, "hook"], input=json.dumps(call), text=True, capture_output=True)
    assert not mark.exists()


def test_a_real_bare_repository_in_a_working_tree_is_still_one(repo):
    repo.commit(notes(3))
    repo.git("clone", "-q", "--bare", ".", "copy.git")
    repo.commit(notes(5) | {".gitignore": "copy.git\n"})
    assert Repo(repo.root / "copy.git").check().json["stores"][0]["count"] == 3


def test_no_command_or_format_prints_a_secret(repo):
    named = f"{STORE}/{TOKEN}.md"
    text = f"[y](Bearer%20{TOKEN}.md) postgres://app:{PASSWORD}@db.corp.test/main\n"
    repo.commit(notes(3) | {named: note(type=TOKEN), A: text}, days_ago=200, message=TOKEN)
    repo.write({"log.jsonl": json.dumps({"time": f"at some point {TOKEN}", "path": A}) + "\n"})
    formats = ["text", "json", "github", "markdown", "sarif", "junit", "html"]
    reports = [word for name in formats for word in ("--report", f"{name}:out/{name}")]
    commands = [
        ["check", "-v", *reports],
        ["check", "--usage", "log.jsonl"],
        ["check", "--collect-only"],
        ["check", f"--{TOKEN}"],
    ]
    commands += [["status"], ["status", "--format", "json"], ["review"], ["explain", named], ["archive", named]]
    outputs = [outcome.out + outcome.err for outcome in (repo.run(*command) for command in commands)]
    for output in [*outputs, *(repo.read(f"out/{name}") for name in formats)]:
        assert (TAIL[:10] in output, PASSWORD in output, "[redacted" in output) == (False, False, True), output
    assert all(json.loads(repo.read(f"out/{name}")) for name in ("json", "sarif"))


@pytest.mark.parametrize(
    "text", [f"'{TOKEN[:16]}'", f"\x1b[1mhf_{TAIL[:34]}", f"a\\nnpm\\_{TAIL}", f"'x://a:{TAIL[:12]}'"]
)
def test_a_secret_that_is_cut_short_or_escaped_is_blanked(text):
    assert TAIL[:8] not in redact(text)


def test_ordinary_names_are_not_blanked():
    text = "task-admin-notes-2026.md hf_mistral7b.md npm_lifecycle_event http://localhost:8080/@me ASIAPACIFICREGION"
    assert redact(text) == text


@pytest.mark.parametrize(
    ("url", "levels"),
    [
        (f"postgres://app:{PASSWORD}@db.corp.test/main", ["warning"]),
        (f"redis://:{PASSWORD}@localhost:6379", ["warning"]),
        (f"https://me:{TOKEN}@git.corp.test/x", ["error"]),
        ("postgres://user:password@localhost/db", []),
        ("postgres://shop:shop_dev@db:5432/shop", []),
        ("postgres://app:${DB_PW}@db.corp.test/main", []),
        ("postgres://app:<pw>@db.corp.test/main", []),
        ("https://corp.test:8443/@team", []),
    ],
    ids=range(8),
)
def test_a_password_in_a_url_is_a_warning_and_a_placeholder_is_nothing(repo, url, levels):
    repo.commit({A: f"Connect with `{url}`.\n"})
    assert repo.check("secret").levels == levels


@pytest.mark.parametrize(
    ("script", "code", "said"),
    [
        pytest.param(
            '"$@" >/dev/full',
            2,
            "cannot write the output",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full"),
        ),
        ('"$@" >&- <&-', 0, ""),
        ('"$@" | true', 0, ""),
        ('mkdir z; cd z; rmdir ../z; "$@"', 2, "no longer exists"),
        (f'rm {STORE}/*; LC_ALL=C PYTHONUTF8=0 PYTHONCOERCECLOCALE=0 "$@" restore', 0, "né.md"),
    ],
)
def test_odd_surroundings_give_no_traceback(repo, script, code, said):
    repo.commit({f"{STORE}/{name}.md": note(name) for name in ("a", "b", "né")})
    outcome = repo.attempt("sh", "-c", script, "-", *MEMLINT)
    assert (outcome.code, said in outcome.out, "Error" in outcome.out) == (code, True, False), outcome.out


@pytest.mark.parametrize("module", ["click", "memlint.engine.run"])
def test_an_early_ctrl_c_gives_no_traceback(repo, module):
    program = (
        "import os, signal, sys; from memlint.__main__ import main\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        f"sys.addaudithook(lambda e, a: e == 'import' and a[0] == {module!r} and os.kill(os.getpid(), signal.SIGINT))\n"
        "sys.exit(main())"
    )
    outcome = repo.attempt(sys.executable, "-c", program)
    assert (outcome.code in (130, -2), outcome.out.strip()) == (True, "")


def test_archives_at_once_leave_a_sound_index_and_no_lock_file(repo):
    repo.commit(indexed(notes(8)))
    running = [subprocess.Popen([*MEMLINT, "archive", p], cwd=repo.root, stdout=subprocess.DEVNULL) for p in notes(6)]
    assert [process.wait() for process in running] == [0] * 6
    assert repo.read(f"{STORE}/MEMORY.md") == "- [note-006.md](note-006.md)\n- [note-007.md](note-007.md)\n"
    assert {os.path.splitext(p)[1] for p in repo.git("ls-files", "-o").split()} == {".json", ".archived"}


def test_instruction_files_are_not_archived_nor_counted_as_memories(repo):
    repo.commit(notes(2) | {"CLAUDE.md": note("rules")})
    outcome = repo.run("archive", "CLAUDE.md", A)
    assert (outcome.code, "holds instructions" in outcome.err, repo.git("status", "--porcelain")) == (2, True, "")
    assert "2 memories and 1 instruction file" in repo.run("check", "--staged").out


def test_an_instruction_file_has_no_error_for_an_ordinary_fault(repo):
    repo.commit({"CLAUDE.md": "---\ndescription: a: b\n---\n[x](gone.md)\n@gone/too.md\n", "AGENTS.md": b"\0\1"})
    outcome = repo.check()
    assert (outcome.code, "warning" in outcome.levels) == (0, True)


def test_every_deleted_memory_is_named_even_below_the_alarm(repo):
    repo.commit(notes(10))
    repo.move(f"{STORE}/note-009.md", f"{STORE}/renamed.md")
    repo.write(gone(notes(4)))
    assert repo.check().json["deleted"] == repo.check("", "--base", "HEAD^").json["deleted"] == list(notes(4))
    for flags in (["-v"], ["--format", "markdown"]):
        outcome = repo.run("check", "--base", "HEAD^", *flags)
        assert (outcome.code, all(path in outcome.out for path in notes(4))) == (0, True)
