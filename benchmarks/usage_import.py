#!/usr/bin/env python3
"""Time `memlint usage import` on invented Claude Code transcripts, in a scratch home folder. Needs Unix."""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

MEMORIES = [f".claude/memory/project_topic_{number:03}.md" for number in range(200)]
CONVERSATION_BYTES = 5_000_000
SOURCE = 'def handle(event):\n    return {"status": event.status, "see": "README.md"}\n' * 2000


def conversation(project: Path, number: int, result_bytes: int) -> Iterator[dict[str, object]]:
    """Tool calls without end: one in 20 reads a memory, one in 10 other Markdown, and one in 30 fails."""
    chance = random.Random(number)
    moment = datetime.now(UTC) - timedelta(days=2 + number % 28)
    common = {"parentUuid": None, "cwd": str(project), "sessionId": f"session-{number}", "version": "2.1.0"}
    while True:
        moment += timedelta(seconds=5)
        call_id, stamp = f"toolu_{chance.getrandbits(96):x}", f"{moment:%Y-%m-%dT%H:%M:%S}.000Z"
        (path,) = chance.choices([chance.choice(MEMORIES), "docs/guide.md", "src/app.py"], [1, 2, 17])
        call = {"type": "tool_use", "id": call_id, "name": "Read", "input": {"file_path": f"{project}/{path}"}}
        text = SOURCE[: int(chance.expovariate(1 / result_bytes))]
        result = {"type": "tool_result", "tool_use_id": call_id, "content": text, "is_error": chance.random() < 1 / 30}
        for kind, block in (("assistant", call), ("user", result)):
            yield {**common, "type": kind, "message": {"role": kind, "content": [block]}, "timestamp": stamp}


def write_transcripts(home: Path, project: Path, total_bytes: int, result_bytes: int) -> int:
    folder = home / ".claude" / "projects" / re.sub(r"[^A-Za-z0-9]", "-", str(project))
    folder.mkdir(parents=True)
    for number in range(max(1, total_bytes // CONVERSATION_BYTES)):
        records, written = conversation(project, number, result_bytes), 0
        with (folder / f"{number}.jsonl").open("w") as stream:
            while written < CONVERSATION_BYTES:
                written += stream.write(json.dumps(next(records), separators=(",", ":")) + "\n")
    return sum(file.stat().st_size for file in folder.iterdir())


def make_project(project: Path, environment: dict[str, str]) -> None:
    (project / ".claude" / "memory").mkdir(parents=True)
    for path in MEMORIES:
        (project / path).write_text(f"What is known about {path}.\n")
    identity = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.invalid")
    for command in (("init", "-q"), ("add", "."), ("commit", "-qm", "Add memories")):
        subprocess.run(["git", *identity, *command], cwd=project, env=environment, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=1000, help="of transcripts (default: 1000)")
    parser.add_argument("--result-bytes", type=int, default=4000, help="a tool result's mean size (default: 4000)")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home, project = Path(scratch).resolve() / "home", Path(scratch).resolve() / "project"
        environment = {"HOME": str(home), "PATH": os.environ["PATH"]}
        make_project(project, environment)
        megabytes = write_transcripts(home, project, options.megabytes * 10**6, options.result_bytes) / 1e6
        started = time.perf_counter()
        command = [sys.executable, "-m", "memlint", "usage", "import"]
        with subprocess.Popen(command, cwd=project, env=environment, stdout=subprocess.PIPE, text=True) as process:
            output, (_, status, used) = process.stdout.read(), os.wait4(process.pid, 0)
        seconds, cpu = time.perf_counter() - started, used.ru_utime + used.ru_stime
        if status:
            sys.exit(f"the import failed:\n{output}")
        peak = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
        print(*output.splitlines()[:2], sep="\n")
        print(f"{megabytes:,.0f} MB in {seconds:.1f} s: {megabytes / seconds:,.0f} MB/s", end=" ")
        print(f"({megabytes / cpu:,.0f} by CPU time), peak memory {peak:.0f} MB")


if __name__ == "__main__":
    main()
