"""What the hook asks of a session: its history, one call's change to it, and the findings that are new."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from memlint.commands.hook.log_cache import prepare_history
from memlint.engine.execution import Execution
from memlint.engine.existing import mark_existing
from memlint.engine.narrowing import Narrowing
from memlint.engine.report import Result
from memlint.engine.run import active_settings
from memlint.engine.session import Session
from memlint.engine.settings import Setting
from memlint.errors import MemlintError

Files = Mapping[str, bytes | None]
"""By path. None for a file that is not there."""


def on_disk(file: Path) -> bytes | None:
    return file.read_bytes() if file.is_file() else None


def members(session: Session) -> set[str]:
    """Every file of a store, blank or uncounted ones too."""
    return {path for store in session.found_stores for path in (*store.files, *store.guarded)}


def with_history(session: Session) -> Session:
    """git starts on it at once."""
    target, request = session.target, replace(session.request, without_history=False)
    for repository in filter(None, (target.repository, target.code)):
        prepare_history(repository)
    head = target.repository.head if target.repository else None
    return replace(session, request=request, target=replace(target, head=head))


def compared(session: Session, before: Files, after: Files) -> Session:
    """One call's change. Each side is the disk, but for these files."""
    target = session.target
    old, new = (target.tree.with_files(files) if files else target.tree for files in (before, after))
    return replace(session, target=replace(target, kind="proposed text", tree=new, beneath=replace(target, tree=old)))


def audible_settings(session: Session) -> list[Setting]:
    """Those of the rules that can raise more than a note, which the agent is never told."""
    return [setting for setting in active_settings(session) if setting.level != "note"]


def new_findings(session: Session, settings: Sequence[Setting], narrowing: Narrowing | None = None) -> list[Result]:
    """Errors and warnings."""
    outcome = Execution(session, settings, narrowing=narrowing).run()
    if outcome.refusal and not outcome.results:
        raise MemlintError(outcome.refusal)
    results = [result for result in outcome.results if result.level != "note" and session.is_selected(result.path)]
    return [result for result in mark_existing(session, settings, results) if not result.existing]
