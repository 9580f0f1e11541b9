"""Loading plugins: from entry points and from `-p`, never from the checked repository's config."""

from __future__ import annotations

import importlib
import importlib.util
import sys
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

import pluggy

from memlint.engine import builtin, hookspecs
from memlint.engine.entry_points import load_entry_points
from memlint.engine.plugins import Plugins
from memlint.errors import MemlintError


def load_plugins(named: Sequence[str] = ()) -> Plugins:
    manager = pluggy.PluginManager("memlint")
    manager.add_hookspecs(hookspecs)
    manager.register(builtin)
    for plugin in load_entry_points("memlint"):
        if not manager.is_registered(plugin):
            manager.register(plugin)
    for name in dict.fromkeys(named):
        module = _from_file(Path(name)) if name.endswith(".py") or Path(name).name != name else _by_name(name)
        if not manager.is_registered(module):
            manager.register(module, name=f"-p {name}")
    manager.check_pending()
    return Plugins(manager)


def _from_file(file: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(f"memlint_plugin_{file.stem}", file) if file.is_file() else None
    if spec is None or spec.loader is None:
        raise MemlintError(f"-p {file}: there is no such Python file")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _by_name(name: str) -> ModuleType:
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        if not f"{name}.".startswith(f"{error.name}."):
            raise  # the plugin is there, but something that it imports is not
        raise MemlintError(f"-p {name}: there is no such module; for a file, give its path") from None
