"""What the loaded plugins offer."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any

import pluggy

from memlint.errors import MemlintError
from memlint.evidence.salience import SalienceModel
from memlint.memory.layouts import Layout
from memlint.model import Rule
from memlint.usage.log import UsageReader


class Plugins:
    def __init__(self, manager: pluggy.PluginManager) -> None:
        self._manager = manager

    @cached_property
    def rules(self) -> Sequence[Rule]:
        """By name. Several functions of one module may share a name; they are then one rule."""
        members = (member for _, plugin in self._manager.list_name_plugin() for member in vars(plugin).values())
        rules = dict.fromkeys([*self._all("rules"), *(member for member in members if isinstance(member, Rule))])
        homes: dict[str, str] = {}
        for rule in rules:
            home = rule.function.__module__
            if homes.setdefault(rule.name, home) != home:
                raise MemlintError(f"two plugins define the rule {rule.name}: {homes[rule.name]} and {home}")
        if not rules:
            raise MemlintError("no rules were found; install memlint with pip, so that its entry points exist")
        return sorted(rules, key=lambda rule: rule.name)

    @cached_property
    def fixtures(self) -> Mapping[str, Callable[..., Any]]:
        return self._named("fixtures")

    @cached_property
    def layouts(self) -> Sequence[Layout]:
        return self._all("layouts")

    @cached_property
    def usage_readers(self) -> Sequence[UsageReader]:
        return self._all("usage_readers")

    @cached_property
    def salience_models(self) -> Mapping[str, SalienceModel]:
        return self._named("salience_models")

    @cached_property
    def reporters(self) -> Mapping[str, Callable[[Any], str]]:
        return self._named("reporters")

    def _answers(self, kind: str) -> list[Any]:
        """The latest plugin's answer comes first."""
        return list(getattr(self._manager.hook, f"memlint_{kind}")())

    def _all(self, kind: str) -> list[Any]:
        return [item for answer in self._answers(kind) for item in answer]

    def _named(self, kind: str) -> Mapping[str, Any]:
        return ChainMap(*self._answers(kind))
