from collections.abc import Iterator

from memlint import Finding, Loss, Losses, Skip, plural, rule
from memlint_rules._loss import across_files, loss_finding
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
    """Memories were deleted: most of a store, or one that the agent relies on.

    Agents and sync scripts delete memories without anyone noticing. The count is compared with the highest
    recent sample, so a slow bleed fires as a sharp drop does. It is also an error when the deleted files held over
    half of the store's text, and when a pinned, guarded or always-loaded file goes. Twenty memories in one change,
    or an instruction file, are a warning. Memories that were moved to another store, split, merged or exact
    duplicates are not lost. A change that accepts a loss or archives a memory gets a note, so that a reviewer
    sees it.

    Example: a commit deletes 6 of a store's 10 files.

    Remedy: `memlint restore`, or `memlint accept --reason TEXT` if the loss is intended.

    Options: a fall of over `threshold_percent`, in count or in text, is an error from `min_files` files or more.
    A fall in count from fewer, or of over `warn_percent` and `warn_files` files or more, is a warning. Samples come
    from the last `window` commits that changed a memory or the last `window_days` days, whichever reaches
    further.
    """
    for loss in losses.to_report(
        "wipe",
        threshold_percent=threshold_percent,
        min_files=min_files,
        warn_percent=warn_percent,
        warn_files=warn_files,
        window=window,
        window_days=window_days,
    ):
        names = "" if loss.kind == "deleted" else f": {some_of(loss.lost, loss.path)}"
        yield loss_finding(loss, _what_happened(loss) + names, losses)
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
    if reason := losses.unguarded():
        raise Skip(reason)


def _what_happened(loss: Loss) -> str:
    fall = f"fell from {plural(loss.previous, 'memory', 'memories')} to {loss.current:,}"
    match loss.kind:
        case "guarded":
            return f"lost a pinned or always-loaded file {loss.when}"
        case "deleted":
            return f"was deleted {loss.when}, and {loss.percent:g}% of its instructions are in no other file"
        case "bytes" | "many":
            return across_files(loss)
        case "replaced":
            return f"lost {len(loss.lost):,} of its {loss.previous:,} memories ({loss.percent:g}%) {loss.when}"
        case "moved":
            return f"{fall} {loss.when}, as files moved out of every store"
        case "drafts":
            return f"{fall} {loss.when}, but lost nothing that the base holds"
    return f"{fall} ({loss.percent:g}% lost) {loss.when}"
