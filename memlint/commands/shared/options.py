"""Flags that several commands share. Each is named as the `Request` field that it fills."""

from __future__ import annotations

from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

import click

from memlint.dates import parse_time
from memlint.engine.target import AgentFolder
from memlint.errors import MemlintError
from memlint.records.snapshots import Snapshots

_Decorated = TypeVar("_Decorated", bound=Callable[..., Any])


def _clock(context: click.Context, parameter: click.Parameter, value: str | None) -> datetime | None:
    try:
        return None if value is None else parse_time(value)
    except ValueError as error:
        raise click.BadParameter(f"{value!r} {error}") from None


def _claude_folder(context: click.Context, parameter: click.Parameter, is_given: bool) -> AgentFolder | None:
    def folder_of(project: Path) -> Path:
        from memlint.agents.claude_code import ClaudeCode  # git is to start on the history before plugins load

        folder = ClaudeCode().memory_folder(project)
        if not (folder.is_dir() or Snapshots(str(folder.resolve())).exists):
            raise MemlintError(f"--claude: Claude Code has no memory for this project ({folder} does not exist)")
        return folder

    return AgentFolder("--claude", folder_of) if is_given else None


def _together(*options: Callable[[Any], Any]) -> Callable[[_Decorated], _Decorated]:
    def decorate(command: _Decorated) -> _Decorated:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


paths = click.argument("paths", nargs=-1, metavar="[PATH]...")
now = click.option("--now", metavar="DATE", callback=_clock, help="Take this as the present time.")
rev = click.option("--rev", metavar="REV", help="Look at that commit instead of the working tree.")
claude = click.option(
    "--claude",
    "agent_folder",
    is_flag=True,
    callback=_claude_folder,
    help="Use Claude Code's own memory folder for this project.",
)
plugins = click.option("-p", "plugins", metavar="PLUGIN", multiple=True, help="Load a plugin: a file or a module.")
keyword = click.option("-k", "keyword", metavar="EXPR", help="Run the checks whose path::rule matches, as in pytest.")
strict = click.option("--strict", is_flag=True, help="Warnings fail too.")
text_or_json = click.option(
    "--format", "format_name", type=click.Choice(["text", "json"]), default="text", help="How to print."
)
settings = _together(
    click.option("-o", "overrides", metavar="RULE.OPTION=VALUE", multiple=True, help="Set a rule's option."),
    plugins,
    now,
)
change = _together(
    click.option("--staged", is_flag=True, help="Look at the index, with HEAD as the base."),
    click.option(
        "--base",
        metavar="REV",
        help="Measure the change from the merge base with REV; `auto` takes it from pre-push, GitHub or GitLab.",
    ),
    click.option("--base-exact", metavar="REV", help="Measure the change from REV itself, as for a force push."),
)
place = _together(
    claude, click.option("--code", metavar="DIR", help="The repository that citations refer to, if it is another.")
)
evidence = _together(
    place,
    click.option("--usage", metavar="LOG", multiple=True, help="Read one more usage log."),
    settings,
)
reason = click.option("--reason", metavar="TEXT", default="", help="Why, for the record.")
decision = _together(click.argument("paths", nargs=-1, required=True, metavar="PATH..."), reason, place, plugins, now)
filters = _together(
    click.option("-k", "keyword", metavar="EXPR", help="Take those with a finding whose path::rule matches."),
    click.option(
        "--older-than", metavar="DAYS", type=click.IntRange(0), help="Take those not changed or verified for longer."
    ),
    click.option("--dry-run", is_flag=True, help="List them, and change nothing."),
)
decision_for_many = _together(paths, filters, reason, evidence)
