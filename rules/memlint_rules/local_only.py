from collections.abc import Iterator, Mapping

from memlint import Finding, rule


@rule("local-only", level="warning", affected_by=())
def local_only(local_files: Mapping[str, str]) -> Iterator[Finding]:
    """Git keeps a folder or a file that is meant to stay on one machine.

    An agent writes there what is personal, or true of one machine alone. Once committed, it reaches everyone.

    Example: `.claude/agent-memory-local/` or `CLAUDE.local.md` is not in `.gitignore`.

    Remedy: add it to `.gitignore`, and take it out of git with `git rm -r --cached`, which leaves it on disk.
    """
    for path, agent in local_files.items():
        yield Finding(
            f"{agent} means it to stay on one machine, but git does not leave it out",
            path=path,
            remedy="add it to .gitignore, and run `git rm -r --cached PATH`",
        )
