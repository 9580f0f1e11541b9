"""How a run ends."""

from enum import IntEnum


class ExitCode(IntEnum):
    PASSED = 0
    FAILED = 1
    USAGE = 2
    BUG = 3
    NO_MEMORIES = 5


class MemlintError(Exception):
    """Bad input or a missing prerequisite: one message, no traceback, exit code 2."""
