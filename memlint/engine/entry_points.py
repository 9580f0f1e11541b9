"""Entry points, read from the installed packages' own files.

Importing `importlib.metadata` to do this takes as long as checking a hundred memories.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from importlib import import_module


def load_entry_points(group: str) -> Iterator[object]:
    seen: set[str] = set()
    for folder in sys.path:
        for package in _metadata_folders(folder or "."):
            name = os.path.basename(package).rpartition(".")[0].partition("-")[0].lower()
            if name not in seen:  # the copy that comes first on the path hides the others
                seen.add(name)
                yield from map(_load, _references(package, group))


def _metadata_folders(folder: str) -> list[str]:
    with suppress(OSError):
        return [f"{folder}/{name}" for name in sorted(os.listdir(folder)) if name.endswith((".dist-info", ".egg-info"))]
    return []


def _references(package: str, group: str) -> Iterator[str]:
    section = ""
    with suppress(OSError), open(f"{package}/entry_points.txt", encoding="utf-8", errors="replace") as file:
        for line in map(str.strip, file):
            if line.startswith("["):
                section = line.strip("[]")
            elif section == group and "=" in line and not line.startswith("#"):
                yield line.partition("=")[2].partition("[")[0]


def _load(reference: str) -> object:
    module, _, attributes = reference.partition(":")
    return reduce(getattr, attributes.replace(".", " ").split(), import_module(module.strip()))
