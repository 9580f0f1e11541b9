"""The skill that has the user's own agent work through the briefs."""

from __future__ import annotations

from importlib.resources import files
from pathlib import Path

from memlint.errors import MemlintError
from memlint.files import inside, write_atomically

FILE = ".claude/skills/review-memories/SKILL.md"


def add_skill(root: Path) -> str:
    """What was done, in words. A team's own edits to the skill are kept."""
    file, skill = inside(root, FILE), files(__package__).joinpath("templates/skill.md").read_bytes()
    if not file.exists():
        write_atomically(file, skill)
        return f"wrote {FILE}; commit it, and ask your agent to review its memories (in Claude Code, /review-memories)"
    try:
        is_current = file.read_bytes().splitlines() == skill.splitlines()
    except OSError as error:
        raise MemlintError(f"cannot read {FILE}: {error.strerror}") from None
    if is_current:
        return f"{FILE} is already installed"
    return f"{FILE} differs from this version's, and was left alone; delete it and run this again to replace it"
