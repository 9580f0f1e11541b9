import re

from support import PROJECT


def test_no_pattern_repeats_a_group_possessively():
    """Before 3.11.5, as in Debian 12, `(?:ab?c)*+` keeps what a failed round consumed. Write `(?>(?:ab?c)*)`."""
    possessive = re.compile(r"(?<!\\)\)(?:[*+?]|\{+[\d,]*\}+)\+")
    files = [file for folder in ("memlint", "rules") for file in (PROJECT / folder).rglob("*.py")]
    assert [file.name for file in files if possessive.search(file.read_text("utf-8"))] == []
