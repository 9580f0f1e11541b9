"""The built-in rules, one file a rule. They use only the public API, as any plugin's do."""

import importlib
import pkgutil
from collections.abc import Iterator

from memlint import Rule, hookimpl


@hookimpl
def memlint_rules() -> Iterator[Rule]:
    for module in pkgutil.iter_modules(__path__):
        members = vars(importlib.import_module(f"{__name__}.{module.name}")).values()
        yield from (member for member in members if isinstance(member, Rule))
