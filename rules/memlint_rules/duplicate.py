from collections.abc import Iterator, Mapping, Sequence

from memlint import Finding, Fix, Link, Memory, rule
from memlint_rules._wording import APPLY_THE_FIX


@rule("duplicate", level="warning", affected_by=())
def duplicate(twins: Sequence[tuple[str, str, float]]) -> Iterator[Finding]:
    """The memory has the same body as another in its store or is wholly inside one, or an index lists it twice.

    Two copies drift apart, and then the agent reads a contradiction. Bodies that share nine tenths of their
    words, in much the same order, count as the same, unless one is a journal. A log, or a memory of several
    sections, may have several entries that say different things. Instruction files may copy each other.

    Example: `deploy.md` and `deploy-notes.md` differ in one date.

    Remedy: merge the two and `memlint archive` one. `memlint check --fix` drops an index line that repeats
    another exactly.
    """
    for path, original, share in twins:
        yield Finding(
            f"has the same body as {original}"
            if share == 1
            else f"has {share:.0%} of its words in common with {original}",
            path=path,
            data={"original": original, "share": round(share, 2)},
            remedy="keep what differs in one of the two, and run `memlint archive PATH`",
        )


@rule("duplicate", level="warning", affected_by=())
def inside_another(enclosed: Mapping[str, str]) -> Iterator[Finding]:
    for path, outer in enclosed.items():
        yield Finding(
            f"is wholly inside {outer}",
            path=path,
            data={"original": outer, "share": 1},
            remedy="run `memlint archive PATH`, or put a link in place of its text in the longer memory",
        )


@rule("duplicate", level="warning", affected_by=())
def repeated_entry(memory: Memory, repeated_entries: Sequence[tuple[Link, int]]) -> Iterator[Finding]:
    for link, first in repeated_entries:
        text = memory.lines[link.line - 1]
        fix = Fix(link.line, text, None) if text.strip() == memory.lines[first - 1].strip() else None
        yield Finding(
            f"{link.target} is already listed on line {first}",
            line=link.line,
            key=link.target,
            fix=fix,
            remedy=APPLY_THE_FIX if fix else "merge the two entries",
        )
