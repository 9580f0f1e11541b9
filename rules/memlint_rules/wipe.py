from collections.abc import Iterator

from memlint import Finding, Loss, Losses, Skip, plural, rule
from memlint_rules._loss import CUT_SHORT, loss_finding
from memlint_rules._wording import some_of


@rule("wipe", level="error", loss=True, affected_by=())
def wipe(
    losses: Losses,
    *,
    threshold_percent: float = 50,
    min_files: int = 3,
    warn_percent: float = 20,
    warn_files: int = 5,
    window: int = 12,
    window_days: int = 30,
) -> Iterator[Finding]:
    """A store's count of memories fell sharply.

    Agents and sync scripts delete memories without anyone noticing. The count is compared with the highest
    recent sample, so a slow bleed fires as a sharp drop does. With a base, replacing memories by others
    counts as losing them. Deleting a pinned memory or a store's `MEMORY.md` is an error on its own.
    Memories that were moved to another store, split, merged or exact duplicates are not lost. A change that
    accepts a loss or archives a memory gets a note, so that a reviewer sees it.

    Example: a commit deletes 6 of a store's 10 files.

    Remedy: `memlint restore`, or `memlint accept --reason TEXT` if the loss is intended.

    Options: a fall of over `threshold_percent` is an error from `min_files` files or more, and a warning from
    fewer. A fall of over `warn_percent` and `warn_files` files or more is a warning. Samples come from the last
    `window` commits that changed a memory or the last `window_days` days, whichever reaches further.
    """
    for loss in losses.wipes(
        threshold_percent=threshold_percent,
        min_files=min_files,
        warn_percent=warn_percent,
        warn_files=warn_files,
        window=window,
        window_days=window_days,
    ):
        yield loss_finding(loss, f"{_what_happened(loss)}: {some_of(loss.lost, loss.path)}", losses)
    for decision in losses.accepted():
        paths = sorted(decision.paths)
        verb = "accepts the loss of" if decision.kind == "accept" else "archives"
        yield Finding(
            f"this change {verb} {plural(len(paths), 'memory', 'memories')} ({some_of(paths)}); "
            f"reason: {decision.reason or 'none given'}",
            path=decision.file or ".memlint/archive",
            data={"accepted": paths, "reason": decision.reason},
            at_most="note",
            existing=False,
        )
    if losses.is_cut_short:
        raise Skip(CUT_SHORT)


def _what_happened(loss: Loss) -> str:
    fall = f"fell from {plural(loss.previous, 'memory', 'memories')} to {loss.current:,}"
    match loss.kind:
        case "guarded":
            return f"lost a pinned or always-loaded file {loss.when}"
        case "replaced":
            return f"lost {len(loss.lost):,} of its {loss.previous:,} memories ({loss.percent:g}%) {loss.when}"
        case "moved":
            return f"{fall} {loss.when}, as files moved out of every store"
        case "drafts":
            return f"{fall} {loss.when}, but lost nothing that the base holds"
    return f"{fall} ({loss.percent:g}% lost) {loss.when}"
