"""Where this memlint came from, so that hooks and workflows can install the same one."""

from __future__ import annotations

import json
import re
from importlib import metadata
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname

from memlint.errors import MemlintError
from memlint.git.repository import find_repository
from memlint.patterns import regex

_DISTRIBUTION = "memlint-ci"
_ON_GITHUB = regex(r"(?:https://|ssh://git@|git@)github\.com[:/]([\w.-]+/[\w.-]+?)(?:\.git)?/?")


class Source(NamedTuple):
    address: str
    """Anything that `git clone` takes."""
    revision: str

    @property
    def is_local(self) -> bool:
        return self.address.startswith("file:") or Path(self.address).is_absolute()

    @property
    def on_github(self) -> str | None:
        """`owner/name`."""
        return match[1] if (match := _ON_GITHUB.fullmatch(self.address)) else None


def source_of(address: str | None, revision: str | None) -> Source | None:
    """From the flags, or else from how memlint was installed. None if that left no address."""
    installed = _installed()
    if address is None:
        return installed and installed._replace(revision=revision or installed.revision)
    address = address.removeprefix("git+")
    if ":" not in address or Path(address).is_dir():
        repository = find_repository(Path(address).resolve()) if Path(address).is_dir() else None
        if repository is None:
            raise MemlintError(f"--source {address}: it is neither a git URL nor a git repository")
        return Source(str(repository.root), repository.resolve(revision or "HEAD"))
    if revision is None and installed and installed.address == address:
        return installed
    if revision is None:
        raise MemlintError(f"--source {address}: add --source-rev, with the commit or tag to use")
    return Source(_without_login(address), revision)


def _installed() -> Source | None:
    try:
        origin = json.loads(metadata.distribution(_DISTRIBUTION).read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        return None
    if "vcs_info" in origin:
        return Source(_without_login(origin["url"]), origin["vcs_info"]["commit_id"])
    folder = Path(url2pathname(urlsplit(origin["url"]).path)).resolve() if "dir_info" in origin else None
    repository = find_repository(folder) if folder and folder.is_dir() else None
    if repository is None or repository.root != folder or repository.head is None:
        return None
    return Source(_without_login(repository.published_at() or str(folder)), repository.head)


def _without_login(address: str) -> str:
    """What init writes gets committed."""
    return re.sub(r"^(https?://)[^/]*@", r"\1", address)
