"""Real temporary repositories, and the real command run on them."""

import contextlib
import io
import json
import os
import random
import re
import subprocess
import sys
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from memlint.commands.main import run
from memlint.testing import SampleRepository

PROJECT = Path(__file__).resolve().parent.parent
MEMLINT = [sys.executable, "-m", "memlint"]
NOW = datetime(2026, 6, 1, 12, tzinfo=UTC)
STORE = ".claude/memory"


def ago(days):
    return (NOW - timedelta(days=days)).isoformat()


def prose(seed, lines=3):
    """Lines of invented words that no other seed shares."""
    chance = random.Random(str(seed))
    words = ["".join(chance.choices("bdfgklmnprstvz", k=6)) for _ in range(8 * lines)]
    return "".join(f"{' '.join(words[start : start + 8])}.\n" for start in range(0, len(words), 8))


def note(seed="note", lines=3, **keys):
    header = "".join(f"{key}: {value}\n" for key, value in keys.items())
    return (f"---\n{header}---\n" if keys else "") + prose(seed, lines)


def notes(count, store=STORE, prefix="note"):
    return {f"{store}/{prefix}-{n:03}.md": note(f"{store}{prefix}{n}") for n in range(count)}


def indexed(files, store=STORE):
    """The files, and an index that lists them."""
    names = [path.removeprefix(f"{store}/") for path in files]
    return {**files, f"{store}/MEMORY.md": "".join(f"- [{name}]({name})\n" for name in names)}


def gone(paths):
    return dict.fromkeys(paths)


def snippet(page, holding):
    """The code block in a page of the docs that holds this text."""
    blocks = re.findall(r"^```\w*\n(.*?)^```", (PROJECT / page).read_text("utf-8"), re.MULTILINE | re.DOTALL)
    return next(block for block in blocks if holding in block)


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.out.startswith("{"), self.err
        return json.loads(self.out)

    @property
    def findings(self):
        """The new ones."""
        return [finding for finding in self.json["findings"] if not finding["existing"]]

    @property
    def paths(self):
        return [finding["path"] for finding in self.findings]

    @property
    def levels(self):
        return [finding["level"] for finding in self.findings]

    @property
    def verdicts(self):
        return [(finding["rule"], finding["level"]) for finding in self.findings]

    @property
    def skipped(self):
        return {skip["rule"]: skip["reason"] for skip in self.json["skipped"]}


def memlint(*args, cwd):
    """Run the command in this process, which is several times quicker than starting one."""
    out, err = io.StringIO(), io.StringIO()
    with contextlib.chdir(cwd), contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        code = run([str(arg) for arg in args])
    return Outcome(code, out.getvalue(), err.getvalue())


class Repo:
    def __init__(self, root):
        self.root = Path(root)

    @classmethod
    def create(cls, root, *init_args):
        root.mkdir(parents=True)
        repo = cls(root)
        repo.git("init", "-q", *init_args)
        return repo

    def git(self, *args, days_ago=0):
        dates = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), ago(days_ago))
        done = subprocess.run(["git", *args], cwd=self.root, env=os.environ | dates, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.strip()

    def attempt(self, *command):
        """Any program, which may fail. Its two outputs come mixed, as a user sees them."""
        done = subprocess.run(command, cwd=self.root, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        return Outcome(done.returncode, done.stdout, "")

    write, stage = SampleRepository.write, SampleRepository.stage

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def commit(self, files=None, days_ago=0, message="Change"):
        self.stage(files or {})
        self.git("commit", "-q", "--allow-empty", "--no-verify", "-m", message, days_ago=days_ago)
        return self.git("rev-parse", "HEAD")

    def move(self, old, new, days_ago=0):
        (self.root / new).parent.mkdir(parents=True, exist_ok=True)
        self.git("mv", old, new)
        return self.commit(days_ago=days_ago)

    def clone(self, destination, *args):
        self.git("clone", "-q", *args, self.root.as_uri(), str(destination))
        return Repo(destination)

    def run(self, *args):
        """Any command that takes `--now`, at NOW unless the arguments say otherwise."""
        return memlint(*args, *([] if "--now" in args else ["--now", ago(0)]), cwd=self.root)

    def check(self, keyword="", *args):
        return self.run("check", "--format", "json", "-k", keyword, *args)

    def status(self, *args):
        return {memory["path"]: memory for memory in self.run("status", "--format", "json", *args).json["memories"]}
