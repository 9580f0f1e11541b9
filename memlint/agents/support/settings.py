"""Reading an agent's own settings: from the checked tree, or from this machine."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from memlint import Tree
from memlint.errors import MemlintError
from memlint.memory.bounded_yaml import load_yaml
from memlint.text import decode


class AgentSettings:
    """One table of a JSON, TOML or YAML file. Empty if the file is absent or does not parse."""

    def __init__(self, tree: Tree, path: str, table: str | None = None) -> None:
        self._path, self._parses = path, True
        try:
            document = _parse(path, tree.text(path)) if path in tree else {}
            values = (document or {}).get(table) if table else document
            self.values: Mapping[str, Any] = dict(values or {})
        except (ValueError, TypeError, AttributeError, RecursionError):
            self.values, self._parses = {}, False

    def limit(self, key: str) -> int | None:
        return as_limit(self.values.get(key))

    def notices(self, *keys: str) -> Iterator[str]:
        if not self._parses:
            yield f"{self._path} does not parse, so the agent's usual limits are assumed"
        for key in keys:
            if self.values.get(key) is not None and self.limit(key) is None:
                yield self.refusal_of(key)

    def refusal_of(self, key: str) -> str:
        return f"{self._path}: {key} is no whole number above 0, so the agent's usual limit is assumed"


def as_limit(value: object) -> int | None:
    return int(value) if isinstance(value, int | float) and value > 0 and value % 1 == 0 else None


def _parse(path: str, text: str) -> Any:
    if path.endswith(".toml"):
        import tomllib

        return tomllib.loads(text)
    return json.loads(text) if path.endswith(".json") else load_yaml(text, guesses_types=True)


def read_settings(file: Path) -> dict[str, object]:
    try:
        settings = json.loads(decode(file.read_bytes()).strip() or "{}") if file.is_file() else {}
    except json.JSONDecodeError as error:
        is_comment = error.doc[error.pos :].startswith(("//", "/*"))
        comment = f"line {error.lineno} has a comment, which plain JSON does not; take the comments out for this step"
        raise MemlintError(f"cannot read {file}: {comment if is_comment else error}") from None
    except (OSError, ValueError, RecursionError) as error:
        raise MemlintError(f"cannot read {file}: {error}") from None
    if not isinstance(settings, dict):
        raise MemlintError(f"cannot read {file}: it is not a JSON object")
    return settings
