"""Each quick look must agree with the slow reading that it spares."""

from hypothesis import given, settings
from hypothesis import strategies as st

from memlint import Memory, Store
from memlint.checks.claims.comments import is_in_a_message, may_be_in_a_comment, without_comments
from memlint.checks.claims.holders import holders_of
from memlint.checks.claims.mentions import is_distinctive, marked_names, maybe_marked_names, unmarked_names
from memlint.checks.claims.sources import words_in
from memlint.engine.session import open_session
from memlint.engine.target import Request
from support import notes

CODE = ["\n", " ", "x", '"', "'", "`", "#", "//", "/*", "*/", "--", "<!--", "-->", "<#", "#>", '"""', ':\n  """', "r"]
PROSE = ["\n", "\n\n", " ", "`", "``", "```\n", "    ", "load_rows", "Rows", "fetch", "()", ".", "(", "new ", "é", "_1"]


def made_of(pieces):
    return st.lists(st.sampled_from(pieces), max_size=10).map("".join)


@settings(max_examples=200)
@given(made_of(CODE), made_of(CODE), st.sampled_from(["a.py", "a.ts", "a.vue", "a.ps1", "a.sql", "a.sh", "a.odd"]))
def test_a_name_that_is_surely_in_no_comment_outlasts_the_comments(before, after, path):
    code = f"{before} NAME {after}".encode()
    assert may_be_in_a_comment(path, code, len(before) + 1) or b"NAME" in without_comments(path, code)


def test_a_name_after_closed_comments_is_surely_in_none():
    code = b'"""Rows."""\n# Reads them.\ndef load_rows(): ...\n'
    assert not may_be_in_a_comment("a.py", code, code.index(b"load_rows"))


def test_a_message_is_known_in_the_middle_of_a_very_long_line():
    code = b'f(1);%b fail("no load_rows here"); save_rows(); %b' % (b"g();" * 2000, b"h();" * 2000)
    assert [is_in_a_message(code, code.index(name)) for name in (b"load_rows", b"save_rows")] == [True, False]


@settings(max_examples=200)
@given(made_of(PROSE))
def test_names_are_found_without_parsing_the_memory(text):
    memory = Memory("a.md", Store(".", "notes", ["a.md"]), text, text, 1, {}, {}, False)
    assert marked_names(memory) <= maybe_marked_names(text)
    assert unmarked_names(text) == {word for word in words_in(text.encode()) if is_distinctive(word.decode())}


def test_a_common_word_is_looked_for_again_when_all_its_files_are_wanted(repo):
    files = {f"app/page_{n:02}.py": f"debug = {n}\n" for n in range(40)}
    repo.commit({**files, **notes(1)})
    session = open_session(Request(paths=[str(repo.root)]))
    assert holders_of(session).is_common("debug")
    assert [path for path, _ in holders_of(session).of("debug", session)] == list(files)
