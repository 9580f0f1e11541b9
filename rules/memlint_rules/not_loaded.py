from collections.abc import Iterator, Sequence

from memlint import Finding, Unread, rule


@rule("not-loaded", level="warning", affected_by=())
def not_loaded(unread_files: Sequence[Unread]) -> Iterator[Finding]:
    """A file does not reach the agent for which it was written.

    It finds an `AGENTS.md` that a `CLAUDE.md` hides, a rule whose globs match no file or whose name has the wrong
    ending, a subagent's second store in a subfolder, the store of a subagent that is no longer defined, and an
    encoding that the agent refuses. It is a note where that may be meant: globs that never matched, or a `CLAUDE.md`
    that mentions `AGENTS.md` or is a whole guide of its own.

    Example: a Cursor rule has `globs: src/old/**`, and that folder has moved.

    Remedy: each finding names its own, such as adding the line `@AGENTS.md` to `CLAUDE.md`.
    """
    for unread in unread_files:
        yield Finding(
            unread.reason,
            path=unread.path,
            line=unread.line,
            key="",
            minor=unread.is_doubtful,
            remedy=unread.remedy,
        )
