from collections.abc import Iterator

from memlint import Finding, Recall, Standing, plural, rule

_REMEDY = "narrow its title and description, or run `memlint snooze --days 30 PATH` or `memlint archive PATH`"


@rule("noisy-recall", level="note", review_weight=1, affected_by=())
def noisy_recall(
    recall: Recall, times_ignored: int, standing: Standing, *, min_shown: int = 5, ignored_percent: float = 80
) -> Iterator[Finding]:
    """The memory keeps being shown to the agent, which does not use it.

    Each showing takes room in the context from a memory that would have helped. Only a ClawMem vault, or a
    plain log with `cited` or `ignored` events, says what became of a showing; without one the rule is skipped.

    Example: a note titled "Setup" is surfaced for 12 prompts, and cited in one answer.

    Remedy: reword it so that it matches fewer prompts; or `memlint snooze` or `memlint archive` it.

    Options: `min_shown`, the fewest showings to judge by; and `ignored_percent`, the share of them to exceed.
    """
    is_noisy = recall.shown >= min_shown and 100 * times_ignored > ignored_percent * recall.shown
    if is_noisy and not standing.snoozed_until:
        yield Finding(
            f"surfaced {plural(recall.shown, 'time')}, and ignored in {times_ignored:,} of them",
            data={"surfaced": recall.shown, "ignored": times_ignored},
            remedy=_REMEDY,
        )
