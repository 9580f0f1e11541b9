"""What is left of a tool call that a model wrote into the text that it was saving."""

from __future__ import annotations

from collections.abc import Sequence

from memlint.engine.fixtures import fixture
from memlint.memory.memory import Memory
from memlint.patterns import regex

_CALL_TAGS = ("invoke", "parameter", "function_calls")
# These are also tags that people use, so only one that closes nothing is a fragment.
_ARGUMENT_TAGS = ("content", "file_text", "new_string", "new_str", "tool_call", "write_to_file")
_TAG = regex(rf"<(/?)(?:\w++:)?({'|'.join(_CALL_TAGS + _ARGUMENT_TAGS)})( [^<>]*+)?>")


@fixture()
def tool_call_fragments(memory: Memory) -> Sequence[tuple[int, str]]:
    """Each one's line and tag. A tag in code or in mid-sentence is only talked of."""
    if "<" not in memory.text or not _TAG.search(memory.text):
        return []
    found, opened = [], set()
    for number, line in enumerate(map(str.strip, memory.lines), 1):
        for tag in _TAG.finditer(line):
            closes, name, attributes = tag.groups("")
            is_stray = closes and name not in opened
            # Instructions may well show a whole call.
            is_call = name in _CALL_TAGS and "name=" in attributes and not memory.store.holds_instructions
            is_at_an_edge = tag.start() == 0 or tag.end() == len(line)
            if (is_stray or is_call) and is_at_an_edge and number not in memory.markdown.code_lines:
                found.append((number, f"<{closes}{name}>"))
            if not closes:
                opened.add(name)
    return found
