"""The build files of Gradle and Maven."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator
from xml.etree import ElementTree

from memlint.checks.claims.manifests.declaration import Declaration, string, table, version_in
from memlint.patterns import regex

# Gradle's files are programs, so only their usual forms are read.
_COMMENT = regex(r"^[ \t]*+(?://|/?\*).*", re.M)
_COORDINATES = regex(r"""["']([\w-]++\.[\w.-]++:[\w.-]++|junit:junit)(?::([^"'\s:]*+))?["':]""")
_NAMED_PARTS = regex(
    r"""group ?[:=] ?["']([\w.-]++)["'], ?name ?[:=] ?["']([\w.-]++)["'](?:, ?version ?[:=] ?["']([^"'\n]*+))?"""
)
_PLUGIN = regex(r"""\b(id|kotlin)[ (]["']([\w.-]++)["']\)? version[ (]["']([^"'\n]*+)""")
_JAVA = regex(r"(?:JavaLanguageVersion\.of\(|jvmToolchain\(|JavaVersion\.VERSION_|Compatibility = ['\"]?)([\d._]++)")
_GRADLE = regex(r"^distributionUrl.*?/gradle-([\d.]++)-", re.M)


def build_gradle(text: str) -> Iterator[Declaration]:
    text = _COMMENT.sub("", text)
    yield from (Declaration("dependency", *found) for found in _COORDINATES.findall(text))
    for group, name, version in _NAMED_PARTS.findall(text):
        yield Declaration("dependency", f"{group}:{name}", version)
    for form, name, version in _PLUGIN.findall(text):
        yield Declaration("runtime", form, version) if form == "kotlin" else Declaration("dependency", name, version)
    yield from map(_java, _JAVA.findall(text))


def gradle_wrapper(text: str) -> Iterator[Declaration]:
    return (Declaration("runtime", "gradle", version) for version in _GRADLE.findall(text))


def version_catalog(text: str) -> Iterator[Declaration]:
    data = tomllib.loads(text)
    versions = table(data, "versions")
    # People call a family of libraries by the name of its shared version.
    yield from (Declaration("runtime", name, version_in(version)) for name, version in versions.items())
    for entry in (*table(data, "libraries").values(), *table(data, "plugins").values()):
        if isinstance(entry, str):
            name, _, version = entry.rpartition(":") if re.search(r":\d", entry) else (entry, "", "")
        else:
            parts = (string(table(entry).get(key)) for key in ("id", "module", "group", "name"))
            name = ":".join(filter(None, parts))
            version = version_in(entry) or version_in(versions.get(string(table(entry, "version").get("ref"))))
        yield Declaration("dependency", name, version)


def pom(text: str) -> Iterator[Declaration]:
    root = ElementTree.fromstring(text)
    properties = {e.tag.rpartition("}")[2]: (e.text or "").strip() for e in root.iterfind("{*}properties/*")}

    def part(element: ElementTree.Element, tag: str) -> str:
        written = element.findtext(f"{{*}}{tag}", "").strip()
        return properties.get(written[2:-1], "") if written.startswith("${") else written

    yield Declaration("project", f"{part(root, 'groupId')}:{part(root, 'artifactId')}")
    for tag in ("dependency", "plugin", "parent"):
        for found in root.iterfind(f".//{{*}}{tag}"):
            name = f"{part(found, 'groupId')}:{part(found, 'artifactId')}"
            yield Declaration("dependency", name, part(found, "version"))
    for name, version in properties.items():
        if name in ("java.version", "maven.compiler.release", "maven.compiler.source"):
            yield _java(version)
        elif name.endswith(".version"):
            yield Declaration("runtime", name.removesuffix(".version"), version)


def _java(version: str) -> Declaration:
    """Java 8 is written 1.8."""
    return Declaration("runtime", "java", version.replace("_", ".").removeprefix("1."))
