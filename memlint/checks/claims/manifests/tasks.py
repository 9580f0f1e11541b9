"""The files of make, just and Task. In a name, `*` stands for a part that only running the file would tell."""

from __future__ import annotations

import re
from collections.abc import Iterator

from memlint.checks.claims.manifests.declaration import Declaration, strings, table
from memlint.memory.bounded_yaml import load_yaml
from memlint.patterns import regex

_MAKE_RULE = regex(r"^(?![\t#]) *+([^:=#\n]++)::?+(?!=).*+((?>(?:\n\t.*+)*))", re.M)
_MAKE_VARIABLE = regex(r"\$[({][^(){}]*+[)}]|%")
_RECIPE = regex(r"""^@?([A-Za-z_][\w-]*+)(?>(?:"[^"\n]*+"|'[^'\n]*+'|[^:\n"'])*):(?!=).*+((?>(?:\n[ \t].*+)*))""", re.M)
_JUST_ALIAS = regex(r"^(?:alias|mod\??) ++([\w-]++)", re.M)


def makefile(text: str) -> Iterator[Declaration]:
    for targets, recipe in _MAKE_RULE.findall(text.replace("\\\n", " ")):
        for target in _MAKE_VARIABLE.sub("*", targets).split():
            # A bare `$(BINARY):` or `%:` would stand for every name.
            if target.strip("*") and not target.startswith("."):
                yield Declaration("make", target, recipe.strip())


def justfile(text: str) -> Iterator[Declaration]:
    yield from (Declaration("just", name, recipe.strip()) for name, recipe in _RECIPE.findall(text))
    yield from (Declaration("just", name) for name in _JUST_ALIAS.findall(text))


def taskfile(text: str) -> Iterator[Declaration]:
    data = load_yaml(text)
    for name, task in table(data, "tasks").items():
        for known_as in (name, *strings(table(task).get("aliases"))):
            yield Declaration("task", known_as, "\n".join(strings(table(task).get("cmds"))))
    for name, included in table(data, "includes").items():
        for namespace in (name, *strings(table(included).get("aliases"))):
            yield Declaration("task", "*" if table(included).get("flatten") == "true" else f"{namespace}:*")
