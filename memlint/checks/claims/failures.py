"""The claim that a command fails, for a cause that the line names."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from memlint.checks.claims.claim import Broken, ClaimKind, Reading, Unbroken
from memlint.checks.claims.codebase import when
from memlint.checks.claims.commands import Command, commands_in
from memlint.checks.claims.file_past import ending, present
from memlint.checks.claims.manifests.declared import manifests_of
from memlint.checks.claims.manifests.readers import declarations_in
from memlint.checks.claims.mentions import PROSE_WIDTH, Mention
from memlint.checks.claims.subjects import subjects_of
from memlint.checks.claims.terms import holds
from memlint.engine.change import Change
from memlint.engine.session import Session
from memlint.memory.memory import Memory
from memlint.patterns import regex

# A failure "if" or "when" something is so tells how the command works, and is no state of affairs.
_FAILS = regex(
    r"` (?:currently |still )?(?:fails|is (?:currently |still )?(?:broken|failing))\b(?!.*\b(?:if|when|unless)\b)"
    r".*?\b(?:because|due to|since)\b(.*?)(?:\. |$)"
)


class Failure(NamedTuple):
    command: Command
    causes: list[str]


class FailureClaims(ClaimKind[Failure]):
    precedence = 94
    claims_presence = False

    def find(self, memory: Memory) -> Iterable[tuple[Mention, Failure]]:
        for mention, command in commands_in(memory) if _may_tell_of_one(memory.text) else ():
            if said := _FAILS.match(memory.lines[mention.line - 1][:PROSE_WIDTH], mention.end):
                yield mention, Failure(command, said[1].split("`")[1::2])

    @staticmethod
    def affected_by(session: Session, change: Change) -> Iterable[str]:
        return [path for path in session.store_of if _may_tell_of_one(session.document(path).text)]

    def doubt(self, reading: Reading, mention: Mention) -> str | None:
        """Known faults are listed under headings such as "Findings", and the line is in the present tense."""
        return None

    def test(self, reading: Reading, mention: Mention, failure: Failure) -> Unbroken | Broken:
        command, written = failure.command, reading.authorship.line_written(mention)
        manifests = list(manifests_of(self.session).present.get((command.category, command.name), ()))
        places: list[tuple[str, Callable[[str, bytes], bool]]]
        places = [(path, partial(_runs, path, command)) for path in manifests if len(manifests) == 1]
        named = subjects_of(self.session)(reading.memory).files(mention.line)
        places += [(path, _holds) for path in named]
        for path, has in places:
            for cause in filter(None, failure.causes):
                has_cause, data = partial(has, cause), present(self.code, path)
                if data and not has_cause(data) and (change := ending(self.code, path, written, has_cause)):
                    fate = f"is said to fail because of {cause}, which was taken out of {path} {when(change.commit)}"
                    return Broken(mention.text, fate, change.commit, held=True)
        return Unbroken("may still fail", self.code.blind_spot_in([*manifests, *named]))


def _may_tell_of_one(text: str) -> bool:
    has_the_word = " fail" in text or " broken" in text
    return has_the_word and any(_FAILS.search(line[:PROSE_WIDTH]) for line in text.split("\n"))


def _holds(cause: str, data: bytes) -> bool:
    return holds(data, cause.encode())


def _runs(path: str, command: Command, cause: str, manifest: bytes) -> bool:
    tasks = filter(command.is_declared_by, declarations_in(path, manifest) or ())
    return any(_holds(cause, task.value.encode(errors="replace")) for task in tasks)
