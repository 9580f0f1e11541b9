from collections.abc import Iterator, Sequence

from memlint import Finding, Link, LoadLimit, Memory, plural, rule
from memlint_rules._wording import some_of

_SHORTEN = "shorten it: merge entries, or move detail into files that are read only when needed"
_SHORTEN_INDEX = "shorten it: move detail into other memories, or `memlint archive` those that are no longer needed"
_NO_ROOM = 0.995
_EFFECTS = {
    "cut": "so {agent} does not load {lines} from here {reach}",
    "skipped": "so {agent} skips the whole file",
    "rejected": "so {agent} rejects every commit to its memory",
    "full": "so {agent} refuses to add to it",
    "unknown": "which is past {agent}'s limit",
}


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
    openclaw_total_chars: int = 60_000,
    letta_max_chars: int = 20_000,
    warn_percent: float = 90,
) -> Iterator[Finding]:
    """A file is past its agent's limit.

    Claude Code cuts the end of its index, so the memories listed there are never found. OpenClaw and Codex cut the
    middle of a file, Letta rejects the commit, and Hermes saves no more. [Agents](agents.md) has each limit. A file
    that is nearly full is a warning; for Hermes, which keeps its files so, it is a note until a few letters are
    left. With a base, a file that was already over is new only if more now falls off.
    An instruction file is one level milder, and one that the agent rebuilds by itself gets a note.

    Example: line 201 of a Claude Code `MEMORY.md`.

    Remedy: move detail out of the file, merge entries, or `memlint archive` memories that are no longer needed.

    Options: `max_lines` and `max_chars` are for Claude Code's index, without its front matter and HTML
    comments. Set `openclaw_max_chars` and `openclaw_total_chars` to your `bootstrapMaxChars` and
    `bootstrapTotalMaxChars`. `letta_max_chars` is for each file in Letta's current layout, unless
    `.memfs.config.json` sets a limit. `warn_percent` is how full a file may get before the warning.
    """
    if load_limit is None:
        return
    options = {
        "max_lines": max_lines,
        "max_chars": max_chars,
        "openclaw_max_chars": openclaw_max_chars,
        "openclaw_total_chars": openclaw_total_chars,
        "letta_max_chars": letta_max_chars,
    }
    load = load_limit.measure(memory.text, options)
    is_rebuilt = memory.path in memory.store.rewritten
    is_mild = memory.store.holds_instructions or is_rebuilt
    remedy = _SHORTEN_INDEX if memory.is_index else _SHORTEN
    if load.excess:
        excess = set(load.excess)
        loaded = {link.path for link in links if link.line not in excess}
        dropped = list(dict.fromkeys(link.path for link in links if link.is_entry and link.path not in loaded))
        reach = f"to line {load.excess[-1]:,}" if load_limit.tail else "on"
        lines = plural(len(excess), "line")
        effect = _EFFECTS[load_limit.effect].format(agent=load_limit.agent, lines=lines, reach=reach)
        names = f", nor the way to {some_of(dropped, memory.store.path)}" if dropped else ""
        is_worse = previous and len(load_limit.measure(previous.text, options).excess) < len(excess)
        yield Finding(
            f"is {load.size}, {effect}{names}",
            line=load.excess[0],
            key="",
            data={"percent": round(100 * load.share), "dropped": dropped},
            at_most="note" if is_rebuilt else "warning" if is_mild or load_limit.effect == "full" else "error",
            existing=False if is_worse else None,
            remedy=remedy,
        )
    elif 100 * load.share >= warn_percent:
        # An agent that is told when its file is full makes room by itself, so that file is nearly full most days.
        is_usual = load_limit.effect == "full" and load.share < _NO_ROOM
        yield Finding(
            f"is {load.size}, close to all that {load_limit.agent} takes",
            data={"percent": round(100 * load.share), "dropped": []},
            minor=True,
            at_most="note" if is_mild or is_usual else "error",
            remedy=remedy,
        )
