"""What people call a library or a runtime, given its name in a manifest."""

from __future__ import annotations

from functools import lru_cache

from memlint.patterns import regex

_NOT_A_LETTER = regex(r"[\W_]+")
_MAIN_PACKAGES = frozenset({"core", "client", "cli", "test", "kit", "js", "bom"})
_STARTERS = regex(r"-(?:starter-parent|gradle-plugin|bom|core)$")
SYNONYMS = {"golang": "go", "jdk": "java", "dotnet": "net", "tailwind": "tailwindcss", "materialui": "mui"}


@lru_cache(1 << 14)
def folded(name: str) -> str:
    """`Next.js` and `next` are one name, as are `Tailwind CSS` and `tailwindcss`."""
    letters = _NOT_A_LETTER.sub("", name.lower())
    letters = letters.removesuffix("js") if len(letters) > 4 else letters
    return SYNONYMS.get(letters, letters)


def short_names(name: str) -> set[str]:
    """The folded names, beside its own, by which a package is known: `Biome` for `@biomejs/biome`."""
    if name.startswith("@"):
        scope, _, package = name[1:].partition("/")
        is_main = package in _MAIN_PACKAGES or folded(package) == folded(scope)
        is_plain = scope == "types" or "-" not in package
        return {folded(scope)} if is_main else set() if is_plain else {folded(package)}
    if ":" in name:
        artifact = name.rpartition(":")[2]
        return {folded(artifact), folded(_STARTERS.sub("", artifact))}
    if "/" in name:
        return {folded(name.rpartition("/")[2]), folded(name.partition("/")[2])}
    if name.startswith(("org.", "com.", "io.")):
        last = name.rpartition(".")[2]
        return {"springboot"} if name == "org.springframework.boot" else {"kotlin" if ".kotlin." in name else last}
    return set()


def known_as(name: str) -> set[str]:
    return {folded(name), *short_names(name)} - {""}
