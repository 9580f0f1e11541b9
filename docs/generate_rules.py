"""Prints docs/rules.md from the rules' docstrings; `make docs` saves it."""

from itertools import groupby

from memlint.commands.explain import rule_explanation
from memlint_rules import memlint_rules

INTRODUCTION = """\
# Rules

<!-- Made by `make docs` from the rules' docstrings. Edit those instead. -->

`memlint explain RULE` prints the same text. [Configuration](configuration.md) shows how to set a level or an option.

| rule | level | finds |
|---|---|---|"""


def page() -> str:
    rules = sorted(memlint_rules(), key=lambda rule: (not rule.loss, rule.name))
    rows, sections = [INTRODUCTION], []
    for name, group in groupby(rules, key=lambda rule: rule.name):
        parts = list(group)
        _, _, summary, *rest = rule_explanation(parts)
        rows.append(f"| [`{name}`](#{name}) | {parts[0].level} | {summary} |")
        sections += ["", f"## {name}", "", summary, *rest]
    return "\n".join([*rows, *sections])


if __name__ == "__main__":
    print(page())
