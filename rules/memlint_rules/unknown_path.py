from collections.abc import Iterator, Sequence

from memlint import DeadCitation, Finding, rule
from memlint_rules._drift import finding_for


@rule("unknown-path", level="warning", review_weight=4, tell_agent=True, affected_by=())
def unknown_path(unknown_paths: Sequence[DeadCitation]) -> Iterator[Finding]:
    """The memory cites a path under a tracked folder, but git never held it and does not ignore it.

    Agents misremember names, and the next one goes looking. Such a path is often an example or a plan, so the
    finding is a note. It is a warning when git has nearly the same path, when the line tells the reader to use the
    file, or when the change under check adds it.

    Example: a memory says "Tests are in `tests/Shop.API.Tests`", and the folder is `tests/Shop.Api.Tests`.

    Remedy: correct the path, or keep it with `<!-- memlint: ignore unknown-path -->`.
    """
    for citation in unknown_paths:
        yield finding_for(citation, "unknown-path")
