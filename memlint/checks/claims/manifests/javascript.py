"""The manifests of npm, pnpm, Yarn and Bun."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from memlint.checks.claims.manifests.declaration import Declaration, string, table, version_in
from memlint.memory.bounded_yaml import load_yaml

_SECTIONS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")


def package_json(text: str) -> Iterator[Declaration]:
    package = table(json.loads(text))
    project = string(package.get("name"))
    yield Declaration("project", project)
    for section in _SECTIONS:
        for name, version in table(package, section).items():
            yield Declaration("dependency", name, version_in(version))
    yield from _catalogs(package)
    yield from _catalogs(table(package, "workspaces"))
    for name, command in table(package, "scripts").items():
        yield Declaration("script", name, string(command))
    for name in [project.rpartition("/")[2]] if isinstance(package.get("bin"), str) else table(package, "bin"):
        yield Declaration("program", name)
    for name, version in (*table(package, "engines").items(), *table(package, "volta").items()):
        yield Declaration("runtime", name, version_in(version))
    name, _, version = string(package.get("packageManager")).partition("@")
    yield Declaration("runtime", name, version.partition("+")[0])


def pnpm_workspace(text: str) -> Iterator[Declaration]:
    return _catalogs(load_yaml(text))


def _catalogs(holder: Any) -> Iterator[Declaration]:
    for catalog in (table(holder, "catalog"), *table(holder, "catalogs").values()):
        for name, version in table(catalog).items():
            yield Declaration("dependency", name, version_in(version))
