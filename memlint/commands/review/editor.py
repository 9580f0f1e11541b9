"""Opening the user's editor at a line."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
from pathlib import Path

from memlint.errors import MemlintError

_USUAL = ("sensible-editor", "vim", "nano", "vi", "notepad")
# An editor that is not here might take the line for a file's name, so it gets the file alone.
_AT_A_LINE = {
    **dict.fromkeys(("vi", "vim", "nvim", "gvim", "nano", "pico", "micro", "kak", "joe", "mg"), ("+{line}", "{file}")),
    **dict.fromkeys(("emacs", "emacsclient", "gedit", "editor", "sensible-editor"), ("+{line}", "{file}")),
    **dict.fromkeys(("code", "code-insiders", "codium", "cursor", "windsurf"), ("--goto", "{file}:{line}")),
    **dict.fromkeys(("subl", "zed", "hx", "helix"), ("{file}:{line}",)),
}


def edit(file: Path, line: int | None) -> None:
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or next(filter(shutil.which, _USUAL), "vi")
    try:
        program, *flags = shlex.split(editor, posix=os.name == "posix")
        form = _AT_A_LINE.get(Path(program).stem.lower()) if line else None
        place = [word.format(file=file, line=line) for word in form or ["{file}"]]
        code = subprocess.call([shutil.which(program) or program, *flags, *place])
    except (OSError, ValueError) as error:
        raise MemlintError(f"cannot run {editor} ({error}); set EDITOR to your editor") from None
    if code:
        raise MemlintError(f"{editor} ended with exit code {code}; set EDITOR to your editor")
