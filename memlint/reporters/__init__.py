"""The built-in report formats, one module each, as a plugin like any other."""

from __future__ import annotations

from collections.abc import Mapping
from importlib import import_module

from memlint.engine.hookspecs import hookimpl
from memlint.engine.report import Report, Reporter

_FORMATS = ("text", "json", "github", "markdown", "sarif", "junit", "html")


def _on_first_use(name: str) -> Reporter:
    def render(report: Report) -> str:
        return str(import_module(f"{__name__}.{name}").render(report))

    return render


@hookimpl
def memlint_reporters() -> Mapping[str, Reporter]:
    return {name: _on_first_use(name) for name in _FORMATS}
