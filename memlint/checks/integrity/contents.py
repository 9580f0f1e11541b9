"""Whether a memory's bytes can be read, and whether they, or any other file that loads, hold a secret."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping, Sequence

from memlint.checks.loading.startup import instructions_of
from memlint.config import glob_matcher
from memlint.engine.fixtures import fixture
from memlint.engine.instructions import real_path
from memlint.engine.session import Session
from memlint.memory.memory import Memory
from memlint.memory.secrets import real_secrets
from memlint.model import Store


@fixture(replaceable=True)
def secrets(memory: Memory) -> Sequence[tuple[int, str, str]]:
    """Each secret's line, its kind, and a hash that tells it from others."""
    return _secrets_in(memory.text)


@fixture(reach=lambda session: ["."])
def uncounted_secrets(_session: Session) -> Mapping[str, Sequence[tuple[int, str, str]]]:
    """As `secrets`, by path, for the files that an agent loads but that are no memories, such as an imported `.env`."""
    tree, counted = _session.tree, _session.store_of
    loaded = {path for store in _session.stores for path in (*store.guarded, *store.always_loaded)}
    if any(store.holds_instructions for store in _session.stores) or _session.config.stores is None:
        loaded |= {file.path for files in instructions_of(_session).by_agent(tree).values() for file in files}
    originals, is_excluded = instructions_of(_session).originals(tree), glob_matcher(_session.config.exclude)
    found = {}
    for path in sorted({real_path(tree, path) for path in loaded if path in tree} - counted.keys()):
        if _session.is_selected(path) and not is_excluded(path):
            original = originals.get(path, path)
            told = {digest for *_, digest in _secrets_in(tree.text(original))} if original in counted else ()
            found[path] = [secret for secret in _secrets_in(tree.text(path)) if secret[2] not in told]
    return found


def _secrets_in(text: str) -> list[tuple[int, str, str]]:
    found, line, position = [], 1, 0
    for kind, start, end in real_secrets(text):
        line, position = line + text.count("\n", position, start), start
        found.append((line, kind, hashlib.sha256(text[start:end].encode()).hexdigest()))
    return found


@fixture(replaceable=True)
def unreadable_files(store: Store, _session: Session) -> Mapping[str, str]:
    """The cause, by path. A file with stray bytes is checked all the same."""
    documents = {path: _session.document(path) for path in store.files}
    return {path: cause for path, read in documents.items() if (cause := read.problem or read.stray_bytes)}
