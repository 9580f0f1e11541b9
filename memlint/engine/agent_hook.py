"""How an agent calls a hook: where it is set up, what its tools would write, and how a write is refused."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

START = "SessionStart"
"""The event at which a conversation starts, under the name that every agent gives it."""


class Write(NamedTuple):
    """What a tool call does to one file."""

    path: str
    rewrite: Callable[[str], str | None]
    """From the present text, which is empty for a new file, to the next. None deletes the file."""
    source: str | None = None
    """The file whose text is rewritten, if that is moved to `path`."""


@dataclass(frozen=True, kw_only=True)
class HookFormat:
    key: str
    """The agent's name in `memlint init --agent`."""
    settings: str
    """A project's settings file, from its root."""
    private_settings: str | None = None
    """The same, if there is one for one person alone."""
    before: str
    after: Sequence[str]
    """The events around a tool call. The first follows a call that succeeded, and any other a failed command."""
    writers: Mapping[str, Callable[[Mapping[str, Any]], Iterable[Write]]]
    """By the tool's name, what its arguments would write."""
    shells: Sequence[str]
    readers: Sequence[str] = ()
    """Patterns for any other tools that `Agent.touched_files` knows."""
    refusal: Callable[[str], Mapping[str, object]]
    """The answer that stops a call, from the reason."""
    timeout_units_a_second: int = 1
    to_do: str | None = None
    """What the user must still do before the agent runs a new hook."""
