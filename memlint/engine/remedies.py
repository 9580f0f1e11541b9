"""Making the commands that rules suggest work when pasted where the run was typed."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from memlint.engine.report import Result, as_typed
from memlint.engine.session import Session
from memlint.patterns import regex
from memlint.text import shell_word

_DECIDING = ("verify", "pin", "unpin", "snooze", "archive")
_JUDGING = ("check", "restore", "accept", "review", "status", "explain", "history")
_IMPORT, _SNAPSHOT = "usage import", "snapshot"
_WORD = r"""(?:'[^']*'|"[^"]*"|[^\s`'"])+"""
_COMMAND = regex(rf"`memlint ({'|'.join((*_DECIDING, *_JUDGING, _IMPORT, _SNAPSHOT))})((?: {_WORD})*)`")
_TAKE_A_VALUE = ("--reason", "--days", "--base", "--base-exact", "--rev", "--format", "--usage", "-k", "-o")


class Remedies:
    """A rule writes a command as if it were typed at the root of the one repository there is."""

    def __init__(self, session: Session) -> None:
        self._request, self._target = session.request, session.target
        self._root = as_typed(session.target.root)
        self._flags, self._paths = list(self._own_flags()), self._own_paths()

    def applied_to(self, results: Sequence[Result]) -> Sequence[Result]:
        if self._root == "." and not (self._flags or self._paths or self._request.overrides):
            return results
        remedies = {(r.remedy, r.rule) for r in results}
        made = {(text, rule): text and self._rewritten(text, rule) for text, rule in remedies}
        root = "." if self._request.agent_folder else self._root
        return [replace(result, remedy=made[result.remedy, result.rule], typed_root=root) for result in results]

    def pasteable(self, text: str, path: str | None = None) -> str:
        """`path` is from the root, and is what the word PATH stands for."""
        return self._rewritten(text.replace("PATH", shell_word(path)) if path else text, "")

    def _rewritten(self, text: str, rule: str) -> str:
        return _COMMAND.sub(lambda match: f"`{' '.join(self._words(match[1], match[2], rule))}`", text)

    def _words(self, command: str, arguments: str, rule: str) -> Iterator[str]:
        yield from ("memlint", command)
        has_path, previous = False, ""
        for word in re.findall(_WORD, arguments):
            is_path = not word.startswith("-") and previous not in _TAKE_A_VALUE
            yield self._typed(shlex.split(word)[0]) if is_path and word not in ("PATH", "FILE", "DIR") else word
            has_path, previous = has_path or is_path, word
        yield from self._flags
        if command == _IMPORT:
            yield from () if self._request.agent_folder else (f"--store {path}" for path in self._paths[:1])
        elif command == _SNAPSHOT:
            yield from () if has_path else self._paths
        elif command in _JUDGING:
            # Without the options that raised a finding, the command would see none.
            yield from (f"-o {shlex.quote(o)}" for o in self._request.overrides if o.partition(".")[0] == rule)
            yield from () if has_path else self._paths

    def _typed(self, path: str) -> str:
        """In an agent's own folder, a PATH is given from that folder."""
        return shell_word(path if self._request.agent_folder else os.path.normpath(os.path.join(self._root, path)))

    def _own_flags(self) -> Iterator[str]:
        request = self._request
        yield from [request.agent_folder.flag] if request.agent_folder else []
        yield from [f"--code {shell_word(request.code)}"] if request.code else []
        yield from (f"-p {shell_word(plugin)}" for plugin in request.plugins if isinstance(plugin, str))

    def _own_paths(self) -> list[str]:
        target = self._target
        is_found_unaided = not target.selected and target.repository and Path.cwd().is_relative_to(target.root)
        return [] if is_found_unaided else list(map(shell_word, self._request.paths))
