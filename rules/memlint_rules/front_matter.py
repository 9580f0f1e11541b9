from collections.abc import Iterator, Sequence

from memlint import Finding, HeaderFault, Memory, rule
from memlint_rules._wording import APPLY_THE_FIX

_KEYS_THAT_AGENTS_READ = ("name", "description", "type")


@rule("front-matter", level="error", affected_by=())
def front_matter(memory: Memory, header_faults: Sequence[HeaderFault], previous: Memory | None) -> Iterator[Finding]:
    """The front matter does not parse, or it parses but loses or garbles a value.

    An agent chooses memories by their `description`, so a broken header hides one. No key is required. It is
    a warning when a value is cut at ` #`, a key is given twice, a date or a lifetime cannot be read, one header
    hides a second below it, or the last change took away the `name`, `description` or `type`. In an instruction
    file it is never more than a warning, and Cursor's unquoted `globs` are no fault.

    Example: `description: Deploy: use staging` does not parse, and `description: PR #526 notes` is read as `PR`.

    Remedy: `memlint check --fix` puts such a value in quotes. Other faults need an edit.
    """
    for fault in header_faults:
        yield Finding(
            f"does not parse: {fault.cause}" if fault.is_fatal else fault.cause,
            line=fault.line,
            key=fault.key,
            fix=fault.fix,
            minor=not fault.is_fatal,
            at_most="warning" if memory.store.holds_instructions else "error",
            remedy=APPLY_THE_FIX if fault.fix else "edit the front matter",
        )
    if previous and not any(fault.is_fatal for fault in header_faults):
        lost = {
            key: previous.meta[key]
            for key in _KEYS_THAT_AGENTS_READ
            if previous.meta.get(key) and not memory.meta.get(key)
        }
        if lost:
            yield Finding(
                f"the last change took away {', '.join(f'`{key}: {value}`' for key, value in lost.items())}",
                line=1,
                key="lost keys",
                data={"lost": lost},
                minor=True,
                at_most="note" if "/templates/" in f"/{memory.path}" else "error",
                remedy="put the keys back",
            )
