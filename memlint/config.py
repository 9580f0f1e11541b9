"""Settings from `memlint.toml` or `pyproject.toml`."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cache
from typing import Any

from memlint.errors import MemlintError
from memlint.model import Tree
from memlint.text import UNREADABLE_LETTER, decode, nearest, readable

CONFIG_FILES = ("memlint.toml", "pyproject.toml")


@dataclass(frozen=True)
class MemoryType:
    half_life_days: float = 60
    ttl_days: int | None = None
    durable: bool = False


_HALF_LIVES = {"project": 30, "progress": 30, "handoff": 30, "reference": 90, "research": 90, "decision": 180}
_DURABLE = ("user", "feedback", "preference", "antipattern", "deductive", "hub")
_OTHER_TYPE = MemoryType()
_DEFAULT_TYPES = {name: MemoryType(days) for name, days in _HALF_LIVES.items()} | dict.fromkeys(
    _DURABLE, MemoryType(durable=True)
)


@dataclass(frozen=True)
class Config:
    stores: tuple[str, ...] | None = None
    exclude: tuple[str, ...] = ()
    usage: tuple[str, ...] = ()
    salience_model: str = "decay"
    rules: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    types: Mapping[str, MemoryType] = field(default_factory=lambda: _DEFAULT_TYPES)
    per_file_ignores: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    source: str = field(default="", compare=False)
    is_misread: bool = field(default=False, compare=False)
    """A setting holds a byte that is not UTF-8."""

    def type(self, name: str | None) -> MemoryType:
        return self.types.get(name or "", _OTHER_TYPE)


@cache
def glob_matcher(patterns: tuple[str, ...]) -> Callable[[str], bool]:
    """Match paths as a .gitignore would."""
    if not patterns:
        return lambda path: False
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(patterns).match_file


def load_config(tree: Tree) -> Config:
    for name in CONFIG_FILES:
        if name not in tree:
            continue
        try:
            table = _read_table(name, readable(decode(tree.read(name))))
            if table is not None:
                return _parse(table, name)
        except (OSError, ValueError, RecursionError) as error:
            raise MemlintError(f"{name}: {error}") from None
    return Config()


def _read_table(name: str, text: str) -> object:
    # A pyproject.toml that does not mention memlint need not even parse.
    if name == "pyproject.toml" and "memlint" not in text:
        return None
    import tomllib

    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"it is not valid TOML: {error}") from None
    return _table(document.get("tool", {}), "tool").get("memlint") if name == "pyproject.toml" else document


def _parse(document: object, source: str) -> Config:
    table = _settings(document, "", [f.name for f in fields(Config) if f.compare])
    model = table.get("salience_model", "decay")
    if not isinstance(model, str):
        raise ValueError("salience_model must be a name in quotes")
    types = dict(_DEFAULT_TYPES)
    for name, settings in _table(table.get("types", {}), "types").items():
        types[name.lower()] = _memory_type(types.get(name.lower(), _OTHER_TYPE), settings, f"types.{name}")
    ignores = _table(table.get("per_file_ignores", {}), "per_file_ignores")
    return Config(
        stores=tuple(map(_folder, _strings(table["stores"], "stores"))) if "stores" in table else None,
        exclude=_globs(_strings(table.get("exclude", []), "exclude")),
        usage=_strings(table.get("usage", []), "usage"),
        salience_model=model.strip().lower(),
        rules={
            name.strip().lower(): _settings(settings, f"rules.{name}")
            for name, settings in _table(table.get("rules", {}), "rules").items()
        },
        types=types,
        per_file_ignores={glob: _strings(ignores[glob], f"per_file_ignores.{glob}") for glob in _globs(tuple(ignores))},
        source=source,
        is_misread=UNREADABLE_LETTER in repr(table),
    )


def _memory_type(default: MemoryType, settings: object, where: str) -> MemoryType:
    table = _settings(settings, where, [f.name for f in fields(MemoryType)])
    for key, value in table.items():
        if key == "durable":
            if not isinstance(value, bool):
                raise ValueError(f"{where}.durable must be true or false")
        elif isinstance(value, bool) or not isinstance(value, int | float) or not 0 < value < 1e6:
            raise ValueError(f"{where}.{key} must be a number of days above 0, with no quotes")
    return replace(default, **table)


def _table(value: object, where: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"{where or 'tool.memlint'} must be a table")
    return value


def _settings(value: object, where: str, known: Sequence[str] | None = None) -> dict[str, Any]:
    table = {option_name(key): setting for key, setting in _table(value, where).items()}
    for key in table:
        if known is not None and key not in known:
            raise ValueError(f"unknown key {f'{where}.{key}'.lstrip('.')}; {nearest(key, known)}")
    return table


def option_name(key: str) -> str:
    return key.strip().lower().replace("-", "_")


def _strings(value: object, where: str) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise ValueError(f'{where} must be a list of strings, such as ["..."]')
    return tuple(item.strip() for item in value)


def _globs(patterns: tuple[str, ...]) -> tuple[str, ...]:
    glob_matcher(patterns)  # a malformed pattern raises ValueError now, while the file can be named
    return patterns


def _folder(path: str) -> str:
    folder = posixpath.normpath(path.replace("\\", "/"))
    if folder.startswith(("/", "../", "~")) or folder == "..":
        raise ValueError(f"stores: {path} is outside the repository; check it with `memlint check {path}`")
    _globs((f"/{folder}",))
    return folder
