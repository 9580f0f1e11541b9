"""Printing for people: colour, width and progress, only where a terminal wants them."""

from __future__ import annotations

import os
import shutil
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import click

from memlint.engine.report import Style
from memlint.text import printable

_PATIENCE_SECONDS = 0.7
_WIDEST = 120
# A forked process would wait for ever on a module that the spinner's thread had half imported.
_IMPORTING = threading.Lock()
if sys.platform == "linux":
    os.register_at_fork(before=_IMPORTING.acquire, after_in_parent=_IMPORTING.release)


def style(verbosity: int = 0) -> Style:
    is_colourful = bool(os.environ.get("FORCE_COLOR")) or (sys.stdout.isatty() and os.environ.get("TERM") != "dumb")
    width = min(shutil.get_terminal_size((100, 24)).columns, _WIDEST)
    return Style(verbosity, is_colourful and not os.environ.get("NO_COLOR"), width)


def say(line: str = "", *, err: bool = False) -> None:
    """Print one line that may hold text from a memory or a file name."""
    click.echo(printable(line), err=err)


def emit(text: str) -> None:
    """Print what a reporter has already made safe."""
    click.echo(text, nl=False, color=True)


@contextmanager
def working(label: str) -> Iterator[None]:
    """Show a spinner if the work takes long enough to be noticed."""
    if not sys.stderr.isatty():
        yield
        return
    with ExitStack() as stack:

        def show() -> None:
            with _IMPORTING:
                from rich.console import Console

                stack.enter_context(Console(stderr=True).status(label))

        timer = threading.Timer(_PATIENCE_SECONDS, show)
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()
