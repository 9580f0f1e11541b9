from collections.abc import Iterator

from memlint import Finding, Salience, Standing, rule

_REMEDY = "run `memlint archive PATH`; or, to keep it, `memlint verify PATH` or `memlint pin PATH`"


@rule("low-salience", level="warning", review_weight=0.5, tell_agent=True, affected_by=())
def low_salience(salience: Salience, standing: Standing, *, threshold: float = 0.2) -> Iterator[Finding]:
    """The memory has faded from use.

    Salience is 1 after a use, an edit or a verification, and halves with each half-life. Only days that a
    usage log covers count, so the rule is skipped where there is no log. Whatever is never stale does not
    fade either, and nor does a file that the agent always loads.

    Example: a project memory that no agent has read in 70 logged days scores 0.198.

    Remedy: `memlint archive` it; or `memlint verify` or `memlint pin` it if it is rarely needed but matters.

    Options: `threshold`, the salience below which a memory has faded.
    """
    if salience.value < threshold and not standing.exemption:
        yield Finding(
            f"salience is {salience.value:.3f}, below {threshold} ({salience.reason})",
            data={"salience": round(salience.value, 4)},
            remedy=_REMEDY,
        )
