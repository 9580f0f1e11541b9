"""Which files are code, and the names in them."""

from __future__ import annotations

from functools import lru_cache

from memlint.memory.memory import is_journal
from memlint.patterns import regex


def _listed(words: str) -> frozenset[str]:
    return frozenset(words.split())


_PROSE = _listed("md mdx mdc markdown rst adoc txt log out patch diff pdf doc docx tex bib po snap lock sum")
_BULK = _listed(
    "png jpg jpeg gif webp avif ico icns bmp svg psd mp3 mp4 mov wav ogg webm ttf otf woff woff2 eot zip gz tgz xz 7z"
    " jar class pyc so dll dylib exe o a bin dat wasm map db sqlite sqlite3 csv tsv xls xlsx pptx jsonl ndjson parquet"
    " pkl npy npz pt onnx meta bak backup orig old tsbuildinfo"
)
_SETTINGS = _listed("json jsonc yaml yml toml ini cfg conf env xml html htm css properties plist example")
# Only to tell `auth_store.py` from `auth_store.load`. A language that is not here is searched like any other.
_COMMON_LANGUAGES = _listed(
    "py js jsx mjs cjs ts tsx vue svelte go rs rb php java kt kts scala swift c h cc cpp hpp cs dart lua sh ps1 psm1"
    " ex exs sql tf proto gd"
)
_NOT_CODE = _PROSE | _BULK
_NOT_SOURCE = _NOT_CODE | _SETTINGS
_EXTENSIONS = _NOT_SOURCE | _COMMON_LANGUAGES
_FOREIGN = regex(
    r"(?:^|/)(?:node_modules|vendor|third_party|site-packages|\.?venv|dist|\.next|coverage|\.memlint)/|\.min\.|-lock\."
)
_TEST = regex(r"(?:^|[/._-])(?:tests?|specs?|mocks?|fixtures?|examples?|stories)[/._-]|Tests?[./]|^docs?/")
_NUMBERED_BACKUP = regex(r"\.(?:bak|backup|old|orig)[\d._-]++$")
_IS_FOREIGN, _IS_TEST = 1, 2
_LARGEST_SETTINGS = 200_000
_PATHS_KEPT = 1 << 15
_NAME_BYTES = bytes(byte if chr(byte).isascii() and (chr(byte).isalnum() or byte == 95) else 32 for byte in range(256))


@lru_cache(_PATHS_KEPT)
def extension(path: str) -> str:
    name = path[path.rfind("/") + 1 :]
    if name.startswith((".env.", ".env-", ".env_", ".env ")):
        return "env"  # what follows is a stage or a copy's mark, as in `.env.dev`
    if name[-1:].isdigit() and _NUMBERED_BACKUP.search(name):
        return "bak"
    _, dot, ending = name.rpartition(".")
    return ending.lower() if dot else ""


def stem(path: str) -> str:
    return path[path.rfind("/") + 1 :].partition(".")[0]


def long_stem(path: str) -> str:
    """Up to the last dot: `cart.store` for `src/cart.store.ts`, whose `stem` is `cart`."""
    return path[path.rfind("/") + 1 :].rpartition(".")[0]


def has_file_extension(name: str) -> bool:
    return "." in name and name.rpartition(".")[2] in _EXTENSIONS


def may_use_symbols(path: str) -> bool:
    """Code and settings. A name that only prose or a log still holds is not alive."""
    ending = extension(path)
    if ending in _SETTINGS:
        return not (path.startswith(".memlint/") or is_journal(path))
    return ending not in _NOT_CODE and not path.startswith(".memlint/")


def is_source(path: str) -> bool:
    """The project's own code, in whatever language: where its symbols are defined."""
    return extension(path) not in _NOT_SOURCE and not _traits(path) & _IS_FOREIGN


@lru_cache(_PATHS_KEPT)
def is_own_code(path: str) -> bool:
    """The project's own code and settings."""
    return may_use_symbols(path) and not _traits(path) & _IS_FOREIGN


def is_data(path: str, content: bytes) -> bool:
    """JSON that is a test's input, or more than anyone writes as settings."""
    return path.endswith(".json") and (len(content) > _LARGEST_SETTINGS or is_test(path))


def is_test(path: str) -> bool:
    return bool(_traits(path) & _IS_TEST)


@lru_cache(_PATHS_KEPT)
def _traits(path: str) -> int:
    """Many files share a folder or a name, and a long history has tens of thousands."""
    name = path.rfind("/") + 1
    return _traits_of_part(path[:name]) | _traits_of_part(path[name:])


@lru_cache(_PATHS_KEPT)
def _traits_of_part(part: str) -> int:
    return (_IS_FOREIGN if _FOREIGN.search(part) else 0) | (_IS_TEST if _TEST.search(part) else 0)


def named(path: str, code: bytes) -> bytes:
    """The code below its path, since a file's name keeps a term alive too."""
    return b"/%b\n%b" % (path.encode(errors="replace"), code)


def is_binary(data: bytes) -> bool:
    """As git tells."""
    return data.find(b"\0", 0, 8000) >= 0


def spaced_words(data: bytes) -> bytes:
    """With a space for each byte that is no part of a name."""
    return data.translate(_NAME_BYTES)


def words_in(data: bytes) -> list[bytes]:
    return data.translate(_NAME_BYTES).split()


def is_word(term: bytes) -> bool:
    return term.replace(b"_", b"a").isalnum()


def names_in(data: bytes, names: set[bytes]) -> set[bytes]:
    """Those of `names` that stand in `data` as whole words. The cost does not grow with their number."""
    if len(names) <= 8 and not any(name in data for name in names):
        return set()
    return names.intersection(words_in(data))
