"""Whatever a log holds, the answer is a result or a refusal, never a traceback."""

import json
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent_logs import DEPLOY, TWO_MEMORIES, Transcript, clawmem_vault, jsonl, openclaw_search, plain_log
from memlint.agents.support.shell import files_in_command
from support import ago

SHOWN = {"type": "relevant_memories", "memories": [{"path": DEPLOY}]}
TALK = Transcript("/p").read(DEPLOY).call("Bash", command=f"cat {DEPLOY}").add("attachment", attachment=SHOWN).records
PASSAGE = {"path": DEPLOY, "recallCount": 2, "lastRecalledAt": ago(1), "recallDays": [ago(3)], "queryHashes": ["a"]}
RECORDS = [TALK, [openclaw_search("q", 1, DEPLOY)], [{"entries": {"k": PASSAGE}}], [json.loads(plain_log((DEPLOY, 1)))]]
ODD_VALUES = [
    None,
    True,
    -1,
    1e999,
    10**30,
    "",
    [],
    [None],
    {},
    "\0.md",
    "\ud800.md",
    "~x/a.md",
    "9999-12-31T23:59-23:00",
]


def with_odd_values(value):
    """The same JSON, with some of its parts swapped for what no reader expects."""
    if isinstance(value, dict):
        kept = st.fixed_dictionaries({key: with_odd_values(item) for key, item in value.items()})
    else:
        kept = st.tuples(*map(with_odd_values, value)).map(list) if isinstance(value, list) else st.just(value)
    return st.integers(0, 7).flatmap(lambda roll: st.sampled_from(ODD_VALUES) if roll == 7 else kept)


@st.composite
def damaged(draw, samples):
    data = bytearray(draw(st.sampled_from(samples)))
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(data)))
        data[start : start + draw(st.integers(0, 8))] = draw(st.binary(max_size=8))
    return bytes(data)


@pytest.mark.parametrize("kind", ["bytes", "damaged", "odd values"])
def test_any_log_gives_a_result_or_a_refusal(repo, tmp_path, kind):
    repo.commit(TWO_MEMORIES, days_ago=9)
    vault = clawmem_vault(tmp_path / "vault", [("notes/deploy.md", 1, 1)]).read_bytes()
    samples = [*(jsonl(records).encode() for records in RECORDS), f"path;time\n{DEPLOY};1/13/2026\n".encode(), vault]
    odd = st.one_of(*(st.tuples(*map(with_odd_values, records)) for records in RECORDS)).map(jsonl).map(os.fsencode)

    @settings(max_examples=40)
    @given({"bytes": st.binary(), "damaged": damaged(samples), "odd values": odd}[kind])
    def survives(data):
        (tmp_path / "any.log").write_bytes(data)
        outcome = repo.run("usage", "import", "--dry-run", tmp_path / "any.log")
        assert outcome.code == 0 or (outcome.code == 2 and "any.log" in outcome.err), outcome.err

    survives()


@given(st.lists(st.sampled_from([*"'\"\\;&|<>()#\n ", "cd ", "cat ", "sed -i ", "<<", " 2", "a.md"])).map("".join))
def test_any_shell_command_can_be_taken_apart(command):
    assert {event for _, event in files_in_command(command)} <= {"read", "edit"}
