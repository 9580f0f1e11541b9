from collections.abc import Iterator
from datetime import datetime, timedelta

from memlint import Finding, History, Memory, rule


@rule("churn", level="warning", review_weight=3, affected_by=())
def churn(memory: Memory, history: History, now: datetime, *, max_edits: int = 5) -> Iterator[Finding]:
    """The memory was rewritten often this week, so it may hold a task's state rather than a fact."""
    edits = [change.commit for change in history.changes(memory.path) if now - change.commit.time < timedelta(7)]
    if len(edits) > max_edits and not memory.is_index:
        yield Finding(f"was edited {len(edits)} times this week, last in {edits[0].id[:7]}: {edits[0].subject}")
