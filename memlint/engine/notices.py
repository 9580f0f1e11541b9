"""What the reader of a report should know about how far its evidence goes."""

from __future__ import annotations

from collections.abc import Iterator

from memlint.engine.session import Session
from memlint.memory.discovery import linked_stores
from memlint.text import plural, shell_word


def notices(session: Session, missing_objects: int) -> Iterator[str]:
    target = session.target
    yield from target.notices
    if target.repository and target.repository.edges:
        yield "this clone is shallow, so ages and losses from before its first commit are unknown"
    for link, destination in linked_stores(session.tree).items():
        if destination is None:
            yield f"{link} is a link out of the repository; check it with `memlint check {shell_word(link)}`"
    for folder in session.config.stores or ():
        if not session.tree.markdown(folder) and folder not in session.tree:
            yield f"{session.config.source} names the store {folder}, which holds no Markdown that git would keep"
    if not session.is_narrowed or session.request.usage:
        session.fixtures.of()["_usage"]  # matching the logs to memories adds to their warnings
        for log in session.fixtures.of()["_logs"]:
            yield from (f"{log.name}: {warning}" for warning in log.warnings)
    if missing_objects:
        yield f"this clone lacks {plural(missing_objects, 'object')}, so some ages, renames and losses may be off"
