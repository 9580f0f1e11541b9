"""Python's manifests."""

from __future__ import annotations

import ast
import configparser
import tomllib
import warnings
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from memlint.checks.claims.manifests.declaration import Declaration, string, strings, table, version_in
from memlint.patterns import regex

_COMMENT_OR_OPTION = regex(r"(?:^|\s)(?:#|--?[a-z]|\\$)")


def pyproject(text: str) -> Iterator[Declaration]:
    data = tomllib.loads(text)
    project, poetry, tool = table(data, "project"), table(data, "tool", "poetry"), table(data, "tool")
    yield Declaration("project", string(project.get("name") or poetry.get("name")))
    if python := string(project.get("requires-python")):
        yield Declaration("runtime", "python", python)
    for listed in (
        project.get("dependencies"),
        table(data, "build-system").get("requires"),
        table(tool, "uv").get("dev-dependencies"),
        *table(project, "optional-dependencies").values(),
        *table(data, "dependency-groups").values(),
        *table(tool, "pdm", "dev-dependencies").values(),
        *(table(environment).get("dependencies") for environment in table(tool, "hatch", "envs").values()),
    ):
        yield from _requirements(strings(listed))
    for group in (poetry, *table(poetry, "group").values()):
        yield from _versions_by_name(group, "dependencies", "dev-dependencies")
    for scripts in (
        *(table(project, key) for key in ("scripts", "gui-scripts")),
        *(table(tool, name, "scripts") for name in ("poetry", "pdm")),
        *(table(tool, name, "tasks") for name in ("poe", "taskipy")),
    ):
        yield from (Declaration("program", name, string(command)) for name, command in scripts.items())


def pipfile(text: str) -> Iterator[Declaration]:
    data = tomllib.loads(text)
    yield from _versions_by_name(data, "packages", "dev-packages")
    yield from (Declaration("program", name, string(command)) for name, command in table(data, "scripts").items())
    yield from (Declaration("runtime", "python", version_in(version)) for version in table(data, "requires").values())


def requirements_txt(text: str) -> Iterator[Declaration]:
    return _requirements(_COMMENT_OR_OPTION.split(line)[0] for line in text.splitlines())


def setup_cfg(text: str) -> Iterator[Declaration]:
    config = configparser.ConfigParser(interpolation=None, strict=False, inline_comment_prefixes=("#",))
    try:
        config.read_string(text)
    except configparser.Error as error:
        raise ValueError(error) from error
    extras = config["options.extras_require"].values() if "options.extras_require" in config else ()
    yield from requirements_txt("\n".join([config.get("options", "install_requires", fallback=""), *extras]))
    if python := config.get("options", "python_requires", fallback="").strip("\"'"):
        yield Declaration("runtime", "python", python)


def setup_py(text: str) -> Iterator[Declaration]:
    with warnings.catch_warnings(action="ignore"):
        module = ast.parse(text)
    for argument in (node for node in ast.walk(module) if isinstance(node, ast.keyword)):
        texts = strings([node.value for node in ast.walk(argument) if isinstance(node, ast.Constant)])
        if argument.arg == "python_requires":
            yield from (Declaration("runtime", "python", version) for version in texts)
        elif argument.arg in ("install_requires", "tests_require", "extras_require"):
            lists = (node for node in ast.walk(argument) if isinstance(node, ast.List | ast.Tuple))
            yield from _requirements(strings([getattr(item, "value", None) for node in lists for item in node.elts]))
        elif argument.arg == "entry_points":
            yield from (Declaration("program", entry.partition("=")[0].strip()) for entry in texts if "=" in entry)


def _versions_by_name(data: Any, *sections: str) -> Iterator[Declaration]:
    for section in sections:
        for name, version in table(data, section).items():
            yield Declaration("runtime" if name == "python" else "dependency", name, version_in(version))


def _requirements(lines: Iterable[str]) -> Iterator[Declaration]:
    return filter(None, map(_requirement, lines))


@lru_cache(4096)
def _requirement(line: str) -> Declaration | None:
    from packaging.requirements import InvalidRequirement, Requirement  # slow to import, and only Python needs it

    try:
        requirement = Requirement(line.strip())
    except InvalidRequirement:
        return None
    lowest_first = sorted(map(str, requirement.specifier), key=lambda part: (part[0] in "<!", part))
    return Declaration("dependency", requirement.name, ",".join(lowest_first))
