"""A seeded repository with as many source files and commits as memories, a hundred memories to a store.

Each memory cites a file and a function, and makes one claim of another kind. The last commit makes a few false.
"""

from __future__ import annotations

import json
import random
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

from memlint.git.creating import Draft, create_repository
from memlint.git.runner import Git

NOW = datetime(2026, 12, 1, tzinfo=UTC)
STORES = ".claude/agent-memory"
_SPAN = timedelta(days=400)
_MODULES_AN_AREA = 50


def build(root: Path, size: int) -> None:
    create(root, drafts(size))


def create(root: Path, commits: Iterable[Draft]) -> None:
    root.mkdir(parents=True)
    create_repository(root, commits)
    Git(root).run("repack", "-adfq")


def note_path(number: int) -> str:
    return f"{STORES}/agent{number // 100}/note-{number}.md"


def claims(number: int) -> list[str]:
    """One of each kind, about one module. The path and the function come first."""
    area = number // _MODULES_AN_AREA
    return [
        f"`serve_request_{number}()` lives in `{_module(number)}`.",
        f"Set `QUEUE_URL_{number}` before starting.",
        f"The limit is `MAX_ROWS_{number} = 100`.",
        f"Requests come in at `{_module(number)}:6`.",
        f"Run `npm run check-area{area}` first.",
        f"Forms use `formkit-{area}`.",
        f"Once #{number + 1} is merged, drop the retry.",
    ]


def manifest(area: int, *, is_whole: bool = True) -> dict[str, str]:
    scripts, libraries = {f"check-area{area}": "true"}, {f"formkit-{area}": "^2.0.0"}
    fields = {"name": f"area{area}", "scripts": scripts, "dependencies": libraries} if is_whole else {}
    return {f"app/area{area}/package.json": json.dumps(fields, indent=2)}


def code(modules: int) -> Draft:
    files = {_module(number): _source(number) for number in range(modules)}
    for area in range(-(-modules // _MODULES_AN_AREA)):
        files |= manifest(area)
    return Draft(NOW - _SPAN, "Start", files)


def refactoring(modules: int) -> Draft:
    """It moves one module in a hundred, reworks another, and empties one manifest in twenty."""
    files: dict[str, str | None] = {}
    for number in range(0, modules - 1, 100):
        files |= {_module(number): None, _module(number, "moved"): _source(number)}
        files[_module(number + 1)] = _source(number + 1, is_reworked=True)
    for area in range(0, modules // _MODULES_AN_AREA, 20):
        files |= manifest(area, is_whole=False)
    return Draft(NOW, "Refactor", files)


def drafts(size: int) -> Iterator[Draft]:
    chance = random.Random(size)
    vocabulary = ["".join(chance.choices("aeioubdgklmnprst", k=chance.randint(4, 9))) for _ in range(5000)]

    def bullets(count: int) -> str:
        return "".join(f"- {' '.join(chance.choices(vocabulary, k=12))}.\n" for _ in range(count))

    yield code(size)
    written: dict[str, str] = {}
    for turn in range(size):
        files: dict[str, str] = {}
        for number in (turn, turn + 1) if turn % 2 == 0 else ():
            citation, *others = claims(chance.randrange(size))
            kind = ("project", "feedback", "project", "reference")[number % 4]
            files[note_path(number)] = (
                f"---\nname: note-{number}\ndescription: {bullets(1)[2:]}metadata:\n  type: {kind}\n---\n\n"
                f"{citation}\n{chance.choice(others)}\n\n{bullets(8)}"
            )
            index = f"{STORES}/agent{number // 100}/MEMORY.md"
            files[index] = files.get(index, written.get(index, "")) + f"- [Note {number}](note-{number}.md)\n"
        if turn % 10 == 1:
            path = note_path(chance.randrange(turn))
            files[path] = written[path] + bullets(1)
        written |= files
        edited = chance.randrange(size)
        subject = f"Work (#{turn})" if turn % 50 == 0 else "Work"
        time = NOW - _SPAN * (size - turn) / (size + 1)
        yield Draft(time, subject, files or {_module(edited): _source(edited, turn)})
    yield refactoring(size)


def _module(number: int, name: str = "unit") -> str:
    return f"app/area{number // _MODULES_AN_AREA}/{name}{number}.py"


def _source(number: int, edition: int = 0, *, is_reworked: bool = False) -> str:
    stages = [f"stage_{number}_{part}" for part in range(20)]
    names = [*stages, f"answer_request_{number}"] if is_reworked else [f"serve_request_{number}", *stages]
    rows, queue = (500, "None") if is_reworked else (100, f'getenv("QUEUE_URL_{number}")')
    settings = f"EDITION = {edition}\nMAX_ROWS_{number} = {rows}\nqueue = {queue}\n"
    return settings + "".join(f"\n\ndef {name}(item):\n    return item\n" for name in names)
