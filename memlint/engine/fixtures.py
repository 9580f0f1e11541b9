"""Fixtures by argument name: each is computed on first use, once for what it depends on."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeVar

from memlint.memory.memory import Memory
from memlint.model import Store
from memlint.text import nearest

if TYPE_CHECKING:
    from memlint.engine.session import Session

Scope = Literal["run", "store", "memory"]
Subject = Memory | Store | None
Function = Callable[..., Any]
Key = Function | str
"""A fixture's function; or the name of one that the engine gives."""
Reach = Callable[["Session"], Iterable[str]]
"""Gives the unchanged memories for which the session's change may alter a fixture's value; `.` for the whole run."""
_Declared = TypeVar("_Declared", bound=Function)

_WIDEST_FIRST: tuple[Scope, ...] = ("run", "store", "memory")
_GIVEN: Mapping[str, Scope] = {"memory": "memory", "store": "store", "_session": "run"}
_OWN_PACKAGES = ("memlint", "memlint_rules")


class FixtureError(Exception):
    """A plugin asks for a fixture that cannot be given."""


class FixtureSpec(NamedTuple):
    is_replaceable: bool
    reach: Reach | None
    is_slow: bool


DECLARED: dict[Function, FixtureSpec] = {}


def fixture(
    *, replaceable: bool = False, reach: Reach | None = None, slow: bool = False
) -> Callable[[_Declared], _Declared]:
    """Declare a built-in, public fixture.

    One that is `replaceable` gives way to a plugin's of the same name, even for built-in rules. Only the first
    release's are: an old plugin may use a newer one's name for something else. A fixture needs a `reach` if it
    reads more than its memory and its arguments. Where two processes share a check, the rules that need a `slow`
    one run first, and together.
    """

    def declare(function: _Declared) -> _Declared:
        DECLARED[function] = FixtureSpec(replaceable, reach, slow)
        return function

    return declare


def is_builtin(function: Function) -> bool:
    return str(function.__module__).partition(".")[0] in _OWN_PACKAGES


class Catalogue:
    """Which function each argument's name stands for."""

    def __init__(self, offers: Sequence[Mapping[str, Function]]) -> None:
        """The first offer of a name wins."""
        self._for_plugins = {name: function for offer in reversed(offers) for name, function in offer.items()}
        own = {name: function for offer in offers for name, function in offer.items() if function in DECLARED}
        self.replaced = {
            name: self._for_plugins[name]
            for name, function in own.items()
            if DECLARED[function].is_replaceable and self._for_plugins[name] is not function
        }
        self._for_builtins = own | self.replaced
        self._needs: dict[Function, tuple[Key, ...]] = {}
        self._scopes: dict[Key, Scope] = dict(_GIVEN.items())
        self.recipe = cache(self._recipe)

    def key(self, name: str, asker: Function) -> Key:
        known = self._for_builtins if is_builtin(asker) else self._for_plugins
        if name not in _GIVEN and name not in known:
            public = [other for other in (*_GIVEN, *known) if not other.startswith("_")]
            raise FixtureError(f"unknown fixture {name}; {nearest(name, public)}")
        return name if name in _GIVEN else known[name]

    def needs(self, function: Function) -> tuple[Key, ...]:
        if function not in self._needs:
            parameters = inspect.signature(function).parameters.values()
            names = (parameter.name for parameter in parameters if parameter.kind is parameter.POSITIONAL_OR_KEYWORD)
            self._needs[function] = tuple(self.key(name, function) for name in names)
        return self._needs[function]

    def _recipe(self, key: Key) -> tuple[Scope, tuple[Key, ...]]:
        return self.scope(key), self.needs(key) if callable(key) else ()

    def all_needed_by(self, function: Function) -> set[Function]:
        """Its fixtures, and theirs."""
        direct = {key for key in self.needs(function) if callable(key)}
        return direct.union(*map(self.all_needed_by, direct))

    def scope(self, key: Key, asking: tuple[Key, ...] = ()) -> Scope:
        """The narrowest scope among a function's arguments."""
        if key not in self._scopes and callable(key):
            if key in asking:
                names = [getattr(link, "__name__", "?") for link in (*asking[asking.index(key) :], key)]
                raise FixtureError(f"the fixture {names[0]} depends on itself: {' > '.join(names)}")
            scopes = (self.scope(need, (*asking, key)) for need in self.needs(key))
            self._scopes[key] = max(scopes, key=_WIDEST_FIRST.index, default="run")
        return self._scopes[key]


class Values(dict[Key, Any]):
    """The fixtures of one subject. Looking one up computes it."""

    __slots__ = ("_failures", "_recipe", "_scope", "_wider")

    def __init__(self, catalogue: Catalogue, name: str, given: object, wider: Values | None = None) -> None:
        super().__init__(wider or {})
        self[name] = given
        self._recipe, self._scope, self._wider = catalogue.recipe, _GIVEN[name], wider
        self._failures: dict[Key, Exception] = {}

    def __missing__(self, key: Key) -> Any:
        scope, needs = self._recipe(key)
        if scope != self._scope and self._wider is not None:
            value = self._wider[key]
        elif isinstance(key, str):
            raise FixtureError(f"a {key} was asked for where there is none")
        elif scope == "memory":
            # Its error is not kept: the traceback's frames would keep every memory's values alive.
            value = key(*map(self.__getitem__, needs))
        else:
            value = self._once(key, needs)
        self[key] = value
        return value

    def _once(self, function: Function, needs: Sequence[Key]) -> Any:
        if function in self._failures:
            raise self._failures[function].with_traceback(None)
        try:
            return function(*map(self.__getitem__, needs))
        except Exception as error:
            self._failures[function] = error
            raise
