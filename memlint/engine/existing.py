"""New against existing: a finding that the base has too is not the change's doing."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from memlint.engine.execution import Execution
from memlint.engine.focus import Focus
from memlint.engine.report import Result
from memlint.engine.session import Session
from memlint.engine.settings import Setting
from memlint.model import LEVELS


def mark_existing(session: Session, settings: Sequence[Setting], results: Sequence[Result]) -> list[Result]:
    base = session.at_base
    undecided = [result for result in results if result.existing is None]
    if base is None or not undecided:
        return list(results)
    former = _former_paths(session)
    # Only the checks that found something are repeated.
    checks = {(former.get(result.subject, result.subject), result.rule) for result in undecided}
    subjects, rules = {path for path, _ in checks}, {rule for _, rule in checks}
    focus = Focus([store for store in base.stores if store.path in subjects], base.memories(sorted(subjects)))
    repeated = [setting for setting in settings if setting.rule.name in rules]
    levels: dict[tuple[str, str, str], list[int]] = {}
    for old in Execution(base, repeated, lambda path, rule: (path, rule) in checks).run(focus).results:
        levels.setdefault((old.rule, old.path, old.key), []).append(LEVELS.index(old.level))
    marked = []
    for result in results:
        if result.existing is None:
            # Each finding at the base excuses one, so a second copy of a bad line is new.
            before = levels.get((result.rule, former.get(result.path, result.path), result.key), [])
            match = min((level for level in before if level >= LEVELS.index(result.level)), default=None)
            if match is not None:
                before.remove(match)
            result = replace(result, existing=match is not None)
        marked.append(result)
    return marked


def _former_paths(session: Session) -> dict[str, str]:
    """For each memory and store that the change moved, its path at the base."""
    assert session.at_base
    former = dict(session.renamed_from)
    old_stores = {store.path for store in session.at_base.stores}
    for path, old in session.renamed_from.items():
        store, old_store = session.store_of.get(path), session.at_base.store_of.get(old)
        if store and old_store and store.path not in old_stores:
            former[store.path] = old_store.path
    return former
