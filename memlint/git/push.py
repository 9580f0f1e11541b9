"""What a push would do to each ref, as git tells its pre-push hook."""

from __future__ import annotations

from typing import NamedTuple

from memlint.errors import MemlintError
from memlint.git.base import CommitRange, is_commit
from memlint.git.repository import Repository
from memlint.git.runner import as_text
from memlint.text import shell_word


class Update(NamedTuple):
    new: str
    ref: str
    old: str
    """The remote's tip at this moment."""

    @property
    def name(self) -> str:
        return self.ref.removeprefix("refs/heads/")


def updates_in(text: str) -> list[Update]:
    # The first field is the source as it was typed, which may hold spaces.
    rows = [line.rsplit(maxsplit=3) for line in text.split("\n") if line.strip()]
    if any(len(row) != 4 for row in rows):
        raise MemlintError("standard input is not what git gives a pre-push hook: four fields to a line")
    return [Update(*row[1:]) for row in rows]


def pushed_span(repository: Repository, remote: str, update: Update) -> CommitRange | None:
    """None if there is nothing to judge: the ref is deleted, is no commit, or is new and brings no commit."""
    revision = repository.find(update.new) if is_commit(update.new) else None
    if revision is None:
        return None
    if is_commit(update.old):
        if base := repository.find(update.old):
            return CommitRange(base, revision)
        raise MemlintError(
            f"the remote has commits ({update.old[:7]}) that were never fetched, so this push could destroy "
            f"memories unseen; run `git fetch {shell_word(remote)} {shell_word(update.ref)}`, and push again"
        )
    listing = repository.git.run("rev-list", "--boundary", "--topo-order", revision, "--not", f"--remotes={remote}")
    commits = as_text(listing).split()
    shared = [commit[1:] for commit in commits if commit.startswith("-")]
    if not shared:
        return CommitRange(None, revision) if commits else None
    return CommitRange(as_text(repository.git.run("merge-base", revision, *shared)).strip(), revision)
