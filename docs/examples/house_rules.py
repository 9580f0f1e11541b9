from collections.abc import Callable, Iterator

from memlint import Finding, Memory, hookimpl, rule


@rule("no-todo", level="warning")
def no_todo(memory: Memory) -> Iterator[Finding]:
    """The memory holds a TODO, which belongs in the issue tracker."""
    for number, line in enumerate(memory.lines, 1):
        if "TODO" in line:
            yield Finding("holds a TODO", line=number, remedy="file it, and take it out of PATH")


@rule("too-long", level="note")
def too_long(word_count: int, *, max_words: int = 500) -> Iterator[Finding]:
    """The memory is long enough to be two."""
    if word_count > max_words:
        yield Finding(f"has {word_count} words")


def word_count(memory: Memory) -> int:
    return len(memory.body.split())


@hookimpl
def memlint_fixtures() -> dict[str, Callable[..., object]]:
    return {"word_count": word_count}
