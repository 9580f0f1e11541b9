"""Which reader a file needs."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial

from memlint.checks.claims.manifests.declaration import Declaration
from memlint.patterns import regex
from memlint.text import decode, readable

Reader = Callable[[str], Iterable[Declaration]]

_LARGEST = 1_000_000
_MAY_BE_ONE = regex(
    r"(?:\.(?:json|toml|txt|in|ya?ml|xml|cfg|mod|gradle|kts|properties|mk|just|gemspec|..proj|props|config)"
    r"|file|setup\.py|rc|versions?)$"
)
_NOT_OURS = regex(r"(?:^|/)(?:node_modules|vendor|third_party|site-packages|\.?venv|\.next|testdata|fixtures)/")


def is_manifest(path: str) -> bool:
    return bool(_MAY_BE_ONE.search(path[-12:])) and _reader(path) is not None and not _NOT_OURS.search(path)


def declarations_in(path: str, data: bytes) -> Sequence[Declaration] | None:
    """None for a file that cannot be parsed."""
    reader = _reader(path)
    if reader is None or len(data) > _LARGEST:
        return None
    try:
        return [declaration for declaration in reader(readable(decode(data))) if declaration.name]
    except (ValueError, LookupError, SyntaxError, RecursionError, MemoryError):
        return None


def _reader(path: str) -> Reader | None:
    pattern, readers = _readers()
    match = pattern.fullmatch(path, path.rfind("/") + 1) or pattern.fullmatch("/".join(path.split("/")[-2:]))
    return readers[match.lastindex - 1] if match and match.lastindex else None


@cache
def _readers() -> tuple[re.Pattern[str], Sequence[Reader]]:
    # The parsers are slow to import, and most runs of a hook need none.
    from memlint.checks.claims.manifests import javascript, jvm, languages, python, tasks

    by_name: dict[str, Reader] = {
        r"package\.json": javascript.package_json,
        r"pnpm-workspace\.yaml": javascript.pnpm_workspace,
        r"pyproject\.toml": python.pyproject,
        r"Pipfile": python.pipfile,
        r"(?:\w+[-_])?requirements(?:[-_./][\w.-]+)?\.(?:txt|in)": python.requirements_txt,
        r"setup\.cfg": python.setup_cfg,
        r"setup\.py": python.setup_py,
        r"Cargo\.toml": languages.cargo_toml,
        r"rust-toolchain\.toml": languages.rust_toolchain,
        r"go\.mod": languages.go_mod,
        r"Gemfile|[^/]+\.gemspec": languages.gemfile,
        r"[^/]+\.(?:csproj|fsproj|vbproj|props)|packages\.config": languages.msbuild,
        r"global\.json": languages.global_json,
        r"\.nvmrc|\.node-version": partial(languages.pinned, "node"),
        r"\.python-version": partial(languages.pinned, "python"),
        r"\.ruby-version": partial(languages.pinned, "ruby"),
        r"\.tool-versions": languages.tool_versions,
        r"\.?mise\.toml": languages.mise_toml,
        r"[^/]+\.gradle(?:\.kts)?": jvm.build_gradle,
        r"gradle-wrapper\.properties": jvm.gradle_wrapper,
        r"[^/]+\.versions\.toml": jvm.version_catalog,
        r"pom\.xml": jvm.pom,
        r"(?:GNUm|M|m)akefile|[^/]+\.mk": tasks.makefile,
        r"\.?[Jj]ustfile|[^/]+\.just": tasks.justfile,
        r"[Tt]askfile(?:\.\w+)?\.ya?ml": tasks.taskfile,
    }
    return re.compile("|".join(f"({name})" for name in by_name)), list(by_name.values())
