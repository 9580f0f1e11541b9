"""How a report is to look."""

from typing import NamedTuple


class Style(NamedTuple):
    verbosity: int = 0
    colour: bool = False
    width: int = 100
