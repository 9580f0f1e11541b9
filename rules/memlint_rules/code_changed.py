from collections.abc import Callable, Iterator, Sequence

from memlint import ChangedFile, Finding, first_few, plural, rule
from memlint_rules._wording import VERIFY_OR_ARCHIVE


@rule("code-changed", level="note", review_weight=3, tell_agent=True, affected_by=())
def code_changed(
    changed_files: Callable[[int, int], Sequence[ChangedFile]],
    has_base: bool,
    *,
    min_files: int = 2,
    min_lines: int = 50,
) -> Iterator[Finding]:
    """The code that the memory describes has changed a great deal since it was written or verified.

    Git cannot test what a memory says of how code behaves, but it can show that the code has moved on. The finding
    is about the whole memory. That is a hint and no proof, so it is a note. You can raise its level, but it
    stays a note when there is a base, so that it never holds up a change.

    Example: a memory explains `sync.py` and `queue.py`, and each has had 80 lines added or removed since.

    Remedy: read the memory against those files. Correct it, then run `memlint verify`.

    Options: `min_files`, how many of the cited files must have changed; and `min_lines`, by how many lines each.
    """
    files = changed_files(min_files, min_lines)
    if not files:
        return
    named = first_few([f"{file.path} ({plural(file.lines, 'line')})" for file in files])
    listed = [{"path": file.path, "line": file.line, "lines": file.lines, "commit": file.commit} for file in files]
    yield Finding(
        f"{plural(len(files), 'file')} that it cites changed since it was written or verified: {named}",
        key="",
        data={"files": listed, "commit": files[0].commit},
        at_most="note" if has_base else "error",
        remedy=VERIFY_OR_ARCHIVE,
    )
