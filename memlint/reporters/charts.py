"""Small charts and tables for the terminal."""

from __future__ import annotations

import io
from collections.abc import Iterable, Sequence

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
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    grid = Table(box=None, pad_edge=False, header_style="bold")
    for heading in headings:
        grid.add_column(heading.lstrip(">"), justify="right" if heading.startswith(">") else "left", no_wrap=True)
    for row in rows:
        grid.add_row(*(Text(printable(cell)) for cell in row))
    output = io.StringIO()
    # Paths are never cut or folded: they get copied into commands.
    Console(
        file=output, width=10_000, force_terminal=style.colour, color_system="standard" if style.colour else None
    ).print(grid)
    return "".join(f"{line.rstrip()}\n" for line in output.getvalue().splitlines())
