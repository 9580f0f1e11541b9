import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memlint import Finding, Link, LoadLimit, Memory, plural, rule
from memlint_rules._wording import some_of

_REMEDY = "shorten it: move detail into other memories, or `memlint archive` those that are no longer needed"


class _Budget(NamedTuple):
    agent: str
    characters: float
    lines: float = float("inf")


class _Load(NamedTuple):
    share: float
    size: str
    cut: list[int]
    """The lines that do not load."""


@rule("load-limit", level="error", affected_by=())
def past_the_limit(
    memory: Memory,
    links: Sequence[Link],
    previous: Memory | None,
    load_limit: LoadLimit | None,
    *,
    max_lines: int = 200,
    max_chars: int = 25_000,
    openclaw_max_chars: int = 20_000,
    letta_max_chars: int = 20_000,
    warn_percent: float = 90,
) -> Iterator[Finding]:
    """Part of an always-loaded file is past what the agent loads.

    The agent cuts the file, and the memories listed past the cut are never found. A file that
    is nearly full is a warning. With a base, a file that was already over is new only if more now falls off.

    Example: line 201 of a Claude Code `MEMORY.md`.

    Remedy: move detail out of the file, merge entries, or `memlint archive` memories that are no longer needed.

    Options: `max_lines` and `max_chars` are for Claude Code's index, without its front matter and HTML
    comments. `openclaw_max_chars` is for OpenClaw's `MEMORY.md`; set it to your `bootstrapMaxChars`.
    `letta_max_chars` is for each file in Letta's `system/`, unless `.memfs.config.json` sets a limit. Characters
    are UTF-16 units, so an emoji is two. `warn_percent` is how full a file may get before the warning.
    """
    if load_limit is None:
        return
    options = {
        "max_lines": max_lines,
        "max_chars": max_chars,
        "openclaw_max_chars": openclaw_max_chars,
        "letta_max_chars": letta_max_chars,
    }
    limits = (
        options[limit] if isinstance(limit, str) else limit for limit in (load_limit.characters, load_limit.lines)
    )
    budget = _Budget(load_limit.agent, *limits)
    load = _load(memory, budget)
    if load.cut:
        loaded = {link.path for link in links if link.line < load.cut[0]}
        dropped = list(dict.fromkeys(link.path for link in links if link.is_entry and link.path not in loaded))
        names = f", nor the way to {some_of(dropped, memory.store.path)}" if dropped else ""
        yield Finding(
            f"is {load.size}, so {budget.agent} does not load {plural(len(load.cut), 'line')} from here on{names}",
            line=load.cut[0],
            key="",
            data={"percent": round(100 * load.share), "dropped": dropped},
            existing=False if previous and len(_load(previous, budget).cut) < len(load.cut) else None,
            remedy=_REMEDY,
        )
    elif 100 * load.share >= warn_percent:
        fact = f"is {load.size}, close to all that {budget.agent} loads"
        yield Finding(fact, data={"percent": round(100 * load.share), "dropped": []}, minor=True, remedy=_REMEDY)


def _load(memory: Memory, budget: _Budget) -> _Load:
    lines = list(_counted_lines(memory))
    characters, cut = -1, []
    for position, (number, line) in enumerate(lines, 1):
        characters += len(line.encode("utf-16-le")) // 2 + 1
        if (position > budget.lines or characters > budget.characters) and line.strip():
            cut.append(number)
    by_lines, by_characters = len(lines) / max(budget.lines, 1), characters / max(budget.characters, 1)
    if by_lines >= by_characters:
        return _Load(by_lines, f"{plural(len(lines), 'line')} of {budget.lines:,}", cut)
    return _Load(by_characters, f"{characters:,} characters of {budget.characters:,}", cut)


def _counted_lines(memory: Memory) -> Iterator[tuple[int, str]]:
    body = memory.body.rstrip()
    first = memory.body_line + body.count("\n", 0, len(body) - len(body.lstrip()))
    in_comment = False
    for number, line in enumerate(body.lstrip().split("\n"), first):
        if memory.is_index and (in_comment or re.match(r" {0,3}<!--", line)):
            _, closing, line = line.partition("-->")
            in_comment = not closing
            if not line.strip():
                continue
        yield number, line
