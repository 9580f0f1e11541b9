"""What every record under `.memlint/` shares: JSON, a format version, and a file of its own."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any, TypeVar

from memlint.errors import MemlintError
from memlint.git.trees import ObjectTree
from memlint.text import decode

VERSION = 1
Parsed = TypeVar("Parsed")


def encode_record(folder: str, label: str, time: datetime, fields: Mapping[str, Any]) -> tuple[str, bytes]:
    """A new record's path and bytes. The name holds a hash, so two branches never write the same file."""
    rows = (f" {json.dumps(key)}: {_dump(value)}" for key, value in {"version": VERSION, **fields}.items())
    data = ("{\n" + ",\n".join(rows) + "\n}\n").encode()
    return f"{folder}/{time:%Y%m%dT%H%M%S}-{label}-{hashlib.sha256(data).hexdigest()[:8]}.json", data


def _dump(value: object) -> str:
    """A table gets a line an entry, which keeps diffs readable and files small."""
    if not isinstance(value, dict) or not value:
        return json.dumps(value)
    rows = (f"  {json.dumps(key)}: {json.dumps(item, separators=(',', ':'))}" for key, item in value.items())
    return "{\n" + ",\n".join(rows) + "\n }"


def read_records(
    tree: ObjectTree, folder: str, parse: Callable[[str, dict[str, Any]], Parsed], *, is_lenient: bool = False
) -> list[Parsed]:
    """`is_lenient` passes over broken records: it is for the base, which a change must be able to mend."""
    prefix = f"{folder}/"
    paths = sorted(path for path in tree.paths if path.startswith(prefix) and path.endswith(".json"))
    tree.preload(paths)
    records = []
    for path in paths:
        try:
            fields = json.loads(decode(tree.read(path)))
            if fields["version"] > VERSION:
                raise MemlintError(
                    f"{path} has format version {fields['version']}, and this memlint reads up to {VERSION}; "
                    "upgrade memlint"
                )
            records.append(parse(path, fields))
        except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            if is_lenient:
                continue
            cause = f"it lacks {error}" if isinstance(error, KeyError) else error
            raise MemlintError(f"{path} is not a valid record ({cause}); restore it from git or delete it") from None
    return records
