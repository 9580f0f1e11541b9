from collections.abc import Iterator

from memlint import Finding, Loss, Losses, Skip, plural, rule
from memlint_rules._loss import CUT_SHORT, loss_finding
from memlint_rules._wording import some_of


@rule("overwrite", level="error", loss=True, affected_by=())
def overwrite(losses: Losses, *, window: int = 12, window_days: int = 30) -> Iterator[Finding]:
    """The files are still there, but their text is gone.

    An agent that means to append sometimes writes the whole file. It is an error when a store of three
    files or more loses over half of its bytes, when a journal of ten lines or more loses 90% of them, and
    when a memory of ten lines or more becomes blank, a placeholder or a "rest is unchanged" stub. Any other
    memory of 1 KB or more that shrinks by over 90% is a warning. Text that moved to another file is not lost,
    and rewriting `activeContext.md` is normal.

    Example: a dated note's 40 lines are replaced by 5 others.

    Remedy: `memlint restore`, which keeps the newer text too, or `memlint accept --reason TEXT`.

    Options: `window` and `window_days` say how far back to look when there is no base, as for `wipe`.
    """
    for loss in losses.overwrites(window=window, window_days=window_days):
        yield loss_finding(loss, _what_happened(loss), losses)
    if losses.is_cut_short:
        raise Skip(CUT_SHORT)


def _what_happened(loss: Loss) -> str:
    if loss.kind == "bytes":
        return (
            f"lost {loss.percent:g}% of its text ({loss.previous:,} bytes to {loss.current:,}) {loss.when}: "
            f"{some_of(loss.lost, loss.path)}"
        )
    what = {"stub": "became a stub", "journal": "was overwritten"}.get(loss.kind, "shrank")
    lines = f"{plural(loss.previous, 'line')} to {loss.current:,}"
    return f"{what if loss.current else 'was emptied'} {loss.when}: {lines}, and {loss.percent:g}% of its text is gone"
