from collections.abc import Iterator
from datetime import date

from memlint import Expiry, Finding, Standing, rule
from memlint_rules._wording import VERIFY_OR_ARCHIVE

_MOVE_THE_DATE = "move the date, or run `memlint snooze --days 30 PATH` or `memlint archive PATH`"


@rule("expired", level="warning", review_weight=4, tell_agent=True, affected_by=())
def expired(expiry: Expiry | None, standing: Standing, today: date) -> Iterator[Finding]:
    """The memory has outlived the lifetime that its author gave it.

    `ttl_days`, or `ttl` (`30d`, `2 weeks`, `weekly`), runs from the `created` key, or else from the last
    change; verifying the memory restarts it. `expires`, `expires_at`, `valid_until` and `review_by` are fixed
    dates. A memory is good through its last day, in UTC. A type can have a `ttl_days` in the config.

    Example: `ttl_days: 30` with `created: 2026-05-14` is expired from 14 June.

    Remedy: `memlint verify` restarts a TTL, and a fixed date has to be edited. `memlint snooze` quiets either
    for a while, and `memlint archive` retires the memory.
    """
    if expiry and today > expiry.date and not standing.snoozed_until:
        yield Finding(
            f"expired after {expiry.date} ({expiry.reason})",
            line=expiry.line,
            data={"expires": expiry.date, "days": (today - expiry.date).days},
            remedy=_MOVE_THE_DATE if expiry.is_fixed else VERIFY_OR_ARCHIVE,
        )
