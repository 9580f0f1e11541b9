import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memlint.memory import front_matter
from memlint.text import saved_lines
from support import STORE, note

A, INDEX = f"{STORE}/a.md", f"{STORE}/MEMORY.md"
HEADER_PIECES = [
    "---\n",
    "name",
    "ttl",
    "expires",
    "metadata",
    ": ",
    ":",
    " #1",
    "\n",
    "\r\n",
    "  ",
    "- ",
    '"',
    "'",
    "&a",
    "*a",
]
BODY_PIECES = [
    "[",
    "]",
    "(b.md)",
    "[[b]]",
    "{",
    "}",
    "2026-01-01",
    "9999-12-31",
    "99999y",
    "<<<<<<< ",
    "`",
    "src/a.py",
    "é",
    "\0",
]
CONFIG_PIECES = [
    "[rules.stale]",
    "[types.a]",
    "[per_file_ignores]",
    "[[rules]]",
    "\n",
    " = ",
    "days",
    "stores",
    "exclude",
]
CONFIG_PIECES += [
    "level",
    "ttl_days",
    "-1",
    "nan",
    "1e99",
    "true",
    '"["',
    '["!"]',
    '["\\\\"]',
    '[""]',
    "[1]",
    "{}",
    '"a"',
]


def any_bytes(pieces):
    texts = st.lists(st.sampled_from(pieces) | st.text(max_size=3), max_size=30).map("".join)
    encoded = st.builds(lambda text, name: text.encode(name, "replace"), texts, st.sampled_from(["utf-8", "utf-16"]))
    return encoded | st.binary(max_size=60)


@pytest.fixture
def store(repo):
    repo.commit({A: note("a"), f"{STORE}/b.md": note("b"), INDEX: "- [A](a.md)\n- [B](b.md)\n", "src/a.py": "x = 1"})
    return repo


@given(data=any_bytes(HEADER_PIECES + BODY_PIECES), has_header=st.booleans())
def test_any_bytes_as_a_memory_give_no_traceback(store, data, has_header):
    store.write(dict.fromkeys((A, INDEX), b"---\nname: " + data + b"\n---\n" + data if has_header else data))
    assert store.check().code in (0, 1)


@given(data=any_bytes(CONFIG_PIECES))
def test_any_bytes_as_a_config_give_no_traceback(store, data):
    store.write({"memlint.toml": data})
    outcome = store.check()
    assert outcome.code in (0, 1, 5) or (outcome.code == 2 and "memlint.toml" in outcome.err)


@given(
    value=st.lists(st.sampled_from(["a", "é", ": ", " #1", '"', "'", "\\", "`", "[", " "]), max_size=6).map("".join),
    end=st.sampled_from(["\n", "\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_a_fix_changes_nothing_else_and_fixing_twice_is_fixing_once(store, value, end, encoding):
    text = f"---\n# a comment\nz: 1\ndescription: x{value}\ntype:   user \n---\nDéjà: vu #1".replace("\n", end)
    store.write({A: text.encode(encoding)})
    store.check("", "--fix")
    once = (store.root / A).read_bytes()
    assert store.check("front-matter", "--fix").findings == []
    assert (store.root / A).read_bytes() == once
    before, after = saved_lines(text), saved_lines(once.decode(encoding))
    assert "".join([*before[:3], after[3], *before[4:]]).encode(encoding) == once
    assert front_matter.parse("".join(after).replace(end, "\n")).meta["description"] == f"x{value}".rstrip()


KEYS = st.sampled_from(["name", "type", "metadata", "  type", "  name", "ttl-days", " odd", "Name"])
VALUES = st.lists(st.sampled_from([*"a1é :#\"'\\[-,~\t\x85", "null", " # b", "https://a"]), max_size=4).map("".join)


@settings(max_examples=200)
@given(st.lists(st.tuples(KEYS, st.sampled_from([":", ": ", ": a"]), VALUES).map("".join), min_size=1, max_size=4))
def test_a_simple_header_is_read_as_yaml_reads_it(lines):
    """A comment line sends the header to the YAML parser, and changes nothing else."""
    simple, parsed = (front_matter.parse("\n".join(["---", *lines, *end, "---", ""])) for end in ([], ["#"]))
    assert bool(simple.error) == bool(parsed.error)
    assert (simple.meta, simple.key_lines) == (parsed.meta, parsed.key_lines)
