"""Reading a blob of any size. `Blobs` stops at what a memory may be, and a usage log may be more."""

from memlint.git.repository import Repository


def whole_blob(repository: Repository, blob: str) -> bytes:
    return repository.git.run("cat-file", "blob", blob)
