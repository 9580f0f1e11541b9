"""ClawMem's vault: each time that it surfaced a document, and whether the answer cited it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memlint.usage.clawmem_collections import Document, project_paths
from memlint.usage.database import columns, has_columns, opened
from memlint.usage.log import BadRecords, EventKind, LogFile, UsageEvent, UsageLog, UsageReader, logged_time

if TYPE_CHECKING:
    from sqlite3 import Connection

_OPTIONAL = ("session_id", "query_hash", "usage_id", "turn_index")


def _read(file: LogFile) -> UsageLog:
    log, bad = UsageLog(), BadRecords("recall event")
    with opened(file) as database:
        present = columns(database, "recall_events")
        if not present:
            raise ValueError("it is from a version that does not record recalls; upgrade ClawMem")
        paths, judged = project_paths(_documents(database), file), _judged_turns(database)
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
                kind: EventKind = (
                    "cited" if was_cited else "ignored" if judged is None or usage in judged else "surfaced"
                )
                identity, showing = f"{session} {when} {number}", f"{session} {usage or turn or when}"
                log.events.append(UsageEvent(paths[document], time, kind, identity, "", str(query or ""), showing))
    if not log.events:
        log.warnings.append("holds no recall of a memory here, so it covers no days")
    return bad.reported_in(log)


def _documents(database: Connection) -> list[Document]:
    digest = "content_hash" if "content_hash" in columns(database, "documents") else "NULL"
    rows = database.execute(f"SELECT id, collection, path, {digest} FROM documents WHERE collection != '_clawmem'")
    return [Document(number, *map(str, texts)) for number, *texts in rows]


def _judged_turns(database: Connection) -> set[object] | None:
    """The turns whose answers were searched for citations. None for a vault that does not say."""
    if not {"usage_id", "state"} <= columns(database, "feedback_turns"):
        return None
    return {usage for (usage,) in database.execute("SELECT usage_id FROM feedback_turns WHERE state = 'attributed'")}


READER = UsageReader("clawmem", lambda file: has_columns(file, "documents", "collection", "path"), _read)
