from collections.abc import Iterator, Sequence

from memlint import DeadCitation, Finding, rule
from memlint_rules._drift import finding_for


@rule("outdated-status", level="warning", review_weight=4, tell_agent=True, affected_by=())
def outdated_status(outdated_statuses: Sequence[DeadCitation]) -> Iterator[Finding]:
    """The memory calls something missing or pending that git shows has since arrived.

    An agent that trusts it builds the thing again, or keeps a workaround. The rule finds a path that is said to be
    missing or planned and was added later, and a pull request, issue or branch that is said to be open and that a
    later commit's message merges or closes. It also finds a command that is said to fail for a cause which has been
    taken out. A decision record that was superseded after it was cited gets a note.

    Example: a memory says "Once #12 is merged, drop the retry", and a later commit's subject ends in `(#12)`.

    Remedy: edit the line, or keep it with `<!-- memlint: ignore outdated-status -->`.
    """
    for citation in outdated_statuses:
        yield finding_for(citation, "outdated-status")
