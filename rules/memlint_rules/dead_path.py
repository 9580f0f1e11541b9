from collections.abc import Iterator, Sequence

from memlint import DeadCitation, Finding, rule
from memlint_rules._drift import finding_for


@rule("dead-path", level="warning", review_weight=6, tell_agent=True, affected_by=())
def dead_path(dead_paths: Sequence[DeadCitation]) -> Iterator[Finding]:
    """The memory cites a file or folder that git shows was deleted or renamed.

    An agent that trusts it looks in the wrong place, or makes the file again. Paths are read from code spans,
    links and prose, and resolved from the root, from the memory and by their ending. One that git never held or
    now ignores is left alone, as are journals and lines that say the file is gone. When the line may rightly
    describe the past, the finding is a note that gives the doubt.

    Example: a memory says "Tokens are checked in `src/auth.js`", and a later commit renames that file.

    Remedy: `memlint check --fix` repoints a renamed path, and `--unsafe-fixes` one with a likely successor: a file
    of the same name, spelled another way, that came in its place. Otherwise edit the line, or keep it with
    `<!-- memlint: ignore dead-path -->`. `memlint explain FILE` shows how each citation was judged.
    """
    for citation in dead_paths:
        yield finding_for(citation, "dead-path")
