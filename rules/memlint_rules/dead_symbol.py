from collections.abc import Iterator, Sequence

from memlint import DeadCitation, Finding, rule
from memlint_rules._drift import finding_for


@rule("dead-symbol", level="warning", review_weight=6, tell_agent=True, affected_by=())
def dead_symbol(dead_symbols: Sequence[DeadCitation]) -> Iterator[Finding]:
    """The memory cites a function, class or constant that git shows was removed.

    An agent that trusts it calls code that is not there. A name in a code span, or written as a call, is dead
    when this repository once defined it and no source or settings file holds it now. One that moved, or that
    was only ever used here, is left alone, as are journals and lines that say it is gone. When the line may
    rightly describe the past, the finding is a note that gives the doubt.

    Example: a memory says "Sort with `util.quickSort()`", and a later commit renames that to `fastSort`.

    Remedy: edit the line, or keep it with `<!-- memlint: ignore dead-symbol -->`. `memlint explain FILE` shows
    how each citation was judged.
    """
    for citation in dead_symbols:
        yield finding_for(citation, "dead-symbol")
