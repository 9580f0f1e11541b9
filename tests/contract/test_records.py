"""What users stored with an earlier release."""

import shutil

from support import PROJECT, STORE, gone, indexed, note


def test_records_of_format_1_open_whole(repo):
    names = ["verified", "pinned", "unpinned", "snoozed", "archived", "used", *(f"gone-{n}" for n in range(1, 6))]
    files = {f"{STORE}/{name}.md": note(name) for name in names}
    kept = {path: text for path, text in files.items() if "gone" not in path and "archived" not in path}
    # This one was verified under a name that no commit has, so only the hash of its words can find it.
    moved = {f"{STORE}/moved.md": "A memory that is renamed.\n"}
    repo.commit(indexed(files | moved), days_ago=200)
    shutil.copytree(PROJECT / "tests/format-1", repo.root / ".memlint")
    repo.commit(gone(files) | indexed(kept | moved))

    assert [(f["rule"], f["path"]) for f in repo.check("wipe or overwrite or stale or broken-link").findings] == [
        ("stale", f"{STORE}/unpinned.md")
    ]
    status = repo.status()
    assert (
        status[f"{STORE}/verified.md"]["verified"] == status[f"{STORE}/moved.md"]["verified"] == "2026-05-20T00:00:00Z"
    )
    used = status[f"{STORE}/used.md"]
    assert (used["recall_count"], used["unique_queries"], used["negative_count"]) == (4, 2, 1)
    assert repo.run("status", "--format", "json").json["covered_days"] == 30
    repo.run("restore", f"{STORE}/archived.md")
    assert repo.read(f"{STORE}/archived.md") == "A memory that is archived.\n"
    assert "- [archived](archived.md)\n" in repo.read(f"{STORE}/MEMORY.md")
