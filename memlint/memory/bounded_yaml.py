"""YAML from a repository, within limits: deep nesting crashes the C parser, and aliases can fill the memory."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

MAX_DEPTH = 100
MAX_VALUES = 100_000


def load_yaml(text: str, *, guesses_types: bool = False) -> Any:
    """By default every scalar stays text. A ValueError says what is wrong with it."""
    import yaml

    name = "SafeLoader" if guesses_types else "BaseLoader"
    loader = getattr(yaml, f"C{name}", getattr(yaml, name))
    try:
        require_limits(text, loader)
        return yaml.load(text, loader)
    except yaml.YAMLError as error:
        raise ValueError(error) from None


def require_limits(text: str, loader: Any) -> None:
    import yaml

    if not ("*" in text and "&" in text) and sum(map(text.count, "[{-:?")) <= MAX_DEPTH:
        return
    values = 0
    sizes: dict[str | None, int] = {}
    open_collections: list[tuple[str | None, int]] = []
    events: Iterable[Any] = yaml.parse(text, loader)
    for event in events:
        kind = type(event).__name__
        values += sizes.get(event.anchor, 1) if kind == "AliasEvent" else 1
        if kind in ("MappingStartEvent", "SequenceStartEvent"):
            open_collections.append((event.anchor, values))
        elif kind in ("MappingEndEvent", "SequenceEndEvent"):
            anchor, before = open_collections.pop()
            sizes[anchor] = values - before
        if len(open_collections) > MAX_DEPTH:
            raise ValueError(f"it nests deeper than the limit of {MAX_DEPTH} levels")
        if values > MAX_VALUES:
            raise ValueError(f"its aliases expand past the limit of {MAX_VALUES:,} values")
