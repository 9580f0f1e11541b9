"""The command group, and the one boundary at which errors become messages and exit codes."""

from __future__ import annotations

import os
from collections.abc import Sequence
from importlib import import_module

import click

from memlint import __version__
from memlint.commands.shared.outlet import guarded_streams
from memlint.errors import ExitCode, MemlintError
from memlint.text import nearest, printable

_INTERRUPTED = 130
# Each command's module, imported only when it runs.
_MODULES = {
    "check": "check",
    "status": "status.command",
    "explain": "explain",
    "history": "history",
    "accept": "accept",
    "restore": "restore.command",
    "snapshot": "snapshot",
    "review": "review.command",
    **dict.fromkeys(("verify", "pin", "unpin", "snooze"), "decide"),
    "archive": "archive",
    "usage": "usage.command",
    "hook": "hook.command",
    "pre-push": "pre_push",
    "init": "init.command",
    "demo": "demo",
}
_OWN_FLAGS = ("-h", "--help", "--version")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = import_module(f"memlint.commands.{_MODULES[cmd_name]}")
        command: click.Command = getattr(module, cmd_name.replace("-", "_"))
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        first = args[0] if args else ""
        if first.isalpha() and first not in _MODULES and not os.path.exists(first):
            raise click.UsageError(f"{first} is no command or path; {nearest(first, list(_MODULES))}", ctx)
        return super().parse_args(ctx, args if first in (*_MODULES, *_OWN_FLAGS) else ["check", *args])


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="memlint", message="%(prog)s %(version)s")
def memlint() -> None:
    """Check the Markdown memories that AI agents keep in git. With no command, runs `check`."""


def run(args: Sequence[str]) -> int:
    with guarded_streams() as output:
        code = _exit_code(args)
        output.flush()
        # A reader such as `head` may leave early, and the verdict stands.
        if output.failure and not isinstance(output.failure, BrokenPipeError):
            click.echo(f"memlint: cannot write the output: {output.failure.strerror}", err=True)
            return code if code == ExitCode.BUG else ExitCode.USAGE
        return code


def _require_a_folder() -> None:
    try:
        os.getcwd()
    except OSError:
        raise MemlintError("the current folder no longer exists; `cd` to one that does") from None


def _exit_code(args: Sequence[str]) -> int:
    try:
        _require_a_folder()
        return int(memlint.main(list(args), "memlint", standalone_mode=False) or ExitCode.PASSED)
    except MemlintError as error:
        click.echo(printable(f"memlint: {error}"), err=True)
        return ExitCode.USAGE
    except click.ClickException as error:
        error.show()
        return ExitCode.USAGE
    except click.Abort:
        return _INTERRUPTED
    except Exception:
        import traceback

        for line in traceback.format_exc().splitlines():
            click.echo(printable(line), err=True)
        click.echo("memlint: this is a bug in memlint or in a plugin", err=True)
        return ExitCode.BUG
