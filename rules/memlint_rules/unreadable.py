from collections.abc import Iterator, Mapping

from memlint import Finding, rule


@rule("unreadable", level="warning")
def unreadable(unreadable_files: Mapping[str, str]) -> Iterator[Finding]:
    """The file is binary, cannot be decoded, is over 5 MB, or is a link that leads out or nowhere.

    It still counts as a memory, but no other rule looks into it. memlint reads UTF-8, UTF-16 and UTF-32 with a
    byte-order mark, and Windows-1252. It never follows a link out of the repository.

    Example: a sync tool left NUL bytes in a note.

    Remedy: save it as UTF-8 text, split it, or put the real file in place of the link.
    """
    for path, cause in unreadable_files.items():
        yield Finding(
            cause, path=path, remedy="replace it with a plain UTF-8 file, or add it to `exclude` in the config"
        )
