from collections.abc import Iterator, Sequence

from memlint import DeadCitation, Finding, rule
from memlint_rules._drift import finding_for


@rule("moved-line", level="warning", review_weight=2, tell_agent=True, affected_by=())
def moved_line(moved_lines: Sequence[DeadCitation]) -> Iterator[Finding]:
    """The memory cites a line of a file, and the text that stood there is gone or over ten lines away.

    An agent that trusts it reads, or edits, the wrong code. The text is taken from the file as it was when the
    number was written, as in `app.py:49`, `app.py#L49` or "`app.py` (lines 49-53)".

    Example: a memory says "Retries are set at `app.py:49`", and a later commit adds 30 lines above that one.

    Remedy: `memlint check --fix` gives the new number where the text has one place. Better still, name the function
    instead. Keep the line with `<!-- memlint: ignore moved-line -->`.
    """
    for citation in moved_lines:
        yield finding_for(citation, "moved-line")
