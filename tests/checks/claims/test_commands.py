import json

import pytest

from support import STORE

NOTE = f"{STORE}/how.md"


def package(*scripts, **more):
    return json.dumps({"scripts": {name: f"tool --{name}" for name in scripts}, **more})


def test_a_script_is_dead_though_a_dependency_has_its_name(repo):
    debug = {"dependencies": {"debug": "^4.0.0"}}
    repo.commit({NOTE: "Start it with `npm run debug`.\n", "package.json": package("debug", **debug)}, days_ago=9)
    commit = repo.commit({"package.json": package(**debug)})
    [finding] = repo.check("dead-command").findings
    assert (finding["level"], finding["line"]) == ("warning", 1)
    assert (finding["data"]["cited"], finding["data"]["commit"]) == ("npm run debug", commit)


def test_a_script_that_moved_to_a_workspace_is_a_note(repo):
    repo.commit({NOTE: "Start it with `npm run debug`.\n", "package.json": package("debug")}, days_ago=9)
    repo.commit({"package.json": package(), "web/package.json": package("debug")})
    assert repo.check("dead-command").levels == ["note"]


def test_a_named_workspace_is_the_only_one_that_counts(repo):
    files = {"web/package.json": package("seed", name="@shop/web"), "api/package.json": package("seed")}
    repo.commit({NOTE: "`pnpm --filter @shop/web seed`\n\n`cd api && pnpm seed`\n", **files}, days_ago=9)
    repo.commit({"web/package.json": package(name="@shop/web")})
    assert [(f["line"], f["level"]) for f in repo.check("dead-command").findings] == [(1, "warning")]


@pytest.mark.parametrize(
    ("command", "path", "text"),
    [
        ("yarn seed", "package.json", '{"scripts": {"NAME": "node fill.js"}}'),
        ("bun run seed", "package.json", '{"scripts": {"NAME": "node fill.js"}}'),
        ("make -j4 seed", "Makefile", ".PHONY: seed\nNAME: deps\n\t./fill\n"),
        ("just seed", "justfile", "NAME rows='5':\n    ./fill\n"),
        ("task seed", "Taskfile.yml", "tasks:\n  NAME:\n    cmds: [./fill]\n"),
        ("uv run seed", "pyproject.toml", '[project.scripts]\nNAME = "shop:fill"\n'),
    ],
)
def test_a_renamed_task_gives_its_new_name(repo, command, path, text):
    repo.commit({NOTE: f"```sh\n{command}\n```\n", path: text.replace("NAME", "seed"), "a.py": "a\n"}, days_ago=9)
    assert repo.check("dead-command").findings == []
    repo.commit({path: text.replace("NAME", "fill")})
    assert [(f["level"], f["data"]["now"]) for f in repo.check("dead-command").findings] == [("warning", "fill")]


@pytest.mark.parametrize(
    ("line", "path", "before", "after"),
    [
        ("We make test data by hand.", "Makefile", "test:\n", "all:\n"),
        ("`make test-unit`", "Makefile", "test-unit:\n", "test-%:\n"),
        ("`bun test`", "package.json", package("test"), package()),
        ("`pnpm vitest`", "package.json", package("vitest"), package(devDependencies={"vitest": "3"})),
        ("`npm run test:*`", "package.json", package("test"), package()),
    ],
)
def test_what_still_runs_or_is_no_command_is_left_alone(repo, line, path, before, after):
    repo.commit({NOTE: f"{line}\n", path: before}, days_ago=9)
    repo.commit({path: after})
    assert repo.check("dead-command").findings == []


def test_a_manifest_that_cannot_be_parsed_is_a_skip(repo):
    repo.commit({NOTE: "`npm run seed`\n", "package.json": package("seed")}, days_ago=9)
    repo.commit({"package.json": '{"scripts": {'})
    outcome = repo.check("dead-command")
    assert outcome.findings == []
    assert "package.json cannot be parsed" in outcome.skipped["dead-command"]
