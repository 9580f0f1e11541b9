"""Writing to disk so that a crash leaves the old file or the new one, never half of one."""

import os
from pathlib import Path

from memlint.errors import MemlintError


def write_atomically(file: Path, data: bytes) -> None:
    draft = file.with_name(f".memlint-{os.urandom(6).hex()}.tmp")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as stream:
                stream.write(data)
                stream.flush()
                os.fsync(stream.fileno())
            if file.exists():
                draft.chmod(file.stat().st_mode)
            draft.replace(file)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise MemlintError(f"cannot write {file}: {error.strerror}") from None


def remove_drafts(folder: Path) -> None:
    """Those that a killed writer left."""
    for draft in folder.glob(f".memlint-{'[0-9a-f]' * 12}.tmp"):
        draft.unlink(missing_ok=True)


def inside(root: Path, path: str) -> Path:
    """Where `path` really is, refusing one that `..` or a link leads out of `root` or into `.git`."""
    file = Path(os.path.realpath(root / path))
    if not file.is_relative_to(root) or ".git" in file.relative_to(root).parts:
        raise MemlintError(f"{path} leads out of the working tree, so memlint will not write to it")
    return file
