"""Text that is judged before it is written."""

import pytest

from memlint.engine import run
from memlint.engine.session import open_session
from memlint.engine.target import Request
from support import NOW, STORE, note, notes

A, B = f"{STORE}/a.md", f"{STORE}/b.md"
CONFLICT = "<<<<<<< ours\nOne.\n=======\nTwo.\n>>>>>>> theirs\n"


def new_findings(folder, proposed):
    report = run.check(open_session(Request(paths=[str(folder)], proposed=proposed, now=NOW)))
    return [(finding.rule, finding.path) for finding in report.new]


@pytest.mark.parametrize(
    ("proposed", "expected"),
    [
        ({B: CONFLICT.encode()}, [("conflict-marker", B)]),
        ({A: b"[Rest of the file is unchanged]\n"}, [("overwrite", A)]),
    ],
)
def test_it_is_judged_against_what_is_on_disk_and_nothing_is_written(repo, proposed, expected):
    repo.commit(notes(9))
    repo.write({A: note("never committed", lines=20), f"{STORE}/older-fault.md": CONFLICT + note()})
    before = repo.git("status", "--porcelain"), repo.read(A)
    assert new_findings(repo.root, proposed) == expected
    assert (repo.git("status", "--porcelain"), repo.read(A)) == before


def test_it_needs_no_git(tmp_path):
    (tmp_path / "a.md").write_text(note())
    assert new_findings(tmp_path, {"b.md": CONFLICT.encode()}) == [("conflict-marker", "b.md")]
