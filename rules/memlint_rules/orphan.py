from collections.abc import Iterator, Sequence

from memlint import Finding, Memory, Store, rule


@rule("orphan", level="warning", affected_by=())
def orphan(store: Store, orphans: Sequence[Memory]) -> Iterator[Finding]:
    """No index leads to the memory, so the agent will not know that it exists.

    This applies only to a store with a `MEMORY.md` index. A chain of links from the index is enough, and so is
    the file's name in plain text, or its folder's name in the index. An instruction file that leads to the memory
    serves as well. Inactive memories, a README and journals in a subfolder need no entry.

    Example: the agent wrote `deploys.md`, and the edit that added it to `MEMORY.md` failed.

    Remedy: add an entry to the index, or `memlint archive` the memory.
    """
    for memory in orphans:
        name = memory.path.removeprefix(f"{store.path}/")
        if not (memory.is_inactive or name.lower().endswith("readme.md") or (memory.is_journal and "/" in name)):
            yield Finding(
                f"nothing in {store.index} leads to it",
                path=memory.path,
                remedy="add an entry for it to the index, or run `memlint archive PATH`",
            )
