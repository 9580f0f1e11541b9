"""A whole check: from a session to its report."""

from __future__ import annotations

import inspect
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import Any

from memlint.config import load_config
from memlint.engine import keyword
from memlint.engine.change import Change
from memlint.engine.execution import Execution
from memlint.engine.existing import mark_existing, without_accepted
from memlint.engine.narrowing import narrowing_of
from memlint.engine.remedies import Remedies
from memlint.engine.report import Report, Result, Skipped, StoreCount
from memlint.engine.second_process import execute
from memlint.engine.session import Session
from memlint.engine.settings import OFF, Setting, configure, unknown_names
from memlint.errors import MemlintError
from memlint.model import LEVELS, Skip, Store
from memlint.records.decisions import archived_copy
from memlint.text import plural


def check(session: Session, only: Collection[str] | None = None) -> Report:
    """`only` names the rules to run; by default, all that are on."""
    started = time.perf_counter()
    settings, narrowing = active_settings(session), narrowing_of(session)
    wanted = _wanted(session) if only is None else lambda _, rule: rule in only
    if only is None:
        _require_a_match(session, wanted)
    outcome = execute(session, settings, wanted, narrowing)
    if outcome.refusal and not outcome.crashes:
        raise MemlintError(outcome.refusal)
    results = mark_existing(session, settings, [r for r in outcome.results if session.is_selected(r.path)])
    results = without_accepted(session, _with_losses_under_base_config(session, wanted, results))
    stores, target, request = list(_store_counts(session, results)), session.target, session.request
    tree = f"commit {str(target.head)[:7]}" if target.kind == "commit" else target.kind
    is_push = request.base == "auto" and target.kind == "commit" and not request.rev
    remedies = Remedies(session)
    return Report(
        now=session.now,
        base=target.base,
        stores=stores,
        findings=remedies.applied_to(sorted(results, key=order_of)),
        skipped=[Skipped(rule, remedies.pasteable(why), paths) for (rule, why), paths in sorted(outcome.skips.items())],
        crashes=list(outcome.crashes.values()),
        checked=outcome.checked,
        notices=[outcome.refusal] if outcome.refusal else list(map(remedies.pasteable, _notices(session))),
        has_memories=any(store.files for store in stores) or bool(_former_stores(session)),
        seconds=time.perf_counter() - started,
        root=target.root,
        subject=f"{tree} against {target.base[:7]}" if target.base else tree,
        scope="change" if narrowing else "all",
        is_about_a_change=session.at_base is not None or request.staged or is_push,
        is_strict=request.strict,
        rules=session.plugins.rules,
        options=options_of(session),
        deleted=_deleted(session),
        pasteable=remedies.pasteable,
    )


def render(session: Session, reporter: Callable[..., str], report: Report) -> str:
    """A reporter's arguments after the report are fixtures. One that is not to be had is None."""

    def value_of(name: str) -> object:
        with suppress(Skip, MemlintError):
            return session.values()[session.plugins.fixtures.key(name, reporter)]
        return None

    _, *parameters = inspect.signature(reporter).parameters.values()
    names = [p.name for p in parameters if p.kind is p.POSITIONAL_OR_KEYWORD and p.default is p.empty]
    return reporter(report, *map(value_of, names))


def collect(session: Session) -> list[tuple[str, str]]:
    """The path and rule of each check that would run."""
    plan = Execution(session, active_settings(session), _wanted(session)).plan()
    return list(dict.fromkeys((path, setting.rule.name) for _, path, settings in plan for setting in settings))


def active_settings(session: Session) -> list[Setting]:
    if session.request.needs_every_plugin and (unknown := next(unknown_names(session.plugins, session.config), None)):
        raise MemlintError(unknown)
    settings = configure(session.plugins.rules, session.config, session.request.overrides)
    return [setting for setting in settings if setting.level != OFF]


def options_of(session: Session) -> dict[str, dict[str, Any]]:
    """Each rule's options as they are set, whether or not it is on."""
    options: dict[str, dict[str, Any]] = {}
    for setting in configure(session.plugins.rules, session.config, session.request.overrides):
        options.setdefault(setting.rule.name, {}).update(setting.options)
    return options


def under_base_config(session: Session) -> Session | None:
    """The same check under the base's config, if that differs. A change cannot loosen the guard it trips."""
    if session.at_base is None:
        return None
    # A change must be able to mend a broken config, or drop the settings of a plugin.
    with suppress(MemlintError):
        config = load_config(session.at_base.tree)
        guards = {rule.name for rule in session.plugins.rules if rule.loss}
        rules = {name: options for name, options in config.rules.items() if name in guards}
        model = session.config.salience_model
        stricter = session.under(replace(config, rules=rules, per_file_ignores={}, usage=(), salience_model=model))
        active_settings(stricter)
        return stricter if config != session.config else None
    return None


def _wanted(session: Session) -> keyword.Matcher | None:
    expression = (session.request.keyword or "").strip()
    return keyword.matcher(expression, {rule.name for rule in session.plugins.rules}) if expression else None


