"""`restore` loses no line, whatever it finds and wherever it is stopped."""

import os
import random
import shutil
import subprocess
import sys

import pytest

from support import MEMLINT, STORE, ago, gone, indexed, note, notes, prose

A, INDEX = f"{STORE}/note-000.md", f"{STORE}/MEMORY.md"
TEN = notes(10)
# Dies as under SIGKILL, with no tidying, just before its Nth change to a file's name.
DIES_AT_STEP = """
import os, sys
from memlint.__main__ import main
left = int(sys.argv.pop(1))
def count(event, args):
    global left
    if event in ("os.rename", "os.symlink") or (event == "os.remove" and os.path.exists(args[0])):
        left -= 1
        if left < 0:
            os._exit(137)
sys.addaudithook(count)
sys.exit(main())
"""


def lines_on_disk(repo):
    files = [file for file in (repo.root / STORE).rglob("*") if file.is_file()]
    return {line for file in files for line in file.read_bytes().strip(b"\0").splitlines() if line.strip()}


def harmed(chance, text):
    lines, newer = text.splitlines(keepends=True), chance.random()
    return chance.choice(
        [
            None,
            None,
            "",
            "\0" * len(text),
            "".join(lines[: chance.randrange(2)]),
            note(newer, 2, description=newer),
            f"[rest of file unchanged]\nPrevious invoices stay as is, {newer}.\n",
            b"\0\1\n" + prose(newer, 1).encode(),
        ]
    )


