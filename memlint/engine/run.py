"""A whole check: from a session to its report."""

from __future__ import annotations

import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from memlint.config import load_config
from memlint.engine import keyword
from memlint.engine.execution import Execution
from memlint.engine.finding import find
from memlint.engine.focus import Focus, focus_of
from memlint.engine.notices import notices
from memlint.engine.report import Report, Result, Skipped, StoreCount
from memlint.engine.session import Session
from memlint.engine.settings import OFF, Setting, configure
from memlint.errors import MemlintError
from memlint.model import LEVELS, Skip, Store


def check(session: Session, only: Collection[str] | None = None) -> Report:
    """`only` names the rules to run; by default, all that are on."""
    started = time.perf_counter()
    settings = active_settings(session)
    wanted = _wanted(session) if only is None else lambda _, rule: rule in only
    _require_a_match(session, wanted, focus_of(session))
    outcome = find(session, settings, wanted)
    if outcome.refusal and not outcome.crashes:
        raise MemlintError(outcome.refusal)
    results = _with_losses_under_base_config(session, wanted, outcome.results)
    stores = list(_store_counts(session, results))
    return Report(
        now=session.now,
        base=session.target.base,
        stores=stores,
        findings=sorted(results, key=_order),
        skipped=[Skipped(rule, reason, paths) for (rule, reason), paths in sorted(outcome.skips.items())],
        crashes=list(outcome.crashes.values()),
        checked=outcome.checked,
        notices=[outcome.refusal] if outcome.refusal else list(notices(session, len(outcome.missing_objects))),
        has_memories=any(store.files for store in stores) or bool(_sampled_stores(session)),
        seconds=time.perf_counter() - started,
        session=session,
    )


def collect(session: Session) -> list[tuple[str, str]]:
    """The path and rule of each check that would run."""
    plan = Execution(session, active_settings(session), _wanted(session)).plan(focus_of(session))
    return list(dict.fromkeys((path, setting.rule.name) for _, path, settings in plan for setting in settings))


def active_settings(session: Session) -> list[Setting]:
    settings = configure(session.plugins.rules, session.config, session.request.overrides)
    return [setting for setting in settings if setting.level != OFF]


def under_base_config(session: Session) -> Session | None:
    """The same check under the base's config, if that differs. A change cannot loosen the guard it trips."""
    if session.at_base is None:
        return None
    # A change must be able to mend a broken config, or drop the settings of a plugin.
    with suppress(MemlintError):
        config = load_config(session.at_base.tree)
        guards = {rule.name for rule in session.plugins.rules if rule.loss}
        rules = {name: options for name, options in config.rules.items() if name in guards}
        stricter = replace(session, config=replace(config, rules=rules, per_file_ignores={}, usage=()))
        active_settings(stricter)
        return stricter if config != session.config else None
    return None


def _wanted(session: Session) -> keyword.Matcher | None:
    expression = (session.request.keyword or "").strip()
    return keyword.matcher(expression, {rule.name for rule in session.plugins.rules}) if expression else None


def _require_a_match(session: Session, wanted: keyword.Matcher | None, focus: Focus) -> None:
    if wanted is None or not focus.memories or session.is_narrowed:
        return
    paths = [".", *(store.path for store in focus.stores), *(memory.path for memory in focus.memories)]
    if not any(wanted(path, rule.name) for path in paths for rule in session.plugins.rules):
        raise MemlintError(f"-k {session.request.keyword!r} matches no check; --collect-only lists them")


def _with_losses_under_base_config(
    session: Session, wanted: keyword.Matcher | None, results: list[Result]
) -> list[Result]:
    stricter = under_base_config(session)
    if stricter is None:
        return results
    guards = [setting for setting in active_settings(stricter) if setting.rule.loss]
    for loss in Execution(stricter, guards, wanted).run(Focus(stricter.stores, [])).results:
        same = [r for r in results if (r.rule, r.path, r.key) == (loss.rule, loss.path, loss.key) and not r.existing]
        is_new = not loss.existing and session.is_selected(loss.path)
        if is_new and all(LEVELS.index(r.level) < LEVELS.index(loss.level) for r in same):
            results = [r for r in results if r not in same]
            results.append(replace(loss, fact=f"{loss.fact} (judged under the base's config)", existing=False))
    return results


def _order(result: Result) -> tuple[bool, bool, int, str, str, int]:
    rank = -LEVELS.index(result.level)
    return bool(result.existing), not result.is_loss, rank, result.rule, result.path, result.line or 0


def _sampled_stores(session: Session) -> Sequence[Store]:
    try:
        return [s for s in session.fixtures.of()["losses"].sampled_stores() if session.is_selected(s.path)]
    except Skip:
        return []


def _store_counts(session: Session, results: Sequence[Result]) -> Iterator[StoreCount]:
    """The checked tree's stores, and those that the base held or a loss names."""
    now = {store.path: store for store in session.stores}
    before = {store.path: store for store in session.at_base.stores} if session.at_base else {}
    lost = {result.path for result in results if result.is_loss} - now.keys() - session.store_of.keys()
    gone = {s.path: s for s in _sampled_stores(session) if s.path in lost or "." in lost} if lost else {}
    for path, store in sorted((gone | before | now).items()):
        at_base = before[path].count if path in before else 0 if session.at_base else None
        is_moved = path not in now and not set(store.files).isdisjoint(session.renamed_from.values())
        is_selected = session.is_selected(path) or any(map(session.is_selected, store.files))
        if is_selected and (path in lost or not is_moved):
            yield StoreCount(path, store.layout, store.count if path in now else 0, at_base)
