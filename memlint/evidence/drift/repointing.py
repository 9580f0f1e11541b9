"""The fix for a renamed path: the new name, written in the manner of the old."""

from __future__ import annotations

import posixpath
import re
from dataclasses import replace

from memlint.evidence.drift.citations import Citation
from memlint.evidence.drift.places import Places
from memlint.model import Fix, Memory

# Before `_`, a backslash is Markdown's escape.
_AFTER_A_SEPARATOR = re.compile(r"(?<=/)|(?<=\\)(?!_)")


def repointed(memory: Memory, citation: Citation, old: str, new: str, places: Places) -> Fix | None:
    mention, found = citation
    written, cited, folder = mention.text, found.path.rstrip("/"), posixpath.dirname(memory.path)
    old, new = old.rstrip("/"), new.rstrip("/")
    if found.anchor == "memory":
        head = "./" * written.startswith("./")
        new = posixpath.relpath(f"/{new}", f"/{folder}")
    else:
        leading_parts = _AFTER_A_SEPARATOR.split(written.rstrip("/"))[: -len(cited.split("/"))]
        head = "".join(leading_parts) or "@" * written.startswith("@")
        short = new.removeprefix(old.removesuffix(cited))
        is_unmistakable = [path.rstrip("/") for path in places.resolve(short, folder).present] == [new]
        new = short if is_unmistakable else new
    if "%" in written or memory.lines[mention.line - 1].endswith("](", 0, mention.column):
        new = new.replace(" ", "%20")
    if "\\" in written.replace("\\_", ""):
        new = new.replace("/", "\\")
    ending = "/" * written.endswith("/")
    return Fix(mention.line, written, f"{head}{new}{ending}", mention.column) if new.isprintable() else None


def joined(first: Fix, second: Fix, line: str) -> Fix:
    """Two fixes on one line, as one."""
    between = line[(first.column or 0) + len(first.old) : second.column]
    return replace(first, old=f"{first.old}{between}{second.old}", new=f"{first.new}{between}{second.new}")
