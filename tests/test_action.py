"""The action's own steps, read from action.yml and run as a runner would."""

import json
import os
import re
import subprocess

import pytest
import yaml

from support import PROJECT, STORE, Repo, gone, note, notes, snippet

ACTION = yaml.safe_load((PROJECT / "action.yml").read_text())
INSTALL, *STEPS = ACTION["runs"]["steps"]


def run_step(step, workspace, environment, inputs):
    values = {f"inputs.{name}": inputs.get(name, spec["default"]) for name, spec in ACTION["inputs"].items()}
    own = {
        name: re.sub(r"\$\{\{ (\S+) \}\}", lambda match: values.get(match[1], ""), value)
        for name, value in step.get("env", {}).items()
    }
    command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
    return subprocess.run(command, cwd=workspace, env=os.environ | environment | own, capture_output=True, text=True)


@pytest.fixture(scope="module")
def runner(published, tmp_path_factory):
    environment = {"GITHUB_ACTION_PATH": str(published.root), "RUNNER_TEMP": str(tmp_path_factory.mktemp("runner"))}
    done = run_step(INSTALL, environment["RUNNER_TEMP"], environment, {})
    assert done.returncode == 0, done.stderr
    return environment


class Job:
    """A depth-1 checkout of `ref`, as actions/checkout makes by default."""

    def __init__(self, origin, folder, runner, ref="main"):
        origin.git("config", "uploadpack.allowAnySHA1InWant", "true")
        self.workspace, self._folder, self._runner = Repo.create(folder / "workspace"), folder, runner
        self.workspace.git("remote", "add", "origin", origin.root.as_uri())
        self.workspace.git("fetch", "-q", "--depth=1", "origin", ref)
        self.workspace.git("checkout", "-q", "FETCH_HEAD")

    def run(self, event_name, event, **inputs):
        files = {name: self._folder / name for name in ("GITHUB_EVENT_PATH", "GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY")}
        for name, file in files.items():
            file.write_text(json.dumps(event) if name == "GITHUB_EVENT_PATH" else "")
        environment = self._runner | {"GITHUB_EVENT_NAME": event_name} | {name: str(f) for name, f in files.items()}
        for step in STEPS:
            done = run_step(step, self.workspace.root, environment, inputs)
            if done.returncode:
                break
        self.log, self.summary = done.stdout + done.stderr, files["GITHUB_STEP_SUMMARY"].read_text()
        self.outputs = dict(line.split("=") for line in files["GITHUB_OUTPUT"].read_text().splitlines())
        return done.returncode


def pull_request(repo, change, meanwhile):
    lagging_base = repo.commit(notes(10))
    repo.git("switch", "-qc", "side")
    tip = repo.commit(change)
    repo.git("switch", "-q", "main")
    repo.commit(meanwhile)
    repo.git("switch", "-q", "--detach")
    repo.git("merge", "-q", "--no-ff", "--no-edit", "side")
    repo.git("update-ref", "refs/pull/1/merge", "HEAD")
    return {"pull_request": {"base": {"ref": "main", "sha": lagging_base}, "head": {"sha": tip}}}


def test_a_pull_request_that_wipes_fails_with_annotations_and_a_summary(repo, tmp_path, runner):
    event = pull_request(repo, gone(notes(8)), {"code.py": "x = 1"})
    job = Job(repo, tmp_path, runner, "refs/pull/1/merge")
    assert job.run("pull_request", event, **{"sarif-file": "out/memlint.sarif"}) == 1
    assert job.log.startswith(f"::error file={STORE},title=memlint wipe::fell from 10 memories to 2")
    assert f"| {STORE} | claude | 10 | 2 |" in job.summary
    assert job.outputs == {"errors": "1", "warnings": "0"}
    assert json.loads(job.workspace.read("out/memlint.sarif"))["runs"][0]["results"][0]["ruleId"] == "wipe"


@pytest.mark.parametrize("ref", ["refs/pull/1/merge", "side"])
def test_a_pull_request_is_not_blamed_for_what_main_deleted(repo, tmp_path, runner, ref):
    event = pull_request(repo, {"code.py": "x = 1"}, gone(notes(8)))
    assert Job(repo, tmp_path, runner, ref).run("pull_request", event, strict="true") == 0


def test_a_force_push_is_judged_against_the_tip_that_it_replaced(repo, tmp_path, runner):
    old = repo.commit(notes(8))
    before = repo.commit(notes(79))
    repo.git("reset", "-q", "--hard", old)
    job = Job(repo, tmp_path, runner)
    assert job.run("push", {"before": before}) == 1
    assert "| 79 | 8 |" in job.summary
    assert job.run("push", {"before": "12" * 20}) == 2


def test_a_checkout_that_cannot_be_deepened_names_the_setting(repo, tmp_path, runner):
    before = repo.commit(notes(3))
    repo.commit()
    job = Job(repo, tmp_path, runner)
    job.workspace.git("remote", "set-url", "origin", str(tmp_path / "gone"))
    assert job.run("push", {"before": before}) == 2
    assert "fetch-depth: 0" in job.log


def test_the_weekly_run_in_the_docs_fails_on_expiry(repo, tmp_path, runner):
    step = yaml.safe_load(snippet("docs/ci.md", "schedule:"))["jobs"]["memlint"]["steps"][-1]
    repo.commit({f"{STORE}/a.md": note(expires="2020-01-01")})
    job = Job(repo, tmp_path, runner)
    assert job.run("schedule", {}) == 0
    assert job.run("schedule", {}, args=re.search(r"&& '(.*?)'", step["with"]["args"])[1]) == 1


def test_inputs_are_never_run_as_shell(repo, tmp_path, runner):
    repo.commit(notes(3) | {"json.py": "open('ran', 'w')", "memlint/__init__.py": "open('ran', 'w')"})
    job = Job(repo, tmp_path, runner)
    assert job.run("schedule", {}, args='-k "stale or $(touch ran)"', path="$(touch ran)", base="`touch ran`") == 2
    assert job.run("schedule", {}, args='-k "wipe or stale"') == 0
    assert not (job.workspace.root / "ran").exists()
