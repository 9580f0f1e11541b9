"""Reading one key."""

from __future__ import annotations

import os
import sys
from collections.abc import Collection

import click

_END_OF_INPUT = ("", "\x04")


def choose(prompt: str, keys: Collection[str]) -> str:
    """Wait for one of `keys`. Ctrl-C and Ctrl-D abort."""
    if sys.platform == "win32":
        click.echo(prompt, nl=False)
        return next(key for key in iter(click.getchar, None) if key in keys)
    import termios
    import tty

    # Unlike click's getchar, this keeps a key that is pressed the moment the prompt appears.
    terminal = sys.stdin.fileno()
    saved = termios.tcgetattr(terminal)
    try:
        tty.setcbreak(terminal, termios.TCSANOW)
        click.echo(prompt, nl=False)
        while (key := os.read(terminal, 1).decode("latin-1")) not in keys:
            if key in _END_OF_INPUT:
                raise click.Abort
        return key
    finally:
        termios.tcsetattr(terminal, termios.TCSANOW, saved)
