"""The hooks through which plugins, the built-in ones too, add to memlint."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

import pluggy

if TYPE_CHECKING:
    from memlint.evidence.salience import SalienceModel
    from memlint.memory.layouts import Layout
    from memlint.model import Rule
    from memlint.usage.log import UsageReader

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
def memlint_layouts() -> Iterable[Layout]:
    """Functions that take a `Tree` and yield its `Store`s. A plugin's come before the built-in ones."""
    raise NotImplementedError


@hookspec
def memlint_usage_readers() -> Iterable[UsageReader]:
    """Readers of usage logs. A plugin's come before the built-in ones."""
    raise NotImplementedError


@hookspec
def memlint_salience_models() -> Mapping[str, SalienceModel]:
    """Models by the name that the config's `salience_model` gives."""
    raise NotImplementedError


@hookspec
def memlint_reporters() -> Mapping[str, Callable[[Any], str]]:
    """Functions from a `Report` to text, by the name that `--format` gives."""
    raise NotImplementedError
