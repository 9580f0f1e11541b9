from collections.abc import Iterator, Sequence

from memlint import DeadCitation, Finding, rule
from memlint_rules._drift import finding_for


@rule("dead-literal", level="warning", review_weight=5, tell_agent=True, affected_by=())
def dead_literal(dead_literals: Sequence[DeadCitation]) -> Iterator[Finding]:
    """The memory cites a variable, key, flag, route or string that git shows has left the code.

    An agent that trusts it sets a variable that nothing reads, or calls a route that is not served. Text in a code
    span is dead when this repository's code or settings once had it, and now at most a comment does. Whole commands
    are left alone, as are journals and lines that say it is gone. When the line may rightly describe the past, the
    finding is a note that gives the doubt. A name or a literal that lives on elsewhere is reported too, if it has left
    the file which the line or its heading gives it.

    Example: a memory says "Set `RETRY_QUEUE_URL` before starting", and a later commit stops reading that variable.

    Remedy: edit the line, or keep it with `<!-- memlint: ignore dead-literal -->`. `memlint explain FILE` shows
    how each citation was judged.
    """
    for citation in dead_literals:
        yield finding_for(citation, "dead-literal")
