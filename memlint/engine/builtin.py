"""The built-in fixtures, layouts, usage readers and salience models, as a plugin like any other."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from memlint.engine.fixtures import BuiltinFixtures
from memlint.engine.hookspecs import hookimpl
from memlint.evidence.salience import SalienceModel, builtin_models
from memlint.memory.layouts import LAYOUTS, Layout
from memlint.usage.log import UsageReader
from memlint.usage.reading import builtin_readers


@hookimpl
def memlint_fixtures() -> Mapping[str, Callable[..., Any]]:
    return BuiltinFixtures()


@hookimpl
def memlint_layouts() -> Iterable[Layout]:
    return LAYOUTS


@hookimpl
def memlint_usage_readers() -> Iterable[UsageReader]:
    return builtin_readers()


@hookimpl
def memlint_salience_models() -> Mapping[str, SalienceModel]:
    return builtin_models()
