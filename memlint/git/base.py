"""The choice of base: the commit that a change is measured from."""

from memlint.errors import MemlintError
from memlint.git.repository import SHALLOW_REMEDY, Repository


def fork_point(repository: Repository, revision: str, head: str | None) -> str:
    """The merge base of `head` and `revision`, or `revision` itself if their histories are unrelated."""
    other = repository.resolve(revision)
    common = repository.merge_base(other, head) if head else None
    if common is None and head and repository.edges:
        raise MemlintError(f"this shallow clone does not hold the merge base with {revision}: {SHALLOW_REMEDY}")
    return common or other
