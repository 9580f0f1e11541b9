"""Loading plugins, from entry points and `-p` but never from a checked repository, and what they offer."""

from __future__ import annotations

import importlib.util
import pkgutil
import sys
from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from importlib.metadata import entry_points
from itertools import chain
from pathlib import Path
from types import ModuleType
from typing import Any

import pluggy

from memlint.engine import hookspecs
from memlint.engine.agent import Agent
from memlint.engine.discovery import Layout
from memlint.engine.fixtures import Catalogue
from memlint.engine.usage import UsageReader
from memlint.errors import MemlintError
from memlint.model import Rule, Store


class Plugins:
    def __init__(self, manager: pluggy.PluginManager) -> None:
        self._manager, self.hooks = manager, manager.hook

    @property
    def modules(self) -> Sequence[ModuleType]:
        """The plugins, but for any that is an object of another kind."""
        return [plugin for _, plugin in self._manager.list_name_plugin() if isinstance(plugin, ModuleType)]

    @cached_property
    def rules(self) -> Sequence[Rule]:
        """By name. Several functions of one module may share a name; they are then one rule."""
        members = (member for _, plugin in self._manager.list_name_plugin() for member in vars(plugin).values())
        rules = dict.fromkeys(
            [*chain(*self.hooks.memlint_rules()), *(member for member in members if isinstance(member, Rule))]
        )
        homes: dict[str, str] = {}
        for rule in rules:
            home = rule.function.__module__
            if homes.setdefault(rule.name, home) != home:
                raise MemlintError(f"two plugins define the rule {rule.name}: {homes[rule.name]} and {home}")
        if not rules:
            raise MemlintError("no rules were found; install memlint with pip, so that its entry points exist")
        return sorted(rules, key=lambda rule: rule.name)

    @cached_property
    def fixtures(self) -> Catalogue:
        return Catalogue(self.hooks.memlint_fixtures())

    @cached_property
    def agents(self) -> Sequence[Agent]:
        return sorted(chain(*self.hooks.memlint_agents()), key=lambda agent: agent.rank)

    def agent_of(self, store: Store) -> Agent:
        return self._agents_by_layout.get(store.layout) or Agent()

    @cached_property
    def _agents_by_layout(self) -> Mapping[str, Agent]:
        return {agent.layout: agent for agent in reversed(self.agents)}

    @cached_property
    def layouts(self) -> Sequence[Layout]:
        return [*chain(*self.hooks.memlint_layouts()), *(agent.stores for agent in self.agents)]

    @cached_property
    def usage_readers(self) -> Sequence[UsageReader]:
        return list(chain(*self.hooks.memlint_usage_readers(), *(agent.usage_readers for agent in self.agents)))

    # Pluggy gives the latest plugin's answer first, and the built-in ones ask to come last.

    @cached_property
    def salience_models(self) -> Mapping[str, Callable[..., Any]]:
        return ChainMap(*self.hooks.memlint_salience_models())

    @cached_property
    def reporters(self) -> Mapping[str, Callable[..., str]]:
        return ChainMap(*self.hooks.memlint_reporters())


@cache
def _installed() -> list[object]:
    return [entry_point.load() for entry_point in entry_points(group="memlint")]


def load_plugins(named: Sequence[str | ModuleType] = ()) -> Plugins:
    manager = pluggy.PluginManager("memlint")
    manager.add_hookspecs(hookspecs)
    manager.add_hookspecs(hookspecs.PrivateHooks)
    for plugin in _installed():
        if not manager.is_registered(plugin):
            manager.register(plugin)
    for name in dict.fromkeys(named):
        module = _module(name) if isinstance(name, str) else name
        if not manager.is_registered(module):
            manager.register(module, name=f"-p {name}")
    manager.check_pending()
    return Plugins(manager)


def _module(name: str) -> ModuleType:
    return _from_file(Path(name)) if name.endswith(".py") or Path(name).name != name else _by_name(name)


def _from_file(file: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(f"memlint_plugin_{file.stem}", file) if file.is_file() else None
    if spec is None or spec.loader is None:
        raise MemlintError(f"-p {file}: there is no such Python file")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _by_name(name: str) -> ModuleType:
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        if not f"{name}.".startswith(f"{error.name}."):
            raise  # the plugin is there, but something that it imports is not
        raise MemlintError(f"-p {name}: there is no such module; for a file, give its path") from None


def modules_in(package: ModuleType) -> Iterator[ModuleType]:
    """Its own, and those of its packages. A built-in agent or check needs no registering: its module is enough."""
    prefix = f"{package.__name__}."
    found = (module.name for module in pkgutil.walk_packages(package.__path__, prefix))
    # What lies deeper is a part of one of those, which imports it when it is needed.
    return (importlib.import_module(name) for name in found if name.removeprefix(prefix).count(".") <= 1)
