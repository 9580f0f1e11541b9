from collections.abc import Iterator, Sequence
from dataclasses import replace

from memlint import DeadCitation, Finding, rule
from memlint_rules._drift import finding_for


@rule("changed-value", level="warning", review_weight=6, tell_agent=True, affected_by=())
def changed_value(changed_values: Sequence[DeadCitation]) -> Iterator[Finding]:
    """The memory gives a value or a version that git shows has since changed.

    It covers constants, keys in settings, and the versions of libraries and runtimes. The code must once have agreed
    with the line, and every definition must now say otherwise. The finding gives the present value. A version that
    differs only in its third number is a note, and a memory that gives the new value further down is left alone.

    Example: a memory says `MAX_ROWS = 40_000`, and a later commit raises that to 60000.

    Remedy: edit the line, or keep it with `<!-- memlint: ignore changed-value -->`.
    """
    for citation in changed_values:
        finding = finding_for(citation, "changed-value")
        # The words run from the name to the value, through any Markdown between them.
        plain = citation.cited.replace("**", "").replace("`", "")
        yield replace(finding, message=finding.message.replace(citation.cited, plain, 1))
