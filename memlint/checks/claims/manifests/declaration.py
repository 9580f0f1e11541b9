"""One thing that a manifest declares."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

Category = Literal["dependency", "runtime", "project", "script", "make", "just", "task", "program"]
"""A `script` is one of package.json's. A `program` is a command that installing the project provides."""
VERSIONED: tuple[Category, ...] = ("dependency", "runtime")


class Declaration(NamedTuple):
    category: Category
    name: str
    value: str = ""
    """The version as written, or what a task runs."""


def table(data: Any, *keys: str) -> Mapping[str, Any]:
    """The mapping under these keys; an empty one where the file holds something else."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return {str(key): value for key, value in data.items()} if isinstance(data, dict) else {}


def string(data: Any) -> str:
    return data if isinstance(data, str) else ""


def strings(data: Any) -> list[str]:
    return [item for item in data if isinstance(item, str)] if isinstance(data, list) else []


def version_in(value: Any) -> str:
    """Of `"1.2"` or `{version = "1.2"}`."""
    return string(value.get("version") if isinstance(value, dict) else value)
