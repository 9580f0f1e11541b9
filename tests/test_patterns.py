import json
import re

from support import PROJECT, STORE


def test_no_pattern_repeats_a_group_possessively():
    """Before 3.11.5, as in Debian 12, `(?:ab?c)*+` keeps what a failed round consumed. Write `(?>(?:ab?c)*)`."""
    possessive = re.compile(r"(?<!\\)\)(?:[*+?]|\{+[\d,]*\}+)\+")
    files = [file for folder in ("memlint", "rules") for file in (PROJECT / folder).rglob("*.py")]
    assert [file.name for file in files if possessive.search(file.read_text("utf-8"))] == []


def test_long_runs_of_one_character_change_no_verdict(repo):
    """A pattern that takes quadratic time would never finish this."""
    claim, rule = "Tokens are checked in `src/auth.js`.\n", "-" * 1_000_000
    runs = "\n" * 300_000 + f"{'@' * 19_000} src/*\n" * 100
    repo.commit(
        {"src/auth.js": "x\n", "src/app.js": "y\n", f"{STORE}/adr-001.md": f"{claim}{runs}{rule} old\n"}, days_ago=200
    )
    repo.commit({"src/auth.js": None, f"{STORE}/adr-001.md": f"{claim}{runs}{rule} new\n"})
    assert [finding["rule"] for finding in repo.check("dead-path or stale").findings] == ["dead-path"]


def test_a_glob_of_many_stars_is_taken_to_match(repo):
    """Trying every way in which it could match would never finish."""
    glob, name = "*a" * 20 + "b", "a" * 60 + ".md"
    limits = {"fileCharacterLimits": [{"pattern": glob, "maxCharacters": 10}]}
    repo.commit({"MEMORY.md": "Index.\n", ".memfs.config.json": json.dumps(limits), name: "Over ten letters.\n"})
    assert repo.check("load-limit").paths == [name]
    repo.commit({".claude/rules/a.md": f'---\npaths: "{glob}"\n---\nA rule.\n'})
    assert repo.check("not-loaded").findings == []
