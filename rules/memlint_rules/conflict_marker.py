import re
from collections.abc import Iterator

from memlint import Finding, Memory, rule

_MARKER = re.compile(r"(<{7}|={7}|>{7})(?: |$)")


@rule("conflict-marker", level="error", affected_by=())
def conflict_marker(memory: Memory) -> Iterator[Finding]:
    """The memory holds an unresolved merge.

    The agent would read both sides as fact. All three markers must be there, in order. In a code block, where
    they are more likely an example, the finding is a note.

    Example: lines that start with `<<<<<<<`, `=======` and `>>>>>>>`.

    Remedy: keep the right side, and delete the markers.
    """
    start, is_divided = 0, False
    for number, line in enumerate(memory.lines, 1) if "<<<<<<<" in memory.text else ():
        marker = match[1][0] if (match := _MARKER.match(line)) else None
        if marker == "<":
            start, is_divided = number, False
        elif marker == "=":
            is_divided = True
        elif marker == ">" and start and is_divided:
            yield Finding(
                f"an unresolved merge runs to line {number}",
                line=start,
                at_most="note" if start in memory.markdown.code_lines else "error",
                remedy="keep the right side, and delete the markers",
            )
            start = 0
