"""Which of a ClawMem vault's documents are this project's. One vault serves all of a user's projects."""

from __future__ import annotations

import hashlib
import os
import posixpath
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from memlint.model import Tree
from memlint.usage.log import LogFile


class Document(NamedTuple):
    id: int
    collection: str
    path: str
    content_hash: str


class _Fit(NamedTuple):
    same_content: int
    same_name: int
    prefix: str


def project_paths(documents: Sequence[Document], file: LogFile) -> dict[int, str]:
    """Each document's path from the project's root, by id."""
    collections: dict[str, list[Document]] = {}
    for document in documents:
        collections.setdefault(document.collection, []).append(document)
    folders, root = _configured_folders(), os.path.join(file.project, "")
    paths: dict[int, str] = {}
    guesses: list[tuple[_Fit, str]] = []
    for name, members in collections.items():
        folder = folders.get(name)
        files = {member.id: os.path.join(folder, member.path) for member in members} if folder else {}
        inside = {number: path.removeprefix(root) for number, path in files.items() if path.startswith(root)}
        paths |= inside
        fit = None if inside else _best_fit(members, file.tree)
        # A folder elsewhere on this machine is another project, unless its text shows it to be another checkout.
        if fit and (fit.same_content or not (folder and os.path.isdir(folder))):
            guesses.append((fit, name))
    taken = set(paths.values())
    for fit, name in sorted(guesses, reverse=True):
        guessed = {member.id: fit.prefix + member.path for member in collections[name]}
        if taken.isdisjoint(guessed.values()):
            paths |= guessed
            taken.update(guessed.values())
    return paths


def _best_fit(documents: Sequence[Document], tree: Tree) -> _Fit | None:
    """The project's folder in which the most of these documents have their text, or else their name."""
    by_name: dict[str, list[str]] = {}
    for path in tree.markdown():
        by_name.setdefault(posixpath.basename(path), []).append(path)
    same_name, same_content = Counter[str](), Counter[str]()
    for document in documents:
        for path in by_name.get(posixpath.basename(document.path), ()):
            if f"/{path}".endswith(f"/{document.path}"):
                prefix = path.removesuffix(document.path)
                same_name[prefix] += 1
                with suppress(OSError):
                    same_content[prefix] += hashlib.sha256(tree.read(path)).hexdigest() == document.content_hash
    return max((_Fit(same_content[prefix], count, prefix) for prefix, count in same_name.items()), default=None)


def _configured_folders() -> dict[str, str]:
    """Empty without a config that can be read, as in CI."""
    import yaml

    folder = Path(os.environ.get("CLAWMEM_CONFIG_DIR") or os.path.expanduser("~/.config/clawmem"))
    for name in ("config.yaml", "index.yml"):
        with suppress(OSError, ValueError, yaml.YAMLError, LookupError, TypeError, AttributeError):
            collections = yaml.safe_load((folder / name).read_bytes())["collections"]
            return {str(key): os.path.realpath(os.path.expanduser(item["path"])) for key, item in collections.items()}
    return {}
