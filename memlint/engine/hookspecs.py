"""The hooks through which plugins, the built-in ones too, add to memlint."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

import pluggy

if TYPE_CHECKING:
    from memlint.engine.agent import Agent
    from memlint.engine.discovery import Layout
    from memlint.engine.session import Session
    from memlint.engine.usage import UsageReader
    from memlint.model import Rule, Store

hookspec = pluggy.HookspecMarker("memlint")
hookimpl = pluggy.HookimplMarker("memlint")


@hookspec
def memlint_rules() -> Iterable[Rule]:
    """Rules beyond those at the plugin module's top level, which are collected without asking."""
    raise NotImplementedError


@hookspec
def memlint_fixtures() -> Mapping[str, Callable[..., Any]]:
    """Fixtures by name. Their own arguments are fixtures too."""
    raise NotImplementedError


@hookspec
def memlint_agents() -> Iterable[Agent]:
    """Agents, each with its layout, its load limits and its logs."""
    raise NotImplementedError


@hookspec
def memlint_layouts() -> Iterable[Layout]:
    """Functions that take a `Tree` and yield its `Store`s. A plugin's come before the built-in ones."""
    raise NotImplementedError


@hookspec
def memlint_usage_readers() -> Iterable[UsageReader]:
    """Readers of usage logs. A plugin's come before the built-in ones."""
    raise NotImplementedError


@hookspec
def memlint_salience_models() -> Mapping[str, Callable[..., Any]]:
    """Models by the name that the config's `salience_model` gives."""
    raise NotImplementedError


@hookspec
def memlint_reporters() -> Mapping[str, Callable[..., str]]:
    """Functions from a `Report` to text, by the name that `--format` gives. Further arguments are fixtures."""
    raise NotImplementedError


class PrivateHooks:
    """What the engine asks of the built-in checks. Not public, since a `Session` is not."""

    @hookspec
    def memlint_notices(self, session: Session) -> Iterable[str]:
        """What a report's reader should know about how far the evidence goes."""
        raise NotImplementedError

    @hookspec
    def memlint_former_stores(self, session: Session) -> Iterable[Store]:
        """The stores that held memories lately, whether or not they do now."""
        raise NotImplementedError
