"""The one place where output leaves memlint: standard output, standard error and report files. It blanks secrets."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from typing import Any, TextIO, cast

from memlint.errors import MemlintError
from memlint.memory.secrets import redact


class Outlet:
    """A stream on which a write cannot fail, so that a full disk or a closed pipe stops no command halfway."""

    def __init__(self, stream: TextIO) -> None:
        if isinstance(stream, io.TextIOWrapper):
            # click would write past a stream that says it is ASCII.
            stream.reconfigure(encoding="utf-8" if stream.encoding == "ascii" else None, errors="backslashreplace")
        self._stream = stream
        self.failure: OSError | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        with self._surviving_failure():
            self._stream.write(redact(text) if text else text)
        return len(text)

    def writelines(self, lines: list[str]) -> None:
        self.write("".join(lines))

    def flush(self) -> None:
        with self._surviving_failure():
            self._stream.flush()

    @contextmanager
    def _surviving_failure(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self.failure = self.failure or error
            # Python flushes once more as it exits, and would complain.
            with suppress(OSError), open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), self._stream.fileno())


@contextmanager
def guarded_streams() -> Iterator[Outlet]:
    """Whatever prints in here, a plugin included, prints through an outlet. Gives that of standard output."""
    out, err = Outlet(sys.stdout), Outlet(sys.stderr)
    with redirect_stdout(cast(TextIO, out)), redirect_stderr(cast(TextIO, err)):
        try:
            yield out
        finally:
            out.flush()
            err.flush()


def save_report(file: Path, text: str) -> None:
    # Not by renaming a draft: the file may be a pipe, or one that a CI runner holds open.
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(redact(text), "utf-8", "backslashreplace")
    except OSError as error:
        raise MemlintError(f"cannot write the report {file}: {error.strerror}") from None
