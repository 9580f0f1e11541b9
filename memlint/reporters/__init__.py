"""The built-in report formats, one module each. They use only the public API, as any plugin's do."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from memlint import hookimpl
from memlint.reporters import github, html, json, junit, markdown, sarif, text


@hookimpl(trylast=True)
def memlint_reporters() -> Mapping[str, Callable[..., str]]:
    formats = (text, json, github, markdown, sarif, junit, html)
    return {module.__name__.rpartition(".")[2]: module.render for module in formats}
