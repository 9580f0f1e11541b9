"""Runs a real agent client through a list of tool calls, cut off from the network and from the user's settings."""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from clients import scripted_model

PACKAGES = Path(sys.prefix, "clients", "node_modules")
PROMPT = "Play the script."
MADE_UP_KEY = "made-up-key"
TIMEOUT_SECONDS = 120

_NOT_TEXT = {"type", "role", "id", "call_id", "tool_use_id", "cache_control"}
# Hooks and shell commands find the `memlint` under test first.
_PATH = os.pathsep.join([os.path.dirname(sys.executable), "/usr/bin", "/bin", "/usr/sbin", "/sbin"])
# The network namespace has only loopback. The process namespace ends all that a client leaves running.
_ISOLATED = [
    *("unshare", "--map-root-user", "--net", "--pid", "--mount-proc", "--kill-child"),
    *("sh", "-c", 'ip link set lo up && exec "$@"', "sh"),
]


@dataclass
class Step:
    """Something that the model asks for. Each client has a method of the same name, which gives its tool call."""

    action: str
    arguments: tuple


def read(path):
    return Step("read", (path,))


def write(path, text):
    return Step("write", (path, text))


def edit(path, old, new):
    """For Codex, `old` must be whole lines."""
    return Step("edit", (path, old, new))


def shell(command):
    return Step("shell", (command,))


def tool(name, arguments):
    """Any other call, in the client's own terms."""
    return Step("tool", (name, arguments))


@dataclass
class Conversation:
    requests: list
    """The conversation's requests to the model, as JSON: one at the start, and one after each step."""
    background: list
    """The client's other requests, which were refused."""
    results: list
    """For each step, the text that the model got in return, with what hooks added."""
    output: str
    """What the client printed."""

    @property
    def loaded(self):
        """The text that the model had before its first step."""
        return text_of(self.requests[0])

    @property
    def sent(self):
        """The text that the model had by the end."""
        return text_of(self.requests[-1])


def text_of(value):
    """The texts within a JSON value, each from a new line."""
    if isinstance(value, dict):
        value = [part for key, part in value.items() if key not in _NOT_TEXT]
    if isinstance(value, list):
        return "\n".join(filter(None, map(text_of, value)))
    return value if isinstance(value, str) else ""


class Client:
    """A subclass says how its client starts, how the model's replies are spelled, and where its results are."""

    def __init__(self, home):
        self.home = home
        self.environment = {}
        self.arguments = []
        # Codex starts login shells, and /etc/profile resets their PATH.
        (home / ".profile").write_text(f"PATH={shlex.quote(_PATH)}\n")

    def run(self, repo, steps=(), *, answer="Done.", folder="."):
        """One conversation, started in `folder` of the repository. Relative paths are from there."""
        self.cwd = repo.root / folder
        calls = {}
        for number, step in enumerate(steps):
            call_id = f"scripted_call_{number:03}"
            calls[call_id] = self.calling(call_id, *getattr(self, step.action)(*step.arguments))
        log, output = self._play({"prompt": PROMPT, "calls": calls, "answer": self.answering(answer)})
        requests = log["requests"]
        assert len(requests) == len(calls) + 1, f"{len(requests)} requests for {len(calls)} steps:\n{output}"
        results = [text_of(self.result_in(request)) for request in requests[1:]]
        return Conversation(requests, log["background"], results, output)

    def tool(self, name, arguments):
        return name, arguments

    def _play(self, script):
        with tempfile.TemporaryDirectory() as scratch:
            script_file, log = Path(scratch, "script.json"), Path(scratch, "requests.json")
            script_file.write_text(json.dumps(script))
            model = [sys.executable, "-P", scripted_model.__file__, script_file, log]
            environment = {"HOME": str(self.home), "TMPDIR": scratch, **self.environment}
            done = _isolated([*model, *self.command(), *self.arguments], self.cwd, environment)
            assert done.returncode == 0, done.stdout
            return json.loads(log.read_bytes()), done.stdout


def why_not_isolated():
    """None if this machine can isolate a client."""
    try:
        done = _isolated(["true"], None, {})
    except FileNotFoundError:
        return "there is no `unshare`"
    return done.stdout.strip() if done.returncode else None


def installed(pattern):
    """A file of a client's package. PATH is never searched, since the client there is the user's own."""
    found = sorted(PACKAGES.glob(pattern))
    assert found, f"{PACKAGES} has no {pattern}: run `make test-agents`"
    return found[0]


def _isolated(command, cwd, environment):
    return subprocess.run(
        [*_ISOLATED, *command],
        cwd=cwd,
        env={"PATH": _PATH, "LANG": "C.UTF-8", "GIT_CONFIG_NOSYSTEM": "1", **environment},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=TIMEOUT_SECONDS,
    )
