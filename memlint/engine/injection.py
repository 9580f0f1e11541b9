"""Fixtures by argument name: each is computed on first use, once for what it depends on."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, Literal

from memlint.model import Memory, Store
from memlint.text import nearest

Scope = Literal["run", "store", "memory"]
Subject = Memory | Store | None
Recipe = tuple[Scope, Callable[..., Any], tuple[str, ...]]
_WIDEST_FIRST: tuple[Scope, ...] = ("run", "store", "memory")


class FixtureError(Exception):
    """A plugin asks for a fixture that cannot be given."""


@cache
def arguments(function: Callable[..., Any]) -> tuple[str, ...]:
    parameters = inspect.signature(function).parameters.values()
    return tuple(parameter.name for parameter in parameters if parameter.kind is parameter.POSITIONAL_OR_KEYWORD)


def _given() -> None:
    raise FixtureError("a memory or a store was asked for where there is none")


class Fixtures:
    def __init__(self, functions: Mapping[str, Callable[..., Any]], given: Mapping[str, object]) -> None:
        self._functions = functions
        self._scopes: dict[str, Scope] = {"memory": "memory", "store": "store", **dict.fromkeys(given, "run")}
        self._given = frozenset(self._scopes)
        self._run = Values(self, "run", dict(given), None)
        self._stores: dict[Store, Values] = {}
        self.recipes: dict[str, Recipe] = {}

    def scope(self, function: Callable[..., Any], asking: tuple[str, ...] = ()) -> Scope:
        """The narrowest scope among its arguments."""
        scopes = (self.scope_of(name, asking) for name in arguments(function))
        return max(scopes, key=_WIDEST_FIRST.index, default="run")

    def scope_of(self, name: str, asking: tuple[str, ...] = ()) -> Scope:
        if name not in self._scopes:
            if name in asking:
                raise FixtureError(f"the fixture {name} depends on itself: {' > '.join((*asking, name))}")
            if name not in self._functions:
                public = [known for known in ("memory", "store", *self._functions) if not known.startswith("_")]
                raise FixtureError(f"unknown fixture {name}; {nearest(name, public)}")
            self._scopes[name] = self.scope(self._functions[name], (*asking, name))
        return self._scopes[name]

    def recipe(self, name: str) -> Recipe:
        scope = self.scope_of(name)
        function = _given if name in self._given else self._functions[name]
        self.recipes[name] = scope, function, arguments(function)
        return self.recipes[name]

    def of(self, subject: Subject = None) -> Values:
        """A memory's values last only as long as the caller keeps them, which bounds the memory in use."""
        if subject is None:
            return self._run
        if isinstance(subject, Memory):
            wider = self.of(subject.store)
            values = Values(self, "memory", wider, wider)
            values["memory"] = subject
            return values
        if subject not in self._stores:
            self._stores[subject] = Values(self, "store", {"store": subject}, self._run)
        return self._stores[subject]


class Values(dict[str, Any]):
    """The fixtures of one subject. Looking one up computes it."""

    __slots__ = ("_failures", "_fixtures", "_scope", "_wider")

    def __init__(self, fixtures: Fixtures, scope: Scope, given: dict[str, object], wider: Values | None) -> None:
        super().__init__(given)
        self._fixtures, self._scope, self._wider = fixtures, scope, wider
        self._failures: dict[str, Exception] = {}

    def __missing__(self, name: str) -> Any:
        scope, function, needs = self._fixtures.recipes.get(name) or self._fixtures.recipe(name)
        if scope != self._scope and self._wider is not None:
            value = self._wider[name]
        elif name in self._failures:
            raise self._failures[name].with_traceback(None)
        else:
            try:
                value = function(*map(self.__getitem__, needs))
            except Exception as error:
                # A memory's values are short-lived, and a kept error would keep them all.
                if scope != "memory":
                    self._failures[name] = error
                raise
        self[name] = value
        return value
