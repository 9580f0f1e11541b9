"""A seeded repository with as many source files and commits as memories, a hundred memories to a store."""

from __future__ import annotations

import random
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

from memlint.git.creating import Draft, create_repository
from memlint.git.runner import Git

NOW = datetime(2026, 12, 1, tzinfo=UTC)
STORES = ".claude/agent-memory"
_SPAN = timedelta(days=400)


def build(root: Path, size: int) -> None:
    root.mkdir(parents=True)
    create_repository(root, _drafts(size))
    Git(root).run("repack", "-adfq")


def _module(number: int, name: str = "unit") -> str:
    return f"app/area{number // 50}/{name}{number}.py"


def _code(number: int, edition: int, entry: str = "serve") -> str:
    names = [f"{entry}_request_{number}", *(f"stage_{number}_{part}" for part in range(20))]
    return f"EDITION = {edition}\n" + "".join(f"\n\ndef {name}(item):\n    return item\n" for name in names)


def _drafts(size: int) -> Iterator[Draft]:
    chance = random.Random(size)
    vocabulary = ["".join(chance.choices("aeioubdgklmnprst", k=chance.randint(4, 9))) for _ in range(5000)]

    def bullets(count: int) -> str:
        return "".join(f"- {' '.join(chance.choices(vocabulary, k=12))}.\n" for _ in range(count))

    yield Draft(NOW - _SPAN, "Start", {_module(number): _code(number, 0) for number in range(size)})
    written: dict[str, str] = {}
    for turn in range(size):
        files: dict[str, str] = {}
        for number in (turn, turn + 1) if turn % 2 == 0 else ():
            store, cited = f"{STORES}/agent{number // 100}", chance.randrange(size)
            kind = ("project", "feedback", "project", "reference")[number % 4]
            files[f"{store}/note-{number}.md"] = (
                f"---\nname: note-{number}\ndescription: {bullets(1)[2:]}metadata:\n  type: {kind}\n---\n\n"
                f"`serve_request_{cited}()` lives in `{_module(cited)}`.\n\n{bullets(8)}"
            )
            index = f"{store}/MEMORY.md"
            files[index] = files.get(index, written.get(index, "")) + f"- [Note {number}](note-{number}.md)\n"
        if turn % 10 == 1:
            number = chance.randrange(turn)
            path = f"{STORES}/agent{number // 100}/note-{number}.md"
            files[path] = written[path] + bullets(1)
        written |= files
        edited = chance.randrange(size)
        yield Draft(NOW - _SPAN * (size - turn) / (size + 1), "Work", files or {_module(edited): _code(edited, turn)})
    last: dict[str, str | None] = {}
    for number in range(0, size - 1, 100):
        last |= {_module(number): None, _module(number, "moved"): _code(number, 0)}
        last[_module(number + 1)] = _code(number + 1, 0, "answer")
    yield Draft(NOW, "Refactor", last)
