"""Which tree of a repository is checked, and against which base."""

from __future__ import annotations

import os
from typing import NamedTuple

from memlint.engine.request import Request
from memlint.errors import MemlintError
from memlint.git.base import Span, automatic_span, fork_point, pre_commit_span
from memlint.git.repository import Repository
from memlint.git.trees import Form


class Revisions(NamedTuple):
    form: Form
    head: str | None
    base: str | None


def choose_revisions(repository: Repository, request: Request) -> Revisions:
    head = repository.resolve(request.rev) if request.rev else repository.head
    span, is_staged = _span(repository, request, head), request.staged
    if is_staged and span is None and os.environ.get("PRE_COMMIT") and not os.environ.get("GIT_INDEX_FILE"):
        # `pre-commit run` outside any commit, as in CI: an empty index would pass blind.
        span = pre_commit_span(repository, os.environ) if os.environ.get("PRE_COMMIT_TO_REF") else None
        is_staged = span is None and repository.has_staged_changes()
    base, revision = span or Span()
    if is_staged and repository.is_bare:
        raise MemlintError(f"{repository.root} is a bare repository, so nothing is staged")
    if is_staged:
        return Revisions("staged changes", head, base or head)
    if request.rev:
        return Revisions("commit", head, base)
    if revision or repository.is_bare:
        return Revisions("commit", revision or repository.resolve("HEAD"), base)
    return Revisions("working tree", head, base)


def _span(repository: Repository, request: Request, head: str | None) -> Span | None:
    if request.base == "auto":
        return automatic_span(repository, head, os.environ)
    if request.base:
        return Span(fork_point(repository, request.base, head))
    return Span(repository.resolve(request.base_exact)) if request.base_exact else None
