"""ClawMem: its vault, which says what it surfaced and whether the answer cited it, and its ranking."""

from __future__ import annotations

import hashlib
import math
import os
import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from memlint import (
    Age,
    Agent,
    LogFile,
    Memory,
    Project,
    Recall,
    Salience,
    Skip,
    Tree,
    UsageEvent,
    UsageLog,
    UsageReader,
)
from memlint.agents.support.logs import columns, has_columns, opened
from memlint.engine.usage import BadRecords, EventKind, logged_time
from memlint.model import path_in_store

if TYPE_CHECKING:
    from sqlite3 import Connection

_OPTIONAL = ("session_id", "query_hash", "usage_id", "turn_index")
_MARKS_OF_QUALITY = {
    r"(?m)^##\s": 0.1,
    r"(?m)^[-*]\s": 0.05,
    r"(?i)\b(?:adopted|chose|selected|going\s+with|will\s+use|(?:decided?|switching)\s+to)\b": 0.15,
    r"(?i)\b(?:bug|corrected|fix|fixed|patched|resolved|root\s+cause)\b": 0.1,
}


def _read(file: LogFile) -> UsageLog:
    log, bad = UsageLog(), BadRecords("recall event")
    with opened(file) as database:
        present = columns(database, "recall_events")
        if not present:
            raise ValueError("it is from a version that does not record recalls; upgrade ClawMem")
        paths, is_judged = _project_paths(_documents(database), file), _judged_turns(database)
        rows = database.execute(
            "SELECT rowid, doc_id, surfaced_at, was_referenced, "
            f"{', '.join(name if name in present else 'NULL' for name in _OPTIONAL)} FROM recall_events"
        )
        for number, document, when, was_cited, session, query, usage, turn in rows:
            try:
                time = logged_time(when)
            except ValueError as error:
                bad.add(number, error)
                continue
            log.times = [min([time, *log.times]), max([time, *log.times])]
            if document in paths:
                kind: EventKind = "cited" if was_cited else "ignored" if is_judged(usage) else "surfaced"
                identity, showing = f"{session} {when} {number}", f"{session} {usage or turn or when}"
                log.events.append(UsageEvent(paths[document], time, kind, identity, "", str(query or ""), showing))
    if not log.events:
        log.warnings.append("holds no recall of a memory here, so it covers no days")
    return bad.reported_in(log)


def _documents(database: Connection) -> list[_VaultDocument]:
    digest = "content_hash" if "content_hash" in columns(database, "documents") else "NULL"
    rows = database.execute(f"SELECT id, collection, path, {digest} FROM documents WHERE collection != '_clawmem'")
    return [_VaultDocument(number, *map(str, texts)) for number, *texts in rows]


def _judged_turns(database: Connection) -> Callable[[object], bool]:
    """Whether a turn's answer was searched for citations. Before ClawMem kept a table of that, all were."""
    present = columns(database, "feedback_turns")
    if not {"usage_id", "state"} <= present:
        return lambda usage: True
    column = "reason" if "reason" in present else "NULL"
    rows = database.execute(f"SELECT usage_id, state, {column} FROM feedback_turns")
    is_final = {usage: state == "attributed" and reason != "provisional" for usage, state, reason in rows}
    first = min((usage for usage in is_final if isinstance(usage, int)), default=math.inf)
    return lambda usage: is_final.get(usage, not isinstance(usage, int) or usage < first)


class _VaultDocument(NamedTuple):
    id: int
    collection: str
    path: str
    content_hash: str


class _Fit(NamedTuple):
    same_content: int
    same_name: int
    prefix: str


def _project_paths(documents: Sequence[_VaultDocument], file: LogFile) -> dict[int, str]:
    """Each of this project's documents' paths, by id. One vault serves all of a user's projects."""
    collections: dict[str, list[_VaultDocument]] = {}
    for document in documents:
        collections.setdefault(document.collection, []).append(document)
    folders, root = _configured_folders(), os.path.join(file.project, "")
    paths: dict[int, str] = {}
    guesses: list[tuple[_Fit, str]] = []
    for name, members in collections.items():
        folder = folders.get(name)
        files = {member.id: os.path.join(folder, member.path) for member in members} if folder else {}
        inside = {number: path.removeprefix(root) for number, path in files.items() if path.startswith(root)}
        paths |= inside
        fit = None if inside else _best_fit(members, file.tree)
        # A folder elsewhere on this machine is another project, unless its text shows it to be another checkout.
        if fit and (fit.same_content or not (folder and os.path.isdir(folder))):
            guesses.append((fit, name))
    taken = set(paths.values())
    for fit, name in sorted(guesses, reverse=True):
        guessed = {member.id: fit.prefix + member.path for member in collections[name]}
        if taken.isdisjoint(guessed.values()):
            paths |= guessed
            taken.update(guessed.values())
    return paths


