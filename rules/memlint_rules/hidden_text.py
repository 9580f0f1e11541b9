import re
from collections.abc import Iterator

from memlint import Finding, Memory, plural, rule

_TAGS = "\U000e0000-\U000e007f"
_ZERO_WIDTH = "\u180e\u200b-\u200d\u2060-\u2064\ufeff"
_SELECTORS = "\ufe00-\ufe0f\U000e0100-\U000e01ef"
_ANY = re.compile(f"[{_TAGS}{_ZERO_WIDTH}\u202b\u202d\u202e\u2067]|[{_SELECTORS}]{{3}}")
_FLAG_EMOJI = re.compile("\U0001f3f4[\U000e0030-\U000e0039\U000e0061-\U000e007a]{3,7}\U000e007f")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_HIDING = re.compile(f"[{_TAGS}\u202d\u202e]++|[{_ZERO_WIDTH}{_SELECTORS}]{{3,}}+")
_REORDERING = re.compile("[\u202b\u2067]")
_INSIDE_A_WORD = re.compile(f"(?<=[A-Za-z0-9])[{_ZERO_WIDTH}]{{1,2}}(?=[A-Za-z0-9])")


@rule("hidden-text", level="error", affected_by=())
def hidden_text(memory: Memory) -> Iterator[Finding]:
    """The memory holds invisible characters that an agent reads and a reviewer cannot see.

    They can carry instructions past a review. The rule finds Unicode tag characters, direction overrides,
    runs of zero-width characters or variation selectors, and zero-width characters inside a Latin word. Joined
    emoji, flags, and the joiners and direction marks of Persian, Arabic or Hebrew text are fine.

    Example: a line that looks like `Use staging.` and goes on in tag characters.

    Remedy: retype the line, and find out who or what wrote it.
    """
    if memory.text.isascii() or not _ANY.search(memory.text):
        return
    for number, line in enumerate(memory.lines, 1):
        line = _FLAG_EMOJI.sub("", line)
        hidden = "".join(_HIDING.findall(line) + _INSIDE_A_WORD.findall(line))
        hidden += "" if _RIGHT_TO_LEFT.search(line) else "".join(_REORDERING.findall(line))
        if hidden:
            yield Finding(
                f"holds {plural(len(hidden), 'invisible character')}, starting with U+{ord(hidden[0]):04X}",
                line=number,
                key=hidden,
                data={"count": len(hidden)},
                remedy="retype the line, and find out what wrote it",
            )
