"""The choice of base: the commit that a change is measured from."""

from __future__ import annotations

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from memlint.errors import MemlintError
from memlint.git.repository import SHALLOW_REMEDY, Repository

_PARTLY_SEEN_PUSH = (
    "pre-commit shows only the first ref of a push, and no remote commit that was never fetched; "
    "`memlint init` writes a hook that sees both"
)


class CommitRange(NamedTuple):
    """What an environment asks to have checked."""

    base: str | None = None
    revision: str | None = None
    """None for whatever is checked out."""
    notice: str | None = None


def fork_point(repository: Repository, revision: str, head: str | None) -> str:
    """The merge base of `head` and `revision`, or `revision` itself if their histories are unrelated."""
    other = repository.resolve(revision)
    common = repository.merge_base(other, head) if head else None
    if common is None and head and repository.edges:
        raise MemlintError(f"this shallow clone does not hold the merge base with {revision}: {SHALLOW_REMEDY}")
    return common or other


def automatic_span(repository: Repository, head: str | None, environment: Mapping[str, str]) -> CommitRange:
    if environment.get("PRE_COMMIT_TO_REF") or environment.get("PRE_COMMIT_REMOTE_NAME"):
        return pre_commit_span(repository, environment)
    if environment.get("GITHUB_EVENT_NAME"):
        return CommitRange(_github_base(repository, head, environment))
    return _gitlab_span(repository, head, environment)


def pre_commit_span(repository: Repository, environment: Mapping[str, str]) -> CommitRange:
    """A push, or `pre-commit run --from-ref`. A push of the root commit has no start."""
    end = environment.get("PRE_COMMIT_TO_REF") or environment.get("PRE_COMMIT_LOCAL_BRANCH") or "HEAD"
    revision, start = repository.resolve(end), environment.get("PRE_COMMIT_FROM_REF")
    if environment.get("PRE_COMMIT_REMOTE_NAME"):
        return CommitRange(_needed(repository, str(start)) if is_commit(start) else None, revision, _PARTLY_SEEN_PUSH)
    return CommitRange(fork_point(repository, str(start), revision) if is_commit(start) else None, revision)


def _github_base(repository: Repository, head: str | None, environment: Mapping[str, str]) -> str | None:
    name = environment["GITHUB_EVENT_NAME"]
    if name not in ("pull_request", "pull_request_target", "push", "merge_group"):
        return None
    file = environment.get("GITHUB_EVENT_PATH", "")
    try:
        event = json.loads(Path(file).read_bytes())
        if name == "merge_group":
            return _needed(repository, event["merge_group"]["base_sha"])
        if name != "push":
            return _pull_request_base(repository, head, event["pull_request"], name)
        if is_commit(event["before"]):
            return _needed(repository, event["before"])
        default = event["repository"]["default_branch"]
        is_first_push = event.get("ref", environment.get("GITHUB_REF")) == f"refs/heads/{default}"
        return None if is_first_push else _branch_point(repository, default, head)
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise MemlintError(f"cannot read the {name} event in GITHUB_EVENT_PATH ({file}): {cause}") from None


def _pull_request_base(repository: Repository, head: str | None, request: Any, event: str) -> str:
    parents = repository.parents(head) if head else []
    tip, target = request.get("head", {}).get("sha"), request.get("base", {})
    # The payload's base can lag behind the branch, but the test merge's first parent cannot.
    if len(parents) == 2 and head != tip and tip in (None, parents[1]):
        return _needed(repository, parents[0])
    if event == "pull_request_target" and head != tip:
        raise MemlintError("pull_request_target checks out the base, not the change; run on pull_request")
    branch = f"origin/{target.get('ref')}"
    return fork_point(repository, branch if repository.find(branch) else _needed(repository, target["sha"]), head)


def _gitlab_span(repository: Repository, head: str | None, environment: Mapping[str, str]) -> CommitRange:
    # The first is set only when the pipeline runs on the merged result.
    for name in ("CI_MERGE_REQUEST_TARGET_BRANCH_SHA", "CI_MERGE_REQUEST_DIFF_BASE_SHA"):
        if is_commit(environment.get(name)):
            return CommitRange(_needed(repository, environment[name]))
    before, default = environment.get("CI_COMMIT_BEFORE_SHA", ""), environment.get("CI_DEFAULT_BRANCH", "")
    is_side_branch = bool(default) and environment.get("CI_COMMIT_BRANCH", default) != default
    if not is_commit(before):
        is_push = environment.get("CI_PIPELINE_SOURCE") == "push"
        return CommitRange(_branch_point(repository, default, head) if is_push and is_side_branch else None)
    # GitLab fetches only current refs, so an amend or a rebase leaves the old tip out.
    if is_side_branch and repository.find(before) is None:
        notice = f"the replaced commit {before[:7]} is not in this clone, so the change is measured from {default}"
        return CommitRange(_branch_point(repository, default, head), notice=notice)
    return CommitRange(_needed(repository, before))


def _branch_point(repository: Repository, branch: str, head: str | None) -> str:
    return fork_point(repository, repository.find(f"origin/{branch}") or _needed(repository, branch), head)


def _needed(repository: Repository, revision: str) -> str:
    commit = repository.find(revision)
    if commit is None:
        raise MemlintError(
            f"the base {revision} is not in this clone, so loss cannot be checked: "
            f"run `git fetch origin {revision}`, or {SHALLOW_REMEDY}"
        )
    return commit


def is_commit(name: str | None) -> bool:
    """All zeros stands for a branch that did not exist."""
    return bool(name and name.strip("0"))
