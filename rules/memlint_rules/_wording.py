"""Phrases that several rules' messages share."""

from collections.abc import Sequence

APPLY_THE_FIX = "run `memlint check --fix`"
VERIFY_OR_ARCHIVE = "if it still holds, run `memlint verify PATH`; if not, edit it or run `memlint archive PATH`"


def counted(count: float, noun: str, many: str = "") -> str:
    return f"{count:,} {noun if count == 1 else many or f'{noun}s'}"


def some_of(paths: Sequence[str], folder: str = ".", most: int = 3) -> str:
    names = ", ".join(path.removeprefix(f"{folder}/") for path in paths[:most])
    return f"{names} and {len(paths) - most:,} more" if len(paths) > most else names
