"""Starting a session from a request."""

from __future__ import annotations

from datetime import UTC, datetime

from memlint.config import load_config
from memlint.engine.loading import load_plugins
from memlint.engine.request import Request
from memlint.engine.session import Session
from memlint.engine.target import locate
from memlint.errors import MemlintError
from memlint.memory.documents import Documents
from memlint.text import nearest


def open_session(request: Request) -> Session:
    plugins = load_plugins(request.plugins)
    target = locate(request, meanwhile=lambda: plugins.rules)
    config = load_config(target.tree)
    if config.salience_model not in plugins.salience_models:
        hint = nearest(config.salience_model, list(plugins.salience_models))
        raise MemlintError(f"{config.source}: unknown salience_model {config.salience_model}; {hint}")
    now = request.now or datetime.now(UTC)
    return Session(request, target, plugins, config, now, Documents(target.tree.blobs))
