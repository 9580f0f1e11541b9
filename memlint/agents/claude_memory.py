"""The database of claude_memory, the Ruby gem. Its facts are rows, and map to no file."""

from __future__ import annotations

from memlint import Agent, Fact, LogFile, UsageLog, UsageReader
from memlint.agents.support.logs import columns, has_columns, opened
from memlint.engine.usage import BadRecords, logged_time


def _read(file: LogFile) -> UsageLog:
    log, bad = UsageLog(), BadRecords("fact")
    with opened(file) as database:
        present = columns(database, "facts")
        if "last_recalled_at" not in present:
            raise ValueError("it is from a version that does not record recalls; upgrade claude_memory")
        has_entities = "canonical_name" in columns(database, "entities")
        names = dict(database.execute("SELECT id, canonical_name FROM entities")) if has_entities else {}
        optional = ("scope", "subject_entity_id", "object_literal", "object_entity_id", "reaffirmed_at")
        rows = database.execute(
            "SELECT id, created_at, last_recalled_at, predicate, "
            f"{', '.join(name if name in present else 'NULL' for name in optional)} "
            "FROM facts WHERE status IN ('active', 'expiring')"
        )
        for number, created, recalled, predicate, scope, subject, literal, entity, reaffirmed in rows:
            text = " ".join(str(part) for part in (names.get(subject), predicate, literal or names.get(entity)) if part)
            try:
                last = max((logged_time(time) for time in (recalled, reaffirmed) if time), default=None)
                log.facts.append(Fact(number, str(scope or "project"), text, logged_time(created), last))
            except ValueError as error:
                bad.add(number, error)
    return bad.reported_in(log)


class ClaudeMemoryGem(Agent):
    rank = 10
    generated_files = (".claude/rules/claude_memory.generated.md",)
    usage_readers = (
        UsageReader("claude_memory", lambda file: has_columns(file, "facts", "predicate", "status"), _read),
    )
