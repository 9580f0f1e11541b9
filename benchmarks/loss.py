#!/usr/bin/env python3
"""Show that judging loss has a linear cost: each case at one size, and at four times that. Needs Unix."""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

from memlint.git.creating import Draft, create_repository

STORE = ".claude/memory"
GROWTH, MOST_GROWTH_IN_COST = 4, 6
Case = Callable[[int], Iterator[Draft]]


def bullets(chance: random.Random, count: int) -> str:
    return "".join(f"- {' '.join(f'word{chance.randrange(50_000)}' for _ in range(10))}\n" for _ in range(count))


def rewritten_memories(size: int) -> Iterator[Draft]:
    """One commit replaces the text of every memory."""
    chance = random.Random(size)
    for lines in (8, 1):
        yield Draft(datetime.now(UTC), "Write", {f"{STORE}/{n}.md": bullets(chance, lines) for n in range(size)})


def appended_log(size: int) -> Iterator[Draft]:
    """One memory gains a line in every commit, and all the commits are recent."""
    chance, text = random.Random(size), ""
    for turn in range(size):
        text += bullets(chance, 1)
        yield Draft(datetime.now(UTC) - timedelta(minutes=size - turn), "Append", {f"{STORE}/log.md": text})


def build(case: Case, size: int, root: Path) -> None:
    """In a process of its own, because a child's peak memory starts at its parent's."""
    if (child := os.fork()) == 0:
        create_repository(root, case(size))
        os._exit(0)
    if os.waitpid(child, 0)[1]:
        sys.exit(f"could not build {case.__name__}")


def cost(case: Case, size: int) -> tuple[float, float]:
    """CPU seconds, and peak megabytes."""
    with tempfile.TemporaryDirectory() as scratch:
        build(case, size, Path(scratch))
        command = [sys.executable, "-m", "memlint", "check", "-k", "wipe or overwrite"]
        with subprocess.Popen(command, cwd=scratch, stdout=subprocess.DEVNULL) as process:
            _, status, used = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        sys.exit(f"the check of {case.__name__} could not run")
    return used.ru_utime + used.ru_stime, used.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=1000, help="memories, or commits (default: 1000)")
    size, is_linear = parser.parse_args().size, True
    for case in (rewritten_memories, appended_log):
        costs = {count: cost(case, count) for count in (size, GROWTH * size)}
        for count, (seconds, megabytes) in costs.items():
            print(f"{case.__name__:20} {count:7,}  {seconds:5.1f} s of CPU  {megabytes:5.0f} MB")
        is_linear &= all(large < MOST_GROWTH_IN_COST * small for small, large in zip(*costs.values(), strict=True))
    if not is_linear:
        sys.exit(f"{GROWTH} times the input cost over {MOST_GROWTH_IN_COST} times as much")


if __name__ == "__main__":
    main()