def _require_a_match(session: Session, wanted: keyword.Matcher | None) -> None:
    if wanted is None or not session.selected_paths:
        return
    paths = [".", *(store.path for store in session.selected_stores), *session.selected_paths]
    if not any(wanted(path, rule.name) for path in paths for rule in session.plugins.rules):
        raise MemlintError(f"-k {session.request.keyword!r} matches no check; --collect-only lists them")


def _with_losses_under_base_config(
    session: Session, wanted: keyword.Matcher | None, results: list[Result]
) -> list[Result]:
    stricter = under_base_config(session)
    if stricter is None:
        return results
    guards = [setting for setting in active_settings(stricter) if setting.rule.loss]
    for loss in Execution(stricter, guards, wanted).run().results:
        same = [r for r in results if (r.rule, r.path, r.key) == (loss.rule, loss.path, loss.key) and not r.existing]
        is_new = not loss.existing and session.is_selected(loss.path)
        if is_new and all(LEVELS.index(r.level) < LEVELS.index(loss.level) for r in same):
            results = [r for r in results if r not in same]
            results.append(replace(loss, fact=f"{loss.fact} (judged under the base's config)", existing=False))
    return results


def order_of(result: Result) -> tuple[bool, bool, int, str, str, int]:
    rank = -LEVELS.index(result.level)
    return bool(result.existing), not result.is_loss, rank, result.rule, result.path, result.line or 0


def _notices(session: Session) -> Iterator[str]:
    """What the reader of a report should know about how far its evidence goes."""
    target, config = session.target, session.config
    yield from target.notices
    yield from unknown_names(session.plugins, config)
    if config.is_misread:
        yield f"{config.source} has a byte that is not UTF-8 in a setting, so that is misread; save it as UTF-8"
    for name, function in session.plugins.fixtures.replaced.items():
        yield f"the plugin {function.__module__.removeprefix('memlint_plugin_')} replaces the built-in fixture {name}"
    if target.repository and target.repository.edges:
        yield "this clone is shallow, so ages and losses from before its first commit are unknown"
    yield from session.discovery.notices(session.tree)
    yield from chain(*session.plugins.hooks.memlint_notices(session=session))
    if missing := len(session.documents.blobs.missing):
        yield f"this clone lacks {plural(missing, 'object')}, so some ages, renames and losses may be off"


def _deleted(session: Session) -> list[str]:
    """Not those that were renamed or archived."""
    before, tree, target = session.at_base, session.tree, session.target
    if before is None and target.kind == "working tree" and target.head:
        before = replace(session, target=target.at(target.head))
    gone = set(before.tree.markdown()).difference(tree.paths) if before else None
    if not (before and gone):
        return []
    gone &= {path for store in before.found_stores for path in store.files if session.is_selected(path)}
    renamed = (session.change or Change(before.tree, tree, session.documents)).renames.of_markdown if gone else {}
    return sorted(path for path in gone.difference(renamed.values()) if archived_copy(path) not in tree)


def _former_stores(session: Session) -> Sequence[Store]:
    stores = chain(*session.plugins.hooks.memlint_former_stores(session=session))
    return [store for store in stores if session.is_selected(store.path)]


def _store_counts(session: Session, results: Sequence[Result]) -> Iterator[StoreCount]:
    """The checked tree's stores, and those that the base held or a loss names."""
    now = {(store.path, store.layout): store for store in session.stores}
    before = _by_present_layout(session.at_base.stores if session.at_base else (), now)
    lost = {result.path for result in results if result.is_loss} - {path for path, _ in now} - session.store_of.keys()
    gone = _by_present_layout(
        [s for s in _former_stores(session) if s.path in lost or "." in lost] if lost else (), before | now
    )
    for key, store in sorted((gone | before | now).items()):
        at_base = before[key].count if key in before else 0 if session.at_base else None
        is_moved = key not in now and not set(store.files).isdisjoint(session.renamed_from.values())
        selected = list(filter(session.is_selected, store.files))
        if (selected or session.is_selected(store.path)) and (store.path in lost or not is_moved):
            count = store.count if key in now else _never_tracked(session, store).count
            yield StoreCount(
                store.path,
                store.layout,
                count,
                at_base,
                selected if count and key in now else (),
                store.holds_instructions,
            )


def _never_tracked(session: Session, store: Store) -> Store:
    """A store that git ignores is in no tree, and yet its snapshots can show a loss."""
    files = store.files if session.target.kind == "working tree" and not session.at_base else ()
    root = session.target.root
    return replace(store, files=[p for p in files if p not in session.log.changes and (root / p).is_file()])


def _by_present_layout(
    stores: Iterable[Store], present: Mapping[tuple[str, str], Store]
) -> dict[tuple[str, str], Store]:
    """A folder that gains or loses its index changes layout, and is the same store all the same."""
    keys = {path: key for key, store in present.items() for path in store.files}
    return {
        next((keys[p] for p in s.files if p in keys and keys[p][0] == s.path), (s.path, s.layout)): s for s in stores
    }
