"""Small charts and tables for the terminal."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import click

from memlint.engine.report import Style
from memlint.text import printable

_BLOCKS = "_▁▂▃▄▅▆▇█"
_BAR_WIDTH = 5


def sparkline(values: Sequence[int], width: int = 24) -> str:
    """Where several values share a column, the lowest stands for them, so that no loss is hidden."""
    step = -(-len(values) // width) or 1
    top = max(values, default=0) or 1
    columns = [min(values[max(0, end - step) : end]) for end in range(len(values), 0, -step)][::-1]
    return "".join(_BLOCKS[-(-value * (len(_BLOCKS) - 1) // top)] for value in columns)


def bar(share: float, width: int = _BAR_WIDTH) -> str:
    filled = round(share * width)
    return "█" * filled + "·" * (width - filled)


def table(headings: Sequence[str], rows: Iterable[Sequence[str]], style: Style) -> str:
    """A heading that starts with `>` is of a right-aligned column."""
    # rich's own tables take seconds over thousands of rows, and fold paths that are meant to be copied.
    from rich.cells import cell_len

    grid = [[heading.lstrip(">") for heading in headings], *(list(map(printable, row)) for row in rows)]
    widths = [max(map(cell_len, column)) for column in zip(*grid, strict=True)]

    def padded(cell: str, width: int, heading: str) -> str:
        padding = " " * (width - cell_len(cell))
        return padding + cell if heading.startswith(">") else cell + padding

    first, *rest = ("  ".join(map(padded, row, widths, headings)).rstrip() for row in grid)
    return "".join(f"{line}\n" for line in (click.style(first, bold=True) if style.colour else first, *rest))
