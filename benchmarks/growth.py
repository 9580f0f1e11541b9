"""Shows that the cost of a full check is linear: each dimension at its usual size, and at ten times that."""

from __future__ import annotations

import argparse
import os
import random
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir, redirect_stdout
from datetime import timedelta
from pathlib import Path

import synthetic
from speed import CHECK, Cost, Job, measure, settle
from synthetic import NOW, note_path

from memlint.commands.main import run
from memlint.git.creating import Draft
from memlint.records.ledger import EVERY_STORE, CoverScope, Entry, Ledger

GROWTH, MOST_GROWTH_IN_COST = 10, 12
_MODULES, _MEMORIES = 1000, 90
_EARLIER = NOW - timedelta(days=30)
Case = Callable[[Path, int], None]


def _bullets(chance: random.Random, count: int) -> str:
    return "".join(f"- {' '.join(f'word{chance.randrange(50_000)}' for _ in range(10))}\n" for _ in range(count))


def _claims(number: int) -> str:
    return "".join(f"- {claim}\n" for claim in synthetic.claims(number % _MODULES))


def claims_in_one_memory(root: Path, size: int) -> None:
    text = "".join(map(_claims, range(size // len(synthetic.claims(0)))))
    memory = Draft(_EARLIER, "Write", {note_path(0): text})
    synthetic.create(root, [synthetic.code(_MODULES), memory, synthetic.refactoring(_MODULES)])


def commits_to_one_memory(root: Path, size: int) -> None:
    """Each adds a line to a memory with false claims, and all are recent enough to be judged for loss."""
    chance, text, commits = random.Random(size), _claims(0) + _claims(1), []
    for turn in range(size):
        text += _bullets(chance, 1)
        commits.append(Draft(NOW - timedelta(minutes=size - turn), "Append", {note_path(0): text}))
    synthetic.create(root, [synthetic.code(_MODULES), *commits, synthetic.refactoring(_MODULES)])


def rewritten_memories(root: Path, size: int) -> None:
    """One commit replaces the text of every memory."""
    chance = random.Random(size)
    versions = ({f".claude/memory/{n}.md": _bullets(chance, lines) for n in range(size)} for lines in (8, 1))
    synthetic.create(root, [Draft(NOW, "Write", files) for files in versions])


def manifests(root: Path, size: int) -> None:
    """The last commit empties every other one."""
    whole = {path: text for area in range(size) for path, text in synthetic.manifest(area).items()}
    emptied = {p: text for area in range(0, size, 2) for p, text in synthetic.manifest(area, is_whole=False).items()}
    notes = {note_path(number): _claims(11 * number) for number in range(_MEMORIES)}
    synthetic.create(
        root, [synthetic.code(_MODULES), Draft(_EARLIER, "Add", whole | notes), Draft(NOW, "Cut", emptied)]
    )


def snapshots(root: Path, size: int) -> None:
    """Of a folder outside git, a minute apart. Before each, one memory gains a line."""
    chance = random.Random(size)
    files = [root / note_path(number) for number in range(_MEMORIES)]
    files[0].parent.mkdir(parents=True)
    for file in files:
        file.write_text(_bullets(chance, 8))
    with chdir(root), open(os.devnull, "w") as nowhere, redirect_stdout(nowhere):
        for turn in range(size):
            with chance.choice(files).open("a") as memory:
                memory.write(_bullets(chance, 1))
            run(["snapshot", "--now", (NOW - timedelta(minutes=size - turn)).isoformat()])


def recalls_in_the_ledger(root: Path, size: int) -> None:
    chance, ledger = random.Random(size), Ledger()
    days = [NOW - timedelta(days=days) for days in range(365)]
    ledger.add_cover(CoverScope(EVERY_STORE), (day.date() for day in days))
    for number in range(size):
        ledger.entries.append(
            Entry(note_path(chance.randrange(_MEMORIES)), chance.choice(days), "read", f"{number:08}")
        )
    records = {path: data.decode() for path, data in ledger.encode(NOW)}
    synthetic.create(root, [*synthetic.drafts(_MEMORIES), Draft(NOW, "Import", records)])


USUAL_SIZES: dict[Case, int] = {
    claims_in_one_memory: 700,
    commits_to_one_memory: 200,
    rewritten_memories: 400,
    manifests: 200,
    snapshots: 30,
    recalls_in_the_ledger: 20_000,
}


def cost(case: Case, size: int, scratch: Path, runs: int) -> Cost:
    root = scratch / f"{case.__name__}-{size}"
    with ProcessPoolExecutor(1) as builder:  # a child's peak memory starts at its parent's
        builder.submit(case, root, size).result()
    if (root / ".git").exists():
        settle(root)
    return measure({"check": Job(CHECK, root)}, runs)["check"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-k", default="", metavar="TEXT", help="only the cases with this in their name")
    parser.add_argument("--runs", type=int, default=3)
    options, is_linear = parser.parse_args(), True
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HOME"] = os.environ["XDG_STATE_HOME"] = folder
        for case, usual in USUAL_SIZES.items():
            if options.k in case.__name__:
                costs = {size: cost(case, size, Path(folder), options.runs) for size in (usual, GROWTH * usual)}
                for size, (seconds, megabytes) in costs.items():
                    print(f"{case.__name__:24}{size:8,}{seconds:7.2f} s{megabytes:6.0f} MB", flush=True)
                is_linear &= all(more < MOST_GROWTH_IN_COST * less for less, more in zip(*costs.values(), strict=True))
    if not is_linear:
        sys.exit(f"{GROWTH} times the input cost over {MOST_GROWTH_IN_COST} times as much")


if __name__ == "__main__":
    main()
