"""Whether a memory's bytes can be read, whether they hold a secret, and how many of them its agent loads."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Mapping, Sequence

from memlint.engine.agent import LoadLimit
from memlint.engine.fixtures import fixture
from memlint.engine.session import Session, per_session
from memlint.memory.memory import Memory
from memlint.memory.secrets import real_secrets
from memlint.model import Store


@fixture(replaceable=True)
def secrets(memory: Memory) -> Sequence[tuple[int, str, str]]:
    """Each secret's line, its kind, and a hash that tells it from others."""
    text, found, line, position = memory.text, [], 1, 0
    for kind, start, end in real_secrets(text):
        line, position = line + text.count("\n", position, start), start
        found.append((line, kind, hashlib.sha256(text[start:end].encode()).hexdigest()))
    return found


@fixture(replaceable=True)
def unreadable_files(store: Store, _session: Session) -> Mapping[str, str]:
    """The cause, by path. A file with stray bytes is checked all the same."""
    documents = {path: _session.document(path) for path in store.files}
    return {path: cause for path, read in documents.items() if (cause := read.problem or read.stray_bytes)}


@per_session
def _load_limits(session: Session) -> Mapping[str, LoadLimit]:
    limits = (session.plugins.agent_of(store).load_limits(store, session.tree) for store in session.stores)
    return {path: limit for by_path in limits for path, limit in by_path.items()}


def _with_another_limit(session: Session) -> Iterable[str]:
    return {path for path, _ in _load_limits(session).items() ^ _load_limits(session.at_base or session).items()}


@fixture(reach=_with_another_limit)
def load_limit(memory: Memory, _session: Session) -> LoadLimit | None:
    return _load_limits(_session).get(memory.path)
