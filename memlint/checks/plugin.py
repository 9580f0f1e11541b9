"""The built-in checks, as a plugin like any other. Each is imported when asked for, since the hook needs few."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from memlint import checks
from memlint.engine.fixtures import DECLARED
from memlint.engine.hookspecs import hookimpl
from memlint.engine.plugins import modules_in
from memlint.engine.remedies import Remedies
from memlint.engine.session import Session
from memlint.model import Store


@hookimpl(trylast=True)
def memlint_fixtures() -> Mapping[str, Callable[..., Any]]:
    list(modules_in(checks))  # importing a module declares its fixtures
    return {function.__name__: function for function in DECLARED}


@hookimpl(trylast=True)
def memlint_salience_models() -> Mapping[str, Callable[..., Any]]:
    from memlint.checks.recall.salience import decay

    return {"decay": decay}


@hookimpl
def memlint_notices(session: Session) -> Iterable[str]:
    from memlint.checks.loss.snapshot_steps import snapshot_steps
    from memlint.checks.recall.recall import log_warnings

    yield from log_warnings(session)
    seen = {store.path for store in session.found_stores}
    for store in snapshots.ignored_stores if (snapshots := snapshot_steps(session)) else ():
        if store.path not in seen and not store.holds_instructions and session.is_selected(store.path):
            check = Remedies(session).pasteable("`memlint check PATH`", store.path)
            yield f"git ignores {store.path}, so it is checked here only for loss; {check} runs every rule on it"


@hookimpl
def memlint_former_stores(session: Session) -> Iterable[Store]:
    from memlint.checks.loss.losses import has_samples, losses

    return session.value(losses).sampled_stores() if has_samples(session) else ()
