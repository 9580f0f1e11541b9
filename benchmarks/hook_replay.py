"""Replays a repository's commits to its memories as an agent's writes, and lists those that the hook refuses."""

from __future__ import annotations

import argparse
import gc
import os
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from speed import git

from memlint.commands.hook.answers import answer
from memlint.commands.hook.call import Call


def writes(clone: Path, places: list[str]) -> Iterator[tuple[str, str, str]]:
    """Each commit, path and text, newest commit first, with the clone as it was just before that write."""
    for commit in git(clone, "rev-list", "--no-merges", "--min-parents=1", "HEAD", "--", *places).decode().split():
        # A commit does not say in which order its files were written. New ones come first here.
        listings = (
            git(clone, "diff", "-z", "--name-only", f"--diff-filter={kind}", f"{commit}^", commit, "--", *places)
            for kind in "AM"
        )
        if paths := [path for listing in listings for path in listing.decode().split("\0") if path.endswith(".md")]:
            git(clone, "checkout", "-q", "--force", f"{commit}^")
            git(clone, "clean", "-qfd")
        for path in paths:
            data = git(clone, "cat-file", "blob", f"{commit}:{path}")
            yield commit, path, data.decode(errors="replace")
            (clone / path).parent.mkdir(parents=True, exist_ok=True)
            (clone / path).write_bytes(data)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("places", nargs="+", help="the memories' folders and files")
    parser.add_argument("--writes", type=int, default=400)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        clone, counts, refused = Path(folder).resolve() / "clone", {True: 0, False: 0}, 0
        os.environ["HOME"] = os.environ["XDG_STATE_HOME"] = folder
        git(options.repository, "clone", "-q", "--shared", "--no-checkout", ".", str(clone))
        for commit, path, text in writes(clone, options.places):
            counts[(clone / path).exists()] += 1
            fields = {"hook_event_name": "PreToolUse", "tool_name": "Write", "cwd": str(clone), "session_id": commit}
            answer(call := Call({**fields, "tool_input": {"file_path": path, "content": text}}, time.time()))
            if call.reply:
                refused += 1
                print(commit[:10], path, call.reply, flush=True)
            gc.collect()  # ends the git processes that a hook leaves to its exit
            if sum(counts.values()) == options.writes:
                break
        print(f"{refused} refused, of {counts[True]} writes to a file that was there and {counts[False]} to a new one")


if __name__ == "__main__":
    main()
