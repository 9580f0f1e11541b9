"""Phrases that several rules' messages share."""

from collections.abc import Sequence

from memlint import first_few

APPLY_THE_FIX = "run `memlint check --fix`"
APPLY_THE_LIKELY_FIX = "see the likely fix with `memlint check --diff --unsafe-fixes`"
VERIFY_OR_ARCHIVE = "if it still holds, run `memlint verify PATH`; if not, edit it or run `memlint archive PATH`"


def some_of(paths: Sequence[str], folder: str = ".") -> str:
    return first_few([path.removeprefix(f"{folder}/") for path in paths])


def commit_as_cause(commit_id: str) -> str:
    return f"commit {commit_id[:7]}" if commit_id else "this uncommitted change"


def naming_successors(successors: Sequence[str]) -> str:
    return f"; likely successor{'s' * (len(successors) > 1)}: {first_few(successors)}" if successors else ""
