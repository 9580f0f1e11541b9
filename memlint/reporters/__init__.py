"""The built-in report formats, one module each. They use only the public API, as any plugin's do."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from importlib import import_module

from memlint import hookimpl

_FORMATS = ("text", "json", "github", "markdown", "sarif", "junit", "html")


class _Reporters(Mapping[str, Callable[..., str]]):
    """A format is imported only when it is asked for."""

    def __getitem__(self, name: str) -> Callable[..., str]:
        if name not in _FORMATS:
            raise KeyError(name)
        render: Callable[..., str] = import_module(f"{__name__}.{name}").render
        return render

    def __iter__(self) -> Iterator[str]:
        return iter(_FORMATS)

    def __len__(self) -> int:
        return len(_FORMATS)


@hookimpl(trylast=True)
def memlint_reporters() -> Mapping[str, Callable[..., str]]:
    return _Reporters()
