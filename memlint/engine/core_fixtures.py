"""The fixtures that belong to no one check: the tree, its past and the clock."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date, datetime

from memlint.engine.change import Change
from memlint.engine.fixtures import fixture
from memlint.engine.history import History
from memlint.engine.session import Session
from memlint.memory.memory import Memory
from memlint.model import Skip, Store, Tree


@fixture(replaceable=True)
def tree(_session: Session) -> Tree:
    return _session.tree


@fixture(replaceable=True)
def stores(_session: Session) -> Sequence[Store]:
    return _session.stores


@fixture(replaceable=True)
def memories(_session: Session) -> Sequence[Memory]:
    return _session.memories()


@fixture(replaceable=True)
def now(_session: Session) -> datetime:
    return _session.now


@fixture(replaceable=True)
def today(now: datetime) -> date:
    return now.date()


@fixture(replaceable=True)
def previous(memory: Memory, _session: Session) -> Memory | None:
    return _session.previous(memory)


@fixture()
def history(_session: Session) -> History:
    if _session.target.repository is None:
        raise Skip("git does not track these memories, so they have no history; run `git init`")
    return _session.history


@fixture()
def change(_session: Session) -> Change:
    if _session.change is None:
        raise Skip("there is no change to judge; give --staged or --base")
    return _session.change


@fixture()
def has_base(_session: Session) -> bool:
    """Unlike `change`, it does not skip a rule when there is none."""
    return _session.checked.at_base is not None
