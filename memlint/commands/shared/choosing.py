"""From the command line's files, folders, globs, `-k` and `--older-than` to the memories that they name."""

from __future__ import annotations

import glob
import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import click

from memlint.checks.freshness.ages import age
from memlint.commands.shared import terminal
from memlint.engine import keyword, run
from memlint.engine.session import Session, open_session
from memlint.engine.target import Request
from memlint.errors import MemlintError
from memlint.memory.memory import Memory
from memlint.model import is_markdown
from memlint.text import first_few, plural


def chosen_memories(paths: Sequence[str], older_than: int | None = None, **flags: Any) -> tuple[Session, list[str]]:
    """Those that meet every condition given."""
    session = open_session(Request(paths=list(_expanded(paths)), **flags))
    for path in session.target.selected:
        if is_markdown(path) and path not in session.store_of:
            raise MemlintError(f"{path} is no memory: it is gone, blank or excluded")
    chosen = list(filter(session.is_selected, session.store_of))
    if not chosen:
        raise MemlintError(f"there are no memories in {first_few(paths or ['this repository'])}")
    with terminal.working("Checking memories"):
        if older_than is not None:
            chosen = _older(session, chosen, older_than)
        if session.request.keyword:
            chosen = _matching(session, chosen, session.request.keyword)
    return session, chosen


def readable_memory(session: Session, path: str) -> Memory:
    if memory := session.memory(path):
        return memory
    cause = session.document(path).problem if path in session.tree else "is not in the checked tree"
    raise MemlintError(f"{path} {cause or 'is blank or excluded, so it is no memory'}")


def has_filter(flags: Mapping[str, Any]) -> bool:
    return bool(flags.get("keyword")) or flags.get("older_than") is not None


def require_a_choice(flags: Mapping[str, Any], other_way: str = "") -> None:
    """So that no one decides for every memory by accident. The PATH `.` does that on purpose."""
    if not (flags["paths"] or has_filter(flags)):
        raise click.UsageError(f"name the memories, or give {other_way}-k EXPR or --older-than DAYS")


def _older(session: Session, paths: Sequence[str], days: int) -> list[str]:
    older, unknown = [], []
    for memory in session.memories(paths):
        dates = session.value(age, memory)
        if dates.modified is None:
            unknown.append(dates.source)
        elif (session.now.date() - max(dates.modified, dates.verified or dates.modified).date()).days > days:
            older.append(memory.path)
    if unknown:
        terminal.say(f"passed over {plural(len(unknown), 'memory', 'memories')}: {unknown[0]}", err=True)
    return older


def _matching(session: Session, paths: Sequence[str], expression: str) -> list[str]:
    """Where the path alone settles the match, no finding is needed. A doubted finding is too weak to decide by."""
    rules = {rule.name for rule in session.plugins.rules}
    matches = keyword.matcher(expression, rules)
    chosen = {path for path in paths if all(matches(path, rule) for rule in rules)}
    if any(matches(path, rule) for path in paths if path not in chosen for rule in rules):
        report = run.check(session)
        if report.crashes:
            raise MemlintError(f"the rule {report.crashes[0].rule} crashed; see `memlint check`")
        for skip in report.skipped:
            terminal.say(f"{skip.rule} was skipped: {skip.reason}", err=True)
        gives_notes = {rule.name for rule in report.rules if rule.level == "note"}
        chosen.update(f.path for f in report.findings if not f.is_loss and (f.level != "note" or f.rule in gives_notes))
    return [path for path in paths if path in chosen]


def say_dry_run(verb: str, paths: Sequence[str]) -> None:
    for path in paths:
        terminal.say(path)
    terminal.say(f"would {verb} {plural(len(paths), 'memory', 'memories')}; nothing was changed")


def named(paths: Sequence[str]) -> str:
    return paths[0] if len(paths) == 1 else f"{plural(len(paths), 'memory', 'memories')}: {first_few(paths)}"


def _expanded(paths: Sequence[str]) -> Iterator[str]:
    for path in paths:
        if os.path.lexists(path) or glob.escape(path) == path:
            yield path
        elif matches := sorted(filter(is_markdown, glob.glob(path, recursive=True, include_hidden=True))):
            yield from matches
        else:
            raise MemlintError(f"{path} matches no Markdown file")
