"""Reading one key from the terminal."""

from __future__ import annotations

import os
import sys
from collections.abc import Collection

import click

_END_OF_INPUT = ("", "\x04")
_CTRL_C = "\x03"


def choose(prompt: str, keys: Collection[str]) -> str:
    """Wait for one of `keys`. What was typed before the prompt answers nothing. Ctrl-C and Ctrl-D abort."""
    if sys.platform == "win32":
        import msvcrt

        while msvcrt.kbhit():
            msvcrt.getwch()
        click.echo(prompt, nl=False)
        return next(key for key in iter(click.getchar, None) if key in keys)
    import termios
    import tty

    terminal = sys.stdin.fileno()
    saved = termios.tcgetattr(terminal)
    try:
        # Unlike click's getchar, this flushes before the prompt, and so keeps a key pressed the moment it appears.
        tty.setcbreak(terminal, termios.TCSAFLUSH)
        # Ctrl-C is read as a key: as a signal, it is missed if it comes just before the read begins.
        mode = termios.tcgetattr(terminal)
        mode[tty.CC][termios.VINTR] = os.fpathconf(terminal, "PC_VDISABLE")
        termios.tcsetattr(terminal, termios.TCSANOW, mode)
        click.echo(prompt, nl=False)
        # An arrow key or a paste comes in one piece, and none of its letters is an answer.
        while (key := _without_enter(os.read(terminal, 4096).decode("latin-1"))) not in keys:
            if _CTRL_C in key:
                raise KeyboardInterrupt
            if key in _END_OF_INPUT:
                raise click.Abort
        return key
    finally:
        termios.tcsetattr(terminal, termios.TCSANOW, saved)


def _without_enter(typed: str) -> str:
    return typed.rstrip("\r\n") or typed
