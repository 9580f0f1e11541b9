"""What `git log` said of the last commit, kept under the git folder where the history is long."""

from __future__ import annotations

from memlint.commands.hook.sealed_file import SealedFile
from memlint.git.log import LOG_COMMAND
from memlint.git.repository import Repository

FEWEST_BYTES, _MOST_BYTES = 1_000_000, 50_000_000


def prepare_history(repository: Repository) -> None:
    """Sets git to work on what is not in the cache."""
    if repository.head is None:
        return
    command = (*LOG_COMMAND, repository.head, "--")
    file = SealedFile(repository, "log", [*command, *sorted(repository.edges)])
    kept = file.read()
    wait = None if kept else repository.git.start(*command)

    def output() -> bytes:
        log = wait() if wait else kept
        if wait and FEWEST_BYTES <= len(log) <= _MOST_BYTES:
            file.write(log)
        return log

    repository.expect(command, output)
    repository.prepare("commit", repository.head)