def _best_fit(documents: Sequence[_VaultDocument], tree: Tree) -> _Fit | None:
    """The project's folder in which the most of these documents have their text, or else their name."""
    by_name: dict[str, list[str]] = {}
    for path in tree.markdown():
        by_name.setdefault(posixpath.basename(path), []).append(path)
    same_name, same_content = Counter[str](), Counter[str]()
    for document in documents:
        for path in by_name.get(posixpath.basename(document.path), ()):
            if f"/{path}".endswith(f"/{document.path}"):
                prefix = path.removesuffix(document.path)
                same_name[prefix] += 1
                with suppress(OSError):
                    same_content[prefix] += hashlib.sha256(tree.read(path)).hexdigest() == document.content_hash
    return max((_Fit(same_content[prefix], count, prefix) for prefix, count in same_name.items()), default=None)


def _configured_folders() -> dict[str, str]:
    """Empty without a config that can be read, as in CI."""
    import yaml

    folder = Path(os.environ.get("CLAWMEM_CONFIG_DIR") or os.path.expanduser("~/.config/clawmem"))
    for name in ("config.yaml", "index.yml"):
        with suppress(OSError, ValueError, yaml.YAMLError, LookupError, TypeError, AttributeError):
            collections = yaml.safe_load((folder / name).read_bytes())["collections"]
            return {str(key): os.path.realpath(os.path.expanduser(item["path"])) for key, item in collections.items()}
    return {}


class _Type(NamedTuple):
    half_life: float
    baseline: float
    loses_attention: bool = True


_TYPES = {
    "handoff": _Type(30, 0.60),
    "progress": _Type(45, 0.50),
    "conversation": _Type(45, 0.55),
    "note": _Type(60, 0.50),
    "milestone": _Type(60, 0.70),
    "problem": _Type(60, 0.75),
    "research": _Type(90, 0.70, loses_attention=False),
    "project": _Type(120, 0.65),
    "decision": _Type(180, 0.85, loses_attention=False),
    "deductive": _Type(math.inf, 0.85, loses_attention=False),
    "preference": _Type(math.inf, 0.80, loses_attention=False),
    "hub": _Type(math.inf, 0.80, loses_attention=False),
    "antipattern": _Type(math.inf, 0.75, loses_attention=False),
}


_TYPES_BY_PATH = {
    "decision": "decision|adr[/-]",
    "hub": r"hub|moc|/index\.md$",
    "research": "research|investigation|analysis",
    "project": "project|epic|initiative",
    "handoff": "handoff|handover|session",
    "conversation": "conversation|convo|chat|transcript",
    "progress": "progress|status|standup|changelog",
}


def _type_from(path: str) -> str:
    return next((name for name, pattern in _TYPES_BY_PATH.items() if re.search(pattern, path.lower())), "note")


def clawmem_salience(memory: Memory, age: Age, recall: Recall, base_half_life: float | None, today: date) -> Salience:
    """ClawMem's own ranking, less the parts that need a search."""
    kind = _TYPES.get(memory.type or _type_from(path_in_store(memory.path, memory.store.path)), _TYPES["note"])
    if base_half_life is None:
        kind = kind._replace(half_life=math.inf, loses_attention=False)
    if age.modified is None:
        raise Skip(age.source)
    days = max(0, (today - max(age.modified, age.verified or age.modified).date()).days)
    accesses = len(recall.uses)
    idle = max(0, (today - max(recall.uses).date()).days) if accesses else 0
    half_life = kind.half_life * min(3, 1 + 0.3 * math.log1p(accesses * max(0, 1 - idle / 90)))
    recency = 0.5 ** (days / half_life)
    attention = max(0.5, 0.95 ** (idle / 7)) if kind.loses_attention else 1
    familiarity = min(1.5, 1 + 0.1 * math.log2(1 + accesses))
    confidence = min(1, kind.baseline * 0.5 ** (days / kind.half_life) * familiarity * attention)
    quality, boost = _quality(memory), min(recall.together() / 10, 0.15)
    score = min(1, (recency + confidence) / 2 * (0.7 + 0.6 * quality) * (1 + boost))
    reason = f"recency {recency:.2f}, confidence {confidence:.2f}, quality {quality:.2f}, co-activation +{boost:.0%}"
    return Salience(score, None if math.isinf(half_life) else half_life, reason)


def _quality(memory: Memory) -> float:
    size = len(memory.body)
    length = 0.1 * ((size > 200) + (size > 500) - (size < 50))
    wording = sum(bonus for pattern, bonus in _MARKS_OF_QUALITY.items() if re.search(pattern, memory.body))
    keys = 0.05 * sum(bool(memory.meta.get(key)) for key in ("tags", "domain", "workstream"))
    return min(1, 0.3 + length + wording + keys)


class ClawMem(Agent):
    rank = 10
    usage_readers = (UsageReader("clawmem", lambda file: has_columns(file, "documents", "collection", "path"), _read),)

    def logs_on_machine(self, project: Project) -> Iterator[Path]:
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        yield Path(os.environ.get("INDEX_PATH") or cache / "clawmem" / "index.sqlite")