@pytest.mark.parametrize("seed", range(10))
def test_killed_at_any_point_and_run_again_it_leaves_every_line_on_disk(repo, seed, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))  # a killed run leaves its scratch folder behind
    chance = random.Random(seed)
    files = {path: note(path, chance.randint(3, 25), description=f"d{n}") for n, path in enumerate(TEN)}
    repo.commit(indexed(files), days_ago=2)
    wanted = lines_on_disk(repo)
    repo.write({path: harmed(chance, files[path]) for path in chance.sample(sorted(files), chance.randint(9, 10))})
    repo.write(chance.choice([{}, {INDEX: None}]))
    wanted |= lines_on_disk(repo)
    flags = chance.choice([[], ["--staged"], ["--base", "HEAD^"]])
    if flags:
        (repo.stage if flags == ["--staged"] else repo.commit)({})
    assert repo.check("wipe or overwrite", *flags).code == 1
    killed = repo.attempt(sys.executable, "-c", DIES_AT_STEP, str(seed + seed // 4), "restore", "--now", ago(0), *flags)
    assert killed.code in (0, 137), killed.out
    assert repo.run("restore", *flags).code == 0
    assert wanted <= lines_on_disk(repo)
    assert repo.check("wipe or overwrite", *flags).code == 0
    assert not list((repo.root / STORE).glob(".memlint-*"))
    assert "no loss to undo" in repo.run("restore", *flags).out


def test_newer_text_keeps_its_heading_its_code_block_and_its_front_matter(repo):
    old = f"## Staging\n\n```\nmake\n```\n\n## Production\n\n{prose('old', 40)}"
    newer = "## Staging\n\nUse the other key.\n\n```\nmake\nmake test\n```\n"
    repo.commit({A: f"---\nname: a\ntype: user\n---\n{old}"})
    repo.write({A: f"---\nname: a\ntype: project\n---\n{newer}"})
    repo.run("restore")
    comment = "<!-- earlier front matter:\ntype: user\n-->"
    assert repo.read(A) == f"---\nname: a\ntype: project\n---\n{old}\n{comment}\n\n{newer}"


@pytest.mark.parametrize("flags", [[], ["--staged"]])
@pytest.mark.parametrize("attribute", ["filter=lock", "text eol=crlf"])
def test_files_come_back_as_git_would_check_them_out(repo, attribute, flags):
    repo.git("config", "filter.lock.clean", "printf '\\0LOCKED\\0'; base64")
    repo.git("config", "filter.lock.smudge", "tail -c +9 | base64 -d")
    files = {path: text.replace("\n", "\r\n") for path, text in TEN.items()}
    repo.commit({".gitattributes": f"*.md {attribute}\n", **files})
    (repo.stage if flags else repo.write)(gone(files))
    assert repo.run("restore", *flags).code == 0
    assert {path: repo.read(path) for path in files} == files
    assert repo.git("diff", "HEAD") == repo.git("diff", "--cached") == ""


def test_a_link_comes_back_as_a_link_and_nothing_is_written_through_one(repo):
    repo.write(TEN | {"README.md": "# Readme\n", "real.txt": prose("real")})
    link = repo.root / STORE / "link.md"
    link.symlink_to("../../real.txt")
    repo.commit()
    repo.write(gone([*TEN, f"{STORE}/link.md"]))
    (repo.root / A).symlink_to("../../README.md")
    repo.run("restore")
    assert (os.readlink(link), repo.read(A), repo.read("README.md")) == ("../../real.txt", TEN[A], "# Readme\n")


def test_binary_and_oversized_files_come_back_whole(repo):
    files = {A: b"\0\1\2\n" * 99, f"{STORE}/large.md": b"A long log.\n" * 500_000}
    repo.commit(TEN | files)
    repo.write(gone(TEN | files))
    assert repo.run("restore").code == 0
    assert {path: (repo.root / path).read_bytes() for path in files} == files


def test_it_goes_on_past_a_failure_and_a_second_run_finishes(repo, monkeypatch):
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")  # under the limit, Python would cache half of a module
    large = f"{STORE}/note-007.md"
    repo.commit(TEN | {large: prose("large", 400)})
    repo.write(gone(TEN))
    first = subprocess.run(
        ["sh", "-c", 'ulimit -f 16; exec "$@"', "-", *MEMLINT, "restore"], cwd=repo.root, capture_output=True, text=True
    )
    assert (first.returncode, f"cannot restore {large}" in first.stderr) == (2, True)
    assert repo.git("status", "--porcelain") == f"D {large}"
    assert repo.run("restore").code == 0
    assert repo.git("status", "--porcelain") == ""


def test_the_path_of_a_check_undoes_its_loss_and_leaves_the_archive_alone(repo):
    repo.commit(TEN)
    repo.run("archive", A)
    repo.commit()
    shutil.rmtree(repo.root / STORE)
    repo.run("restore", STORE)
    assert repo.git("status", "--porcelain") == ""


def test_archived_copies_that_were_blanked_come_back_from_git(repo):
    repo.commit(notes(10))
    repo.run("archive", *notes(9))
    repo.commit()
    repo.write({f".memlint/archive/{path}.archived": "" for path in notes(9)})
    assert repo.run("restore").code == 0
    assert {path: repo.read(path) for path in notes(9)} == notes(9)


def test_an_archived_copy_that_is_no_text_comes_back_beside_a_file_from_git(repo):
    other, damaged = f"{STORE}/note-009.md", b"Only here.\n\0\1\2"
    repo.commit(TEN)
    repo.write({**gone([A, other]), f".memlint/archive/{A}.archived": damaged})
    assert repo.run("restore", A, other).code == 0
    assert (repo.root / A).read_bytes() == damaged


@pytest.mark.parametrize("is_committed", [False, True])
def test_an_entry_that_was_taken_out_before_the_loss_stays_out(repo, is_committed):
    repo.commit(indexed(TEN), days_ago=9)
    shorter = "".join(indexed(TEN)[INDEX].splitlines(keepends=True)[2:])
    repo.commit({INDEX: shorter}, days_ago=8)
    (repo.commit if is_committed else repo.write)(gone(indexed(TEN)))
    assert repo.run("restore").code == 0
    assert repo.read(INDEX) == shorter
