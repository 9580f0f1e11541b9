"""Each rule's level and options: `-o` beats the environment, which beats the config file."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from memlint.config import Config, option_name
from memlint.engine.plugins import Plugins
from memlint.errors import MemlintError
from memlint.model import LEVELS, Rule, RuleFunction
from memlint.text import nearest

OFF = "off"
_LARGEST_NUMBER = 1e9
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclass(frozen=True, eq=False)
class Setting:
    rule: Rule
    level: str
    options: Mapping[str, Any]

    @cached_property
    def call(self) -> RuleFunction:
        """The rule, with its options filled in."""
        return self.rule.function if self.options == self.rule.options else partial(self.rule.function, **self.options)


def configure(rules: Sequence[Rule], config: Config, overrides: Sequence[str]) -> list[Setting]:
    """The config's settings for unknown rules are passed over; `unknown_names` tells of them."""
    defaults: dict[str, dict[str, Any]] = {}
    for rule in rules:
        defaults.setdefault(rule.name, {"level": rule.level}).update(rule.options)
    values = {name: dict(options) for name, options in defaults.items()}
    for where, name, option, value in _given(defaults, config, overrides):
        if option not in defaults[name]:
            raise MemlintError(f"{where}: {name} has no option {option}; {nearest(option, list(defaults[name]))}")
        try:
            values[name][option] = _level(value) if option == "level" else _like(defaults[name][option], value)
        except ValueError as error:
            raise MemlintError(f"{where}: {value!r} {error}") from None
    return [
        Setting(rule, values[rule.name]["level"], {option: values[rule.name][option] for option in rule.options})
        for rule in rules
    ]


def _given(
    defaults: Mapping[str, Mapping[str, Any]], config: Config, overrides: Sequence[str]
) -> Iterator[tuple[str, str, str, object]]:
    """Where each value was set, its rule, its option and the value. Weakest first."""
    for name, options in config.rules.items():
        for option, value in options.items() if name in defaults else ():
            yield f"{config.source}: rules.{name}.{option}", name, option, value
    for name, options in defaults.items():
        for option in options:
            variable = f"MEMLINT_{name}_{option}".upper().replace("-", "_")
            if os.environ.get(variable, "").strip():
                yield variable, name, option, os.environ[variable]
    for override in overrides:
        key, equals, text = override.partition("=")
        name, dot, option = key.strip().rpartition(".")
        if not equals or not dot:
            raise MemlintError(f"-o {override}: write it as RULE.OPTION=VALUE, such as stale.days=60")
        if name not in defaults:
            raise MemlintError(f"-o {key}: {_unknown('rule', name, list(defaults))}")
        yield f"-o {key}", name, option_name(option), text


def unknown_names(plugins: Plugins, config: Config) -> Iterator[str]:
    """A message for each name in the config that no loaded plugin defines."""
    rules, models = sorted({rule.name for rule in plugins.rules}), list(plugins.salience_models)
    for name in config.rules:
        yield from [] if name in rules else [f"{config.source}: {_unknown('rule', name, rules)}"]
    for glob, names in config.per_file_ignores.items():
        for name in sorted(set(names).difference(rules, "*")):
            yield f"{config.source}: per_file_ignores.{glob}: {_unknown('rule', name, rules)}"
    if config.salience_model not in models:
        yield f"{config.source}: {_unknown('salience_model', config.salience_model, models)}"


def _unknown(kind: str, name: str, known: Sequence[str]) -> str:
    return f"unknown {kind} {name}, so a plugin may be missing (install it, or give -p); {nearest(name, known)}"


def _level(value: object) -> str:
    level = str(value).strip().lower()
    if level not in (*LEVELS, OFF):
        raise ValueError("is not a level: error, warning, note or off")
    return level


def _like(default: object, value: Any) -> object:
    """The value as the default's type. Values from the command line and the environment are text."""
    if isinstance(default, bool):
        if str(value).strip().lower() not in _TRUTHS:
            raise ValueError("is not true or false")
        return _TRUTHS[str(value).strip().lower()]
    if isinstance(default, int | float):
        return _number(value)
    if isinstance(default, list | tuple):
        items = [item.strip() for item in value.split(",")] if isinstance(value, str) else value
        if not isinstance(items, list):
            raise ValueError("is not a list")
        return type(default)(items)
    if isinstance(default, str) and not isinstance(value, str):
        raise ValueError("is not text in quotes")
    return value


def _number(value: object) -> float:
    try:
        number = float(str(value))
    except ValueError:
        raise ValueError("is not a number") from None
    if not 0 <= number <= _LARGEST_NUMBER:
        raise ValueError(f"is not between 0 and {_LARGEST_NUMBER:,.0f}")
    return int(number) if number.is_integer() else number
