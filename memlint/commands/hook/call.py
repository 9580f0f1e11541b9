"""One run of the hook: the fields that every agent sends alike, and the project that they point to."""

import os
import sys

from memlint.records.spool import Spool


class Call:
    def __init__(self, fields: dict[str, object], now: float) -> None:
        self.now = now
        self.event, self.tool = str(fields.get("hook_event_name") or "PostToolUse"), str(fields.get("tool_name"))
        self.id = str(fields.get("tool_use_id") or os.urandom(8).hex())
        self.conversation = str(fields.get("session_id") or "")
        self.is_start, self.follows_compaction = self.event == "SessionStart", fields.get("source") == "compact"
        self.is_before = self.event.startswith(("Pre", "Before"))
        arguments = fields.get("tool_input")
        self.arguments: dict[str, object] = arguments if isinstance(arguments, dict) else {}
        self.reply: dict[str, object] = {}
        self.cwd = str(fields.get("cwd") or os.getcwd())
        self.project = Spool(self.cwd)
        if not self.project.is_in_git:
            self.project = Spool(os.environ.get("CLAUDE_PROJECT_DIR") or self.cwd)

    def locate(self, path: str) -> tuple[str, Spool]:
        """The real file for a path from the project's root, and the spool of the project that holds it."""
        file = os.path.realpath(os.path.join(self.project.root, os.path.expanduser(os.path.expandvars(path))))
        owner = Spool(os.path.dirname(file))
        return file, owner if owner.is_in_git else self.project

    def record(self, spool: Spool, records: list[dict[str, object]]) -> None:
        try:
            spool.append(self.now, records)
        except OSError as error:
            complain(f"cannot write to {spool.folder}: {error.strerror}")


def say(line: str, *, err: bool = False) -> None:
    from memlint.commands.shared.outlet import guarded_streams

    with guarded_streams():
        print(line, file=sys.stderr if err else sys.stdout)


def complain(cause: str) -> None:
    from memlint.text import printable

    say(printable(f"memlint hook: {cause}"), err=True)
