from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from pathlib import Path

from memlint import Agent, LoadLimit, LogFile, Project, Store, Tree, UsageEvent, UsageLog, UsageReader, hookimpl

FOLDER, BRIEF = ".quill/notes", ".quill/notes/brief.md"


def read_log(file: LogFile) -> UsageLog:
    """Each line is `opened TIME PATH`."""
    with file.open() as stream:
        rows = [line.decode().strip().split(" ", 2) for line in stream]
    return UsageLog([UsageEvent(path, datetime.fromisoformat(time)) for _, time, path in rows])


class Quill(Agent):
    layout = "quill"
    usage_readers = (UsageReader("quill", lambda file: file.head.startswith(b"opened "), read_log),)

    def stores(self, tree: Tree) -> Iterator[Store]:
        yield Store(FOLDER, self.layout, tree.markdown(FOLDER), always_loaded={BRIEF}, guarded={BRIEF})

    def load_limits(self, store: Store, tree: Tree) -> Mapping[str, LoadLimit]:
        return {BRIEF: LoadLimit("Quill", lines=50)}

    def logs_on_machine(self, project: Project) -> Iterable[Path]:
        return [Path.home() / ".quill" / f"{project.root.name}.log"]


@hookimpl
def memlint_agents() -> list[Agent]:
    return [Quill()]
