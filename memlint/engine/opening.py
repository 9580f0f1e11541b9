"""Starting a session from a request."""

from __future__ import annotations

from datetime import UTC, datetime
from typing import TYPE_CHECKING

from memlint.engine.request import Request
from memlint.engine.target import locate
from memlint.errors import MemlintError
from memlint.text import nearest

if TYPE_CHECKING:
    from memlint.engine.session import Session


def open_session(request: Request) -> Session:
    target = locate(request)
    # Only now, so that git reads the history while the rest of the engine loads.
    from memlint.config import load_config
    from memlint.engine.loading import load_plugins
    from memlint.engine.session import Session
    from memlint.memory.documents import Documents

    plugins, config = load_plugins(request.plugins), load_config(target.tree)
    if config.salience_model not in plugins.salience_models:
        hint = nearest(config.salience_model, list(plugins.salience_models))
        raise MemlintError(f"{config.source}: unknown salience_model {config.salience_model}; {hint}")
    return Session(request, target, plugins, config, request.now or datetime.now(UTC), Documents(target.tree.blobs))
