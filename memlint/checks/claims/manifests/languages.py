"""The manifests of Rust, Go, Ruby and .NET, and the files that pin a runtime."""

from __future__ import annotations

import json
import re
import tomllib
from collections.abc import Iterator
from xml.etree import ElementTree

from memlint.checks.claims.manifests.declaration import Declaration, string, table, version_in
from memlint.patterns import regex

_GO_LINE = regex(r"^[ \t]*+(?:require[ \t]++)?([\w.~/-]++)[ \t]++(?:go|(?=v?\d))(v?\d\S*+)[ \t]*+(?://.*)?$", re.M)
_GEM = regex(r"""^[ \t]*+(?:gem|\w++\.add_\w*?dependency)[ (]++["']([\w.-]++)["'](?:, *+\[?["']([^"'\n]*+))?""", re.M)
_RUBY = regex(r"""^[ \t]*+(?:ruby|\w++\.required_ruby_version *+=)[^"'\n:]*+["']([^"'\n]*+)""", re.M)
_FRAMEWORK = regex(r"\bnet(?:coreapp)?(\d++\.\d++)")
# .NET allows comments in its JSON.
_STRING_OR_COMMENT = regex(r'("(?>(?:[^"\\]++|\\.)*)"?)|//.*|/\*(?s:.*?)(?:\*/|\Z)')
_RUNTIME_NAMES = {"nodejs": "node", "golang": "go"}


def cargo_toml(text: str) -> Iterator[Declaration]:
    data = tomllib.loads(text)
    yield Declaration("project", string(table(data, "package").get("name")))
    for holder in (data, table(data, "workspace"), *table(data, "target").values()):
        if rust := string(table(holder, "package").get("rust-version")):
            yield Declaration("runtime", "rust", f">={rust}")
        for section in ("dependencies", "dev-dependencies", "build-dependencies"):
            for name, entry in table(holder, section).items():
                for known_as in {name, string(table(entry).get("package"))}:
                    yield Declaration("dependency", known_as, version_in(entry))


def rust_toolchain(text: str) -> Iterator[Declaration]:
    yield Declaration("runtime", "rust", string(table(tomllib.loads(text), "toolchain").get("channel")))


def go_mod(text: str) -> Iterator[Declaration]:
    for name, version in _GO_LINE.findall(text):
        if name in ("go", "toolchain"):
            yield Declaration("runtime", "go", version)
        elif "." in name:
            yield Declaration("dependency", re.sub(r"[/.]v\d+$", "", name), version)


def gemfile(text: str) -> Iterator[Declaration]:
    yield from (Declaration("dependency", *found) for found in _GEM.findall(text))
    yield from (Declaration("runtime", "ruby", version) for version in _RUBY.findall(text))


def msbuild(text: str) -> Iterator[Declaration]:
    for element in ElementTree.fromstring(text).iter():
        tag = element.tag.rpartition("}")[2]
        if tag in ("PackageReference", "PackageVersion", "GlobalPackageReference", "package"):
            version = element.get("Version") or element.get("version") or element.findtext("{*}Version", "")
            yield Declaration("dependency", element.get("Include") or element.get("id", ""), version)
        elif tag in ("TargetFramework", "TargetFrameworks"):
            yield from (Declaration("runtime", ".NET", version) for version in _FRAMEWORK.findall(element.text or ""))


def global_json(text: str) -> Iterator[Declaration]:
    if version := version_in(table(json.loads(_STRING_OR_COMMENT.sub(r"\1", text))).get("sdk")):
        yield Declaration("runtime", ".NET", version)


def pinned(runtime: str, text: str) -> Iterator[Declaration]:
    """A file such as `.nvmrc`."""
    versions = (line.partition("#")[0].strip() for line in text.splitlines())
    return (Declaration("runtime", runtime, version) for version in versions if version)


def tool_versions(text: str) -> Iterator[Declaration]:
    for name, *versions in filter(None, (line.partition("#")[0].split() for line in text.splitlines())):
        yield from (Declaration("runtime", _RUNTIME_NAMES.get(name, name), version) for version in versions)


def mise_toml(text: str) -> Iterator[Declaration]:
    for name, version in table(tomllib.loads(text), "tools").items():
        yield Declaration("runtime", _RUNTIME_NAMES.get(name, re.split(r"[:/]", name)[-1]), version_in(version))
