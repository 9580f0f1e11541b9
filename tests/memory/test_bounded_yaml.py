from memlint.checks.claims.manifests.readers import declarations_in
from support import MEMLINT


def nested(depth):
    return f"deep: {'[' * depth}{']' * depth}\n"


def test_settings_that_nest_without_end_are_named_and_crash_nothing(repo):
    repo.commit({"memories/MEMORY.md": "A fact.\n", "memories/USER.md": "A user.\n", "config.yaml": nested(40_000)})
    outcome = repo.attempt(*MEMLINT, "check", "-k", "load-limit")
    assert outcome.code == 0 and "config.yaml does not parse" in outcome.out


def test_a_manifest_is_unreadable_only_past_the_limit():
    tasks = "tasks:\n  build: {cmds: [make]}\n"
    assert declarations_in("Taskfile.yml", (tasks + nested(99)).encode()) == [("task", "build", "make")]
    assert declarations_in("Taskfile.yml", (tasks + nested(101)).encode()) is None
