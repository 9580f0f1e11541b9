"""What the findings of the loss rules share."""

from memlint import Finding, Loss, Losses

CUT_SHORT = "this shallow clone may hide a loss; run `git fetch --unshallow` (fetch-depth: 0)"


def loss_finding(loss: Loss, fact: str, losses: Losses) -> Finding:
    flags = losses.flags
    if loss.is_on_disk:
        fact += "; the files are still on disk, but git no longer keeps them"
    return Finding(
        fact + ("; that was over 30 days ago" if loss.is_old else ""),
        path=loss.path,
        key=loss.lost[0] if loss.kind == "guarded" else "",
        data={
            "previous": loss.previous,
            "current": loss.current,
            "drop_percent": loss.percent,
            "commit": loss.commit_id,
            "lost": loss.lost,
        },
        minor=not loss.is_error,
        existing=loss.existing,
        remedy=f'run `memlint restore{flags}` to undo it, or `memlint accept{flags} --reason "why"` if it is intended',
    )
