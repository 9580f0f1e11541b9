from collections.abc import Iterator, Sequence
from typing import Literal

from memlint import Finding, Link, Memory, rule
from memlint_rules._wording import APPLY_THE_FIX, APPLY_THE_LIKELY_FIX, commit_as_cause, naming_successors, some_of

_MANY = 10


@rule("broken-link", level="error", affected_by=())
def broken_link(memory: Memory, links: Sequence[Link]) -> Iterator[Finding]:
    """An index entry, an `@import` or a link to another memory leads nowhere.

    An agent finds its memories through the index, so a dead entry is an error. Any other dead link is a
    warning, or a note in a journal, an inactive memory or a basic-memory note. Markdown links,
    `[[wikilinks]]` (to a file's name or its `name` key) and Serena's `mem:` names are followed. Links in code, to
    git-ignored files and to archived memories are left alone. When most of a long index is dead, that is one finding.
    An example such as `[Title](file.md)`, and a wikilink that was never a memory's name, are notes.

    Example: `- [Deploys](deploys.md)` in `MEMORY.md`, after `deploys.md` was renamed.

    Remedy: `memlint check --fix` follows a rename that git proves. Otherwise `memlint restore` the target, or
    correct or remove the link. `--unsafe-fixes` aims it at the one memory of much the same name, or else drops a
    list item that holds little but the link.
    """
    broken = [link for link in links if link.is_broken]
    if not broken:
        return
    dead = [link for link in broken if link.is_entry and not link.fix]
    entries = sum(link.is_entry for link in links)
    ceiling: Literal["warning", "error"] = "warning" if memory.store.holds_instructions else "error"
    if len(dead) > _MANY and 2 * len(dead) > entries:
        broken = [link for link in broken if link.fix or not link.is_entry]
        yield Finding(
            f"{len(dead):,} of its {entries:,} entries lead nowhere: {some_of([link.target for link in dead])}",
            line=dead[0].line,
            key="",
            data={"targets": [link.target for link in dead]},
            at_most=ceiling,
            existing=all(link.was_broken for link in dead),
            remedy="commit the missing memories, bring them back with `memlint restore`, or remove their entries",
        )
    # In basic-memory, whose notes have a permalink, linking to a note that is yet to be written is a feature.
    is_harmless = not memory.is_index and (memory.is_journal or memory.is_inactive or "permalink" in memory.meta)
    for link in broken:
        noun = "file" if memory.store.holds_instructions else "memory"
        commit = link.removed_in
        evidence = {"commit": commit and commit.id, "subject": commit and commit.subject, "successors": link.successors}
        kind = "import" if link.is_import else "entry" if link.is_entry else "link"
        yield Finding(
            f"the {kind} {link.target} leads nowhere{_fate(link, noun)}",
            line=link.line,
            column=link.column,
            end_column=link.end_column,
            key=link.target,
            data={"target": link.target, "renamed_to": link.renamed_to, **{k: v for k, v in evidence.items() if v}},
            fix=link.fix,
            unsafe_fix=None if is_harmless else link.unsafe_fix,
            cause=commit_as_cause(commit.id) if commit else f"the missing {link.path.rpartition('/')[2]}",
            minor=not link.is_entry,
            at_most="note" if is_harmless or link.is_doubtful else ceiling,
            existing=link.was_broken,
            remedy=_remedy(link, is_harmless),
        )


def _fate(link: Link, noun: str) -> str:
    commit = link.removed_in
    when = commit and (f"in {commit}" if commit.id else "by this uncommitted change")
    if link.renamed_to:
        return f": that {noun} is now {link.renamed_to}" + (f", moved {when}" if when else "")
    return (f": that {noun} was deleted {when}" if when else "") + naming_successors(link.successors)


def _remedy(link: Link, is_harmless: bool) -> str:
    if link.fix:
        return APPLY_THE_FIX
    if link.unsafe_fix and not is_harmless:
        return f"{APPLY_THE_LIKELY_FIX}; if its target was lost, `memlint restore` brings it back"
    if link.is_import:
        return "correct or remove the import; an `@path` starts from this file's folder"
    return "correct or remove the link; if its target was lost, `memlint restore` brings it back"
