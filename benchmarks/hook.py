"""Times the agent's hook against its marks: whole-process medians, with the commands of a comparison run in turn."""

from __future__ import annotations

import argparse
import compileall
import json
import os
import statistics
import sys
import tempfile
from importlib import resources
from pathlib import Path

from speed import MEMLINT, Cost, Job, build, compare, git, measure, run_once, samples, settle


def call(clone: Path, event: str, tool: str = "", **arguments: str) -> Job:
    fields = {"hook_event_name": event, "session_id": "s", "cwd": str(clone), "tool_name": tool}
    return Job([MEMLINT, "hook"], clone, json.dumps({**fields, "tool_input": arguments}))


def idle_calls(clone: Path, source: str, runs: int) -> None:
    marked = {
        "a read of code": (call(clone, "PostToolUse", "Read", file_path=source), 1.2),
        "a write of code": (call(clone, "PreToolUse", "Write", file_path=source, content="x = 1\n"), 1.2),
        "before a command": (call(clone, "PreToolUse", "Bash", command="make test"), 1.5),
        "after a command": (call(clone, "PostToolUse", "Bash", command="make test"), 1.5),
    }
    jobs = {name: job for name, (job, _) in marked.items()}
    costs = measure({**jobs, "json": Job([sys.executable, "-c", "import json"], clone)}, 10 * runs)
    for name, (_, mark) in marked.items():
        compare(name, costs[name], "importing json", costs["json"], mark)


def calls_on(clone: Path, memory: str, number: int) -> dict[str, Cost]:
    """Each round adds a line, so its first read is of a text that the hook has not seen."""
    text = f"{(clone / memory).read_text('utf-8')}\nOne more thing to know, the number {number}.\n"
    costs = {"log": run_once(Job(["git", "log", "--raw", "--no-renames"], clone))}
    costs["before a write"] = run_once(call(clone, "PreToolUse", "Write", file_path=memory, content=text))
    (clone / memory).write_text(text, "utf-8")
    costs["after a write"] = run_once(call(clone, "PostToolUse", "Write", file_path=memory, content=text))
    for name in ("a read of a memory", "the same read again"):
        costs[name] = run_once(call(clone, "PostToolUse", "Read", file_path=memory))
    return costs


def time_in(repository: Path, scratch: Path, runs: int, mark: float | None) -> None:
    memory, source = samples(repository)
    clone = Path(tempfile.mkdtemp(dir=scratch)).resolve()
    git(repository, "clone", "-q", "--shared", "--no-checkout", ".", str(clone))
    git(clone, "read-tree", "HEAD")
    # A mirror may lack its largest files.
    held = git(repository, "ls-files", "-z", "-t").split(b"\0")
    names = (entry[2:] for entry in held if entry and os.path.lexists(repository / os.fsdecode(entry[2:])))
    git(clone, "checkout-index", "-u", "-z", "--stdin", stdin=b"\0".join(names))
    settle(clone)
    print(
        f"{repository.name}: a conversation's first start takes {run_once(call(clone, 'SessionStart')).seconds:.2f} s"
    )
    idle_calls(clone, source, runs)
    rounds = [calls_on(clone, memory, number) for number in range(runs + 1)][1:]
    costs = {name: Cost(statistics.median(r[name].seconds for r in rounds), 0) for name in rounds[0]}
    log = costs.pop("log")
    for name, cost in costs.items():
        compare(name, cost, "git log --raw", log, mark)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("real", type=Path, nargs="*", metavar="DIR", help="by default, 1,000 invented memories")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    for package in ("memlint", "memlint_rules"):  # pip compiles what it installs, but not what it links to
        compileall.compile_dir(str(resources.files(package)), quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        os.environ["HOME"] = os.environ["XDG_STATE_HOME"] = folder
        os.environ["MEMLINT_HOOK_SECONDS"] = "600"  # a hook that gave up would look quick
        for repository in options.real:
            time_in(repository.resolve(), scratch, options.runs, 0.7)
        if not options.real:
            build(scratch / "invented", 1000)
            time_in(scratch / "invented", scratch, options.runs, None)


if __name__ == "__main__":
    main()
