"""The claim that a script, a make target or a task can be run."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from memlint.checks.claims.claim import Broken, ClaimKind, DeadCitation, Reading, Unbroken
from memlint.checks.claims.codebase import when
from memlint.checks.claims.manifests.declaration import Category, Declaration
from memlint.checks.claims.manifests.declared import changed_declarations, manifests_of
from memlint.checks.claims.mentions import PROSE_WIDTH, Mention
from memlint.engine.change import Change
from memlint.engine.fixtures import fixture
from memlint.engine.session import Session
from memlint.git.log import FileChange
from memlint.memory.memory import Memory
from memlint.patterns import regex

_CATEGORIES: dict[str, Category] = {
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun"), "script"),
    **dict.fromkeys(("uv run", "poetry run", "pdm run", "pipenv run", "poe"), "program"),
    "make": "make",
    "just": "just",
    "task": "task",
}
_NOUNS = {"script": "script", "program": "script", "make": "target", "just": "recipe", "task": "task"}
_SIGNS = tuple(f"{runner} " for runner in _CATEGORIES if runner != "pnpm")
_PLACE = r"(?:--filter|-F|--workspace|workspace|-w|--prefix|--cwd|--dir|--directory|-C|-f|--file)[ =](?!run )([^\s`]++)"
_OPTIONS = rf"(?>(?: ++(?:{_PLACE}|--?[\w-]++(?:=[^\s`]++)?|\w++=[^\s`]*+))*)"
_COMMAND = regex(
    rf"(?<![\w./-])(?P<runner>{'|'.join(_CATEGORIES)}){_OPTIONS}(?P<run> ++run(?:-script)?(?= ++[\w-]){_OPTIONS})?"
    r" ++(?P<name>\w(?:[\w:./-]*\w)?)(?![\w*<{$=]|[:./-]++[\w*<{$\[(])",
    re.ASCII,
)
_NAMED_PLACE = regex(rf" {_PLACE}|\bcd ([^\s`;]++)")
_STARTS_A_COMMAND = regex(r"(?:^|[`$>;&|(]|\w=\S*+ |\brun )\s*$")
# These work with no script of that name.
_BUILT_IN = regex(
    r"add|audit|bin|cache|config|create|dedupe|deploy|dlx|doctor|env|exec|fetch|help|i|import|info|init|install|link"
    r"|list|ls|outdated|pack|patch|pm|prune|publish|rebuild|remove|run|setup|store|up|update|upgrade|version|why|x"
)


class Command(NamedTuple):
    runner: str
    name: str
    is_surely_a_task: bool
    """The runner would not take the name for a program, a file or a command of its own."""
    place: str | None
    """The workspace or folder that the line names."""

    @property
    def category(self) -> Category:
        return _CATEGORIES[self.runner]

    def is_declared_by(self, declaration: Declaration) -> bool:
        return declaration.category == self.category and declaration.name == self.name


def commands_in(memory: Memory) -> Iterator[tuple[Mention, Command]]:
    signs = list(filter(memory.text.__contains__, _SIGNS))
    for number, line in enumerate(memory.lines if signs else (), 1):
        for match in _COMMAND.finditer(line[:PROSE_WIDTH]) if any(map(line.__contains__, signs)) else ():
            runner, name, before = match["runner"], match["name"], line[: match.start()]
            is_script = _CATEGORIES[runner] == "script"
            is_run = is_script and bool(match["run"])
            name = "run" if match["run"] and not is_script else name
            if is_script and not is_run and not _is_shorthand(runner, name):
                continue
            # In prose, "make test data" is English.
            if is_run or (_STARTS_A_COMMAND.search(before[-80:]) and _is_code(memory, number, before)):
                places = [next(filter(None, found)) for found in _NAMED_PLACE.findall(line.split("#")[0][:PROSE_WIDTH])]
                is_sure = runner in ("npm", "make", "just", "task") or (is_run and runner == "pnpm")
                command = Command(runner, name, is_sure, places[0].strip("'\"") if len(places) == 1 else None)
                yield Mention(match[0], number, match.start()), command


def _is_shorthand(runner: str, name: str) -> bool:
    if runner == "npm":
        return name in ("test", "start")
    return not _BUILT_IN.fullmatch(name) and not (runner == "bun" and name in ("test", "build"))


def _is_code(memory: Memory, number: int, before: str) -> bool:
    return before.count("`") % 2 == 1 or number in memory.markdown.code_lines


class CommandClaims(ClaimKind[Command]):
    precedence = 20

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._manifests = manifests_of(session)

    def find(self, memory: Memory) -> Iterable[tuple[Mention, Command]]:
        return commands_in(memory)

    def suspects(self, memory: Memory) -> Iterable[tuple[Mention, Command]]:
        return self.find(memory) if self._manifests.were_any or self.code.blind_spot else ()

    @staticmethod
    def affected_by(session: Session, change: Change) -> Iterable[str]:
        if not changed_declarations(session):
            return ()
        # A name may have been served by a pattern, a dependency or a workspace, so any command may be affected.
        return [memory.path for memory in session.memories() if any(commands_in(memory))]

    def doubt(self, reading: Reading, mention: Mention) -> str | None:
        """In a checklist, an empty box is a step to take each time."""
        is_a_step = "[ ]" in reading.memory.lines[mention.line - 1][:12]
        return None if is_a_step else super().doubt(reading, mention)

    def test(self, reading: Reading, mention: Mention, command: Command) -> Unbroken | Broken:
        manifests, key = self._manifests, (command.category, command.name)
        homes = list(manifests.present.get(key, ()))
        meant = self._meant(homes, command)
        if meant:
            return Unbroken(f"is defined in {meant[0]}")
        if other := self._served_otherwise(command):
            return Unbroken(other)
        former = [path for path in manifests.ever.get(key, ()) if path not in homes]
        if blind_spot := manifests.unreadable(former):
            return Unbroken("may be defined", blind_spot)
        former = self._meant(former, command) or ([] if homes else former)
        ending = manifests.ending(former, command.is_declared_by, command.name)
        if ending is None:
            reason = f"is defined in {homes[0]}" if homes else "was never defined here"
            return Unbroken(reason, None if homes else manifests.blind_spot)
        if self.code.hides(ending.path):
            return Unbroken(f"was in {ending.path}, which git no longer tracks")
        return self._broken(reading, mention, command, ending, homes)

    def _broken(
        self, reading: Reading, mention: Mention, command: Command, ending: FileChange, homes: Sequence[str]
    ) -> Broken:
        renamed_to = self._new_name(command, ending)
        event = f"renamed to {renamed_to} in" if renamed_to else "removed from"
        fate = f"runs a {_NOUNS[command.category]} that was {event} {ending.path} {when(ending.commit)}"
        doubt = None
        if homes and not (command.place and self._is_at(ending.path, command.place) and ending.path in self.code.tree):
            doubt = f"{homes[0]} has one of that name"
        # A command in a code block is there to be run, whenever it was written.
        held = True if reading.wording.is_in_code_block(mention) else None
        return Broken(mention.text, fate, ending.commit, renamed_to, doubt, held=held)

    def _meant(self, paths: Iterable[str], command: Command) -> list[str]:
        """The manifests at the place that the line names; by default, at the root."""
        return [path for path in paths if (self._is_at(path, command.place) if command.place else "/" not in path)]

    def _is_at(self, manifest: str, place: str) -> bool:
        project: Collection[str] = self._manifests.present.get(("project", place), ())
        folder = place.removeprefix("./").rstrip("/")
        return manifest in project or f"/{posixpath.dirname(manifest)}".endswith(f"/{folder}")

    def _served_otherwise(self, command: Command) -> str | None:
        present = self._manifests.present
        if command.category != "script":
            patterns = (name for category, name in present if category == command.category and "*" in name)
            if pattern := next((name for name in patterns if fnmatchcase(command.name, name)), None):
                return f"matches {pattern}"
        if not command.is_surely_a_task and not present.keys().isdisjoint(
            [("dependency", command.name), ("program", command.name)]
        ):
            return "is a program that a manifest provides"
        return None

    def _new_name(self, command: Command, ending: FileChange) -> str | None:
        """That of the one task which the same change added, and which runs the same thing."""
        old, new = (
            self._manifests.declared(ending.path, blob) or () for blob in (ending.old, self.code.blob_after(ending))
        )
        body = next(declaration.value for declaration in old if command.is_declared_by(declaration))
        added = {d.name for d in new if d.category == command.category and d.value == body} - {d.name for d in old}
        names = [name for name in added if (command.category, name) in self._manifests.present]
        return names[0] if body and len(names) == 1 else None


@fixture(reach=CommandClaims.reach, slow=True)
def dead_commands(memory: Memory, _session: Session) -> Sequence[DeadCitation]:
    return CommandClaims.dead(memory, _session)
