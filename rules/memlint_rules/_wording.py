"""Phrases that several rules' messages share."""

from collections.abc import Sequence

from memlint import first_few

APPLY_THE_FIX = "run `memlint check --fix`"
VERIFY_OR_ARCHIVE = "if it still holds, run `memlint verify PATH`; if not, edit it or run `memlint archive PATH`"


def some_of(paths: Sequence[str], folder: str = ".") -> str:
    return first_few([path.removeprefix(f"{folder}/") for path in paths])
